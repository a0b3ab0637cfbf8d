"""The search kernels, as a library of their own."""

from puzzlewright.engine.machine import ENGINE_SOURCES
from puzzlewright.native.library import Library

KERNELS = Library(
    "puzzlewright.search.kernels", "solver", (*ENGINE_SOURCES, "search/*memory.py", "search/kernels/*.py")
)
