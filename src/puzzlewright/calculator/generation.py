"""Makes levels that have few solutions, each of which takes every move and uses every button.

From a random start and random buttons, the numbers that first show with the last move are the possible goals.
The solver then judges a few of them.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from puzzlewright.calculator.graph import PressGraph
from puzzlewright.calculator.level import MAX_DISPLAY, CalculatorLevel
from puzzlewright.calculator.parsing import parse_labels
from puzzlewright.calculator.play import Solution, begin
from puzzlewright.calculator.solver import solve
from puzzlewright.errors import InputError, LimitError

FEW_SOLUTIONS = (3, 12)
"""The second holds once the first has been tried in vain, as with buttons whose order makes no difference."""
MOST_MOVES = 10

_GOALS_TRIED = 6
_PATIENCE = 200
"""Starts in a row that may give no level. A start counts again for each `_STATES_A_START` that it reaches."""
_STATES_A_START = 5_000
_ARITHMETIC = ("+{n}", "+{n}", "-{n}", "-{n}", "x{small}", "x{small}", "/{small}", "x-{small}")
_DIGITS = ("{n}", "{n}", "{n}=>{other}", "<<", "Reverse", "SUM", "<Shift", "Shift>", "Mirror", "Inv10", "+/-")


def generate(
    buttons: str | None = None,
    moves: int | str | None = None,
    start: int | str | None = None,
    portal: str | Sequence[int] | None = None,
    *,
    seed: str = "1",
    paid_store: bool | None = None,
) -> Iterator[CalculatorLevel]:
    """Different levels, until no more are found. What is given is as in `parse_labels`; the rest is drawn."""
    (given,) = parse_labels(
        start or 0, 0, 0 if moves is None else moves, buttons or "", portal, paid_store=paid_store
    )
    count = len(set(given.buttons))
    if max(given.moves, count) > MOST_MOVES:
        raise LimitError(f"a generated level has at most {MOST_MOVES} moves, and as many buttons")
    if moves is not None and given.moves < max(count, 1):
        raise InputError(f"moves: it takes at least {max(count, 1)} to use every button")
    if given.has("abc"):
        raise InputError("buttons: a generated goal is a number, so ABC has no use")

    chance, made = random.Random(seed), set()
    for few in FEW_SOLUTIONS:
        patience = _PATIENCE
        while patience > 0:
            setting = _draw_setting(chance, given, keeps_start=start is not None)
            goals, states = _goals(chance, setting)
            patience -= 1 + states // _STATES_A_START
            levels = (replace(setting, goal=goal) for goal in goals)
            if level := next((each for each in levels if each not in made and _is_good(each, few)), None):
                made.add(level)
                patience = _PATIENCE
                yield level


def _draw_setting(chance: random.Random, given: CalculatorLevel, keeps_start: bool) -> CalculatorLevel:
    """A level but for its goal."""
    buttons = given.buttons
    if not buttons:
        count = min(given.moves or 4, chance.choice((3, 4, 4)))
        arithmetic = chance.randint(1, max(count - 1, 1))
        forms = chance.sample(_ARITHMETIC, arithmetic) + chance.sample(_DIGITS, count - arithmetic)
        labels = " ".join(_with_numbers(chance, form) for form in forms)
        buttons = tuple(dict.fromkeys(parse_labels(0, 0, 0, labels)[0].buttons))
    least = len(set(buttons)) + (given.has("sto") and given.paid_store)
    moves = given.moves or min(max(least, chance.randint(4, 5)) + chance.randint(0, 1), MOST_MOVES)
    start = given.start if keeps_start else chance.randrange(10 ** chance.choice((1, 2, 2, 3)))
    return replace(given, start=start, goal=-MAX_DISPLAY, moves=moves, buttons=buttons)


def _with_numbers(chance: random.Random, form: str) -> str:
    number, other = chance.sample(range(1, 10), 2)
    return form.format(n=number, other=other, small=chance.randint(2, 5))


def _goals(chance: random.Random, setting: CalculatorLevel) -> tuple[list[int], int]:
    """Some to try, and the number of states that it took to find them."""
    # The graph keeps no state of its last layer, and counts no hold of Store.
    presses = max(setting.moves - (setting.has("sto") and setting.paid_store), 1)
    graph = PressGraph(setting, begin(setting), presses + 1, no_idle=False)
    goals = graph.new_displays(presses).tolist() if graph.grow(presses) else []
    chance.shuffle(goals)
    # A long number gives away how it was put together.
    goals.sort(key=lambda goal: max(len(str(abs(goal))), 3))
    return goals[:_GOALS_TRIED], graph.within(graph.depth)


def _is_good(level: CalculatorLevel, few: int) -> bool:
    found = solve(level)
    is_tight = found.shortest == level.moves and (found.count or few + 1) <= few
    return is_tight and all(_uses_every_button(level, solution) for solution in found)


def _uses_every_button(level: CalculatorLevel, solution: Solution) -> bool:
    unused, raised = set(level.buttons), 0
    for token in solution.tokens:
        name = token.partition("@")[0]
        for button in level.buttons:
            if button.showing(raised, None).token == name or (button.name == "sto" and name[:3] == "sto"):
                unused.discard(button)
        raised += int(name[4:]) if name[:3] == "ext" else 0
    return not unused
