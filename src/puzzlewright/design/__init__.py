"""Designing levels with the solver: what a level needs, how hard it is, what it can spare, and new levels."""

from puzzlewright.design.dead_ends import dead_cells
from puzzlewright.design.generation import (
    GeneratedLevel,
    GenerateProgress,
    NoLevelError,
    generate,
    level_key,
    sample_levels,
)
from puzzlewright.design.mechanics import find_mechanics
from puzzlewright.design.needs import NeedCheck, check_essential, check_needs
from puzzlewright.design.rating import KeyMove, Rating, rate
from puzzlewright.design.roles import Piece
from puzzlewright.design.tightening import Spare, Tightened, UnprovedError, tighten
from puzzlewright.design.variation import Variation, VaryProgress, vary

__all__ = [
    "GenerateProgress",
    "GeneratedLevel",
    "KeyMove",
    "NeedCheck",
    "NoLevelError",
    "Piece",
    "Rating",
    "Spare",
    "Tightened",
    "UnprovedError",
    "Variation",
    "VaryProgress",
    "check_essential",
    "check_needs",
    "dead_cells",
    "find_mechanics",
    "generate",
    "level_key",
    "rate",
    "sample_levels",
    "tighten",
    "vary",
]
