"""How hard a level feels, and where. Start reading at `difficulty.py`."""

from puzzlewright.design.rating.difficulty import Assessment, KeyMove, assess
from puzzlewright.design.rating.levels import Rating, rate

__all__ = ["Assessment", "KeyMove", "Rating", "assess", "rate"]
