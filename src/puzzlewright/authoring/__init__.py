"""Tools for puzzle authors: recorded solutions, level tests and level reports."""

from puzzlewright.authoring.analysis import Analysis, analysis_row, analyze
from puzzlewright.authoring.curve import curve_svg
from puzzlewright.authoring.matching import Matching, match
from puzzlewright.authoring.parts import Rule
from puzzlewright.authoring.regressions import (
    Outcome,
    Status,
    judge,
    record_solution,
    record_solutions,
    updated,
    verify,
)
from puzzlewright.authoring.removals import Removal
from puzzlewright.authoring.report import html_report
from puzzlewright.authoring.solutions import (
    Record,
    Solutions,
    change_solutions,
    parse_solutions,
    read_solutions,
    solutions_path,
    write_solutions,
)
from puzzlewright.authoring.trail import Astray
from puzzlewright.design import NeedCheck, Piece, check_needs
from puzzlewright.design.trials import Effect

__all__ = [
    "Analysis",
    "Astray",
    "Effect",
    "Matching",
    "NeedCheck",
    "Outcome",
    "Piece",
    "Record",
    "Removal",
    "Rule",
    "Solutions",
    "Status",
    "analysis_row",
    "analyze",
    "change_solutions",
    "check_needs",
    "curve_svg",
    "html_report",
    "judge",
    "match",
    "parse_solutions",
    "read_solutions",
    "record_solution",
    "record_solutions",
    "solutions_path",
    "updated",
    "verify",
    "write_solutions",
]
