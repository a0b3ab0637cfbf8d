"""The compiled part of the environments."""

from puzzlewright.env.kernels.stepping import advance

ENTRY_POINTS = (advance,)
