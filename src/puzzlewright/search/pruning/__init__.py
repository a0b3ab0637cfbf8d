"""Puts what `analysis` proves of a level in the forms that a search uses. No argument is made here."""

from puzzlewright.search.pruning.simplified import Simplified, simplify
from puzzlewright.search.pruning.tables import fatal_cells, find_bound, find_deadlocks

__all__ = ["Simplified", "fatal_cells", "find_bound", "find_deadlocks", "simplify"]
