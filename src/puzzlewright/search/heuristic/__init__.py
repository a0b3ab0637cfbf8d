"""Guesses read from a level's rules. They order a search and shape a reward, but never cut a search."""

from puzzlewright.search.heuristic.layout import estimate_lanes, heuristic_bytes, new_heuristic
from puzzlewright.search.heuristic_memory import LaneEstimates

__all__ = ["LaneEstimates", "estimate_lanes", "heuristic_bytes", "new_heuristic"]
