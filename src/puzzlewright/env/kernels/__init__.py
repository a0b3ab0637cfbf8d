"""The compiled part of the environments."""

from puzzlewright.env.kernels.distance import measure
from puzzlewright.env.kernels.stepping import advance

ENTRY_POINTS = (advance, measure)
