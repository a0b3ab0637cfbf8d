"""The environments' kernels, as a library of their own."""

from puzzlewright.engine.machine import ENGINE_SOURCES
from puzzlewright.native.library import Library

KERNELS = Library(
    "puzzlewright.env.kernels", "environment", (*ENGINE_SOURCES, "env/memory.py", "env/kernels/*.py")
)
