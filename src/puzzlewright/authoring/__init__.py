"""Tools for puzzle authors: recorded solutions, level tests and level reports."""

from puzzlewright.authoring.analysis import Analysis, analyze
from puzzlewright.authoring.limits import Limits
from puzzlewright.authoring.matching import Matching, match
from puzzlewright.authoring.parts import Piece, Rule
from puzzlewright.authoring.regressions import Outcome, Status, judge, updated, verify
from puzzlewright.authoring.removals import Effect, Removal
from puzzlewright.authoring.report import html_report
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
    "Analysis",
    "Astray",
    "Effect",
    "Limits",
    "Matching",
    "Outcome",
    "Piece",
    "Record",
    "Removal",
    "Rule",
    "Solutions",
    "Status",
    "analyze",
    "html_report",
    "judge",
    "match",
    "parse_solutions",
    "read_solutions",
    "solutions_path",
    "updated",
    "verify",
    "write_solutions",
]
