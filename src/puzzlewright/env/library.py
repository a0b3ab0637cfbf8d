"""The environments' kernels, as a library of their own."""

from puzzlewright.native.library import Library

KERNELS = Library("puzzlewright.env.kernels", "environment")
