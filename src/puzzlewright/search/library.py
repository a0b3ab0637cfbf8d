"""The search kernels, as a library of their own."""

from puzzlewright.native.library import Library

KERNELS = Library("puzzlewright.search.kernels", "solver")
