"""Designing levels with the solver: what a level needs, what it can spare, and better levels near it."""

from puzzlewright.design.dead_ends import dead_cells
from puzzlewright.design.evolution import VaryProgress
from puzzlewright.design.needs import NeedCheck, check_needs
from puzzlewright.design.population import Variation
from puzzlewright.design.roles import Piece
from puzzlewright.design.tightening import Spare, Tightened, UnprovedError, tighten
from puzzlewright.design.variation import vary

__all__ = [
    "NeedCheck",
    "Piece",
    "Spare",
    "Tightened",
    "UnprovedError",
    "Variation",
    "VaryProgress",
    "check_needs",
    "dead_cells",
    "tighten",
    "vary",
]
