"""Tools for puzzle authors: recorded solutions, level tests and level reports."""

from puzzlewright.authoring.limits import Limits
from puzzlewright.authoring.matching import Matching, match
from puzzlewright.authoring.regressions import Outcome, Status, judge, updated, verify
from puzzlewright.authoring.solutions import (
    Record,
    Solutions,
    parse_solutions,
    read_solutions,
    solutions_path,
    write_solutions,
)
from puzzlewright.authoring.trail import Astray

__all__ = [
    "Astray",
    "Limits",
    "Matching",
    "Outcome",
    "Record",
    "Solutions",
    "Status",
    "judge",
    "match",
    "parse_solutions",
    "read_solutions",
    "solutions_path",
    "updated",
    "verify",
    "write_solutions",
]
