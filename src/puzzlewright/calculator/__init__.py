"""Calculator: The Game and Calculator 2: read a level, play it, and find every solution."""

from puzzlewright.calculator.buttons import KINDS, Button, Kind
from puzzlewright.calculator.graph import MAX_STATES, StoppedError
from puzzlewright.calculator.level import MAX_BUTTONS, MAX_MOVES, Level, Portal
from puzzlewright.calculator.parsing import (
    format_string,
    parse_buttons,
    parse_labels,
    parse_level,
    parse_string,
)
from puzzlewright.calculator.play import (
    RefusedError,
    Solution,
    State,
    Step,
    begin,
    hold,
    keypad,
    press,
    replay,
)
from puzzlewright.calculator.solver import Solutions, solve, solve_from

__all__ = [
    "KINDS",
    "MAX_BUTTONS",
    "MAX_MOVES",
    "MAX_STATES",
    "Button",
    "Kind",
    "Level",
    "Portal",
    "RefusedError",
    "Solution",
    "Solutions",
    "State",
    "Step",
    "StoppedError",
    "begin",
    "format_string",
    "hold",
    "keypad",
    "parse_buttons",
    "parse_labels",
    "parse_level",
    "parse_string",
    "press",
    "replay",
    "solve",
    "solve_from",
]
