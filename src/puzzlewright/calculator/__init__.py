"""Calculator: The Game and Calculator 2: read a level, play it, and find every solution.

`graph` grows the states breadth first, pressing the buttons of `rules` on a whole layer at once. `counting`
sums over that graph, and `listing` walks only the part that can win. `backward` reaches further on Store
levels whose states run out.
"""

from puzzlewright.calculator.buttons import KINDS, Button, ButtonKind
from puzzlewright.calculator.generation import generate
from puzzlewright.calculator.graph import MAX_STATES, StoppedError
from puzzlewright.calculator.level import MAX_BUTTONS, MAX_MOVES, CalculatorLevel, Portal
from puzzlewright.calculator.parsing import (
    format_string,
    parse_buttons,
    parse_labels,
    parse_level,
    parse_string,
)
from puzzlewright.calculator.play import (
    CalculatorState,
    RefusedError,
    Solution,
    SolutionStep,
    begin,
    hold,
    keypad,
    press,
    replay,
)
from puzzlewright.calculator.solver import CalculatorSolutions, solve, solve_from

# As `calculator.Level` and so on, the short names are clear.
Level = CalculatorLevel
Solutions = CalculatorSolutions
State = CalculatorState

__all__ = [
    "KINDS",
    "MAX_BUTTONS",
    "MAX_MOVES",
    "MAX_STATES",
    "Button",
    "ButtonKind",
    "Level",
    "Portal",
    "RefusedError",
    "Solution",
    "SolutionStep",
    "Solutions",
    "State",
    "StoppedError",
    "begin",
    "format_string",
    "generate",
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
