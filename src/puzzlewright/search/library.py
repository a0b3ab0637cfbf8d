"""The search kernels, as a library of their own."""

from puzzlewright.engine.machine import KERNELS as ENGINE
from puzzlewright.native.library import Library

KERNELS = Library("puzzlewright.search.kernels", "solver")


def prepare() -> None:
    """Loads the kernels, compiling them if this is the first time, so that no search is timed with it."""
    ENGINE.load()
    KERNELS.load()
