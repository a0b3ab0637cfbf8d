"""Playing a level one press at a time, and a sequence of presses as a player would follow it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from puzzlewright.calculator import rules
from puzzlewright.calculator.buttons import Button
from puzzlewright.calculator.level import CalculatorLevel
from puzzlewright.errors import InputError

HOLD = "hold"


class RefusedError(InputError):
    """The calculator does not take this press now. The message says why."""


@dataclass(frozen=True)
class CalculatorState:
    """The calculator between two presses."""

    display: int
    moves_left: int
    stored: int | None = None
    raised: int = 0  # the sum of the [+] presses so far
    lock: int | None = None  # the locked place
    won: bool = False


class SolutionStep(NamedTuple):
    """A press, or a hold of Store, and the display after it."""

    token: str
    label: str
    display: int | str  # the word, after ABC

    @classmethod
    def holding(cls, display: int) -> "SolutionStep":
        return cls(HOLD, "hold Store", display)

    def __str__(self) -> str:
        return f"{self.label} ({self.display})"


@dataclass(frozen=True)
class Solution:
    """A way to the goal. `steps` includes the holds of Store; `tokens` does not."""

    steps: tuple[SolutionStep, ...]
    moves: int  # holds count where the level charges for them
    fits_paid_store: bool  # it stays within the level's moves when each hold costs one

    @property
    def tokens(self) -> tuple[str, ...]:
        return tuple([step.token for step in self.steps if step.token != HOLD])

    def __str__(self) -> str:
        return "  ".join(map(str, self.steps)) or "(no press: the goal already shows)"


def begin(level: CalculatorLevel) -> CalculatorState:
    """The state in which the level starts."""
    return CalculatorState(level.start, level.moves, won=level.start == level.goal)


def keypad(level: CalculatorLevel, state: CalculatorState) -> tuple[Button, ...]:
    """The level's buttons as they read in `state`: raised by [+], and Store with its number."""
    return tuple(button.showing(state.raised, state.stored) for button in level.buttons)


def press(
    level: CalculatorLevel, state: CalculatorState, button: Button | str, place: int | None = None
) -> CalculatorState:
    """The state after one press, or `RefusedError`.

    `button` is one of `keypad(level, state)` or its token. A button that needs a place gets it from
    `place`, or from the token, as in `rem@1`.
    """
    choice = _find_choice(level, state, button, place)
    _check_playable(state, cost=1)
    after, allowed, won = rules.press(
        level, [choice], rules.States(*np.array(as_numbers(state))[:, np.newaxis])
    )
    if not allowed.item():
        raise RefusedError(_why_refused(choice, state))
    display, _, raised, lock = (part.item() for part in after)
    locked = None if lock == rules.NOTHING else lock
    return CalculatorState(display, state.moves_left - 1, state.stored, raised, locked, won.item())


def hold(level: CalculatorLevel, state: CalculatorState) -> CalculatorState:
    """The state after holding Store, which copies the display into it, or `RefusedError`."""
    if not level.has("sto"):
        raise RefusedError("this level has no Store button")
    _check_playable(state, cost=level.paid_store)
    return replace(state, stored=state.display, moves_left=state.moves_left - level.paid_store)


def replay(level: CalculatorLevel, tokens: Iterable[str]) -> Solution:
    """Plays `tokens` from the start. Raises `RefusedError` unless they are a solution.

    Store is held where its taps need it; a `hold` among the tokens is passed over.
    """
    state = begin(level)
    steps: list[SolutionStep] = []
    shown = {str(state.display): 0}  # since the last tap: each number, and the step before which it shows
    for token in tokens:
        if token == HOLD:
            continue
        if token.startswith("sto_"):
            number = token.removeprefix("sto_")
            if number != str(state.stored):
                if number not in shown:
                    raise RefusedError(f"{token!r}: that number has not shown since Store was last used")
                steps.insert(shown[number], SolutionStep.holding(int(number)))
                state = replace(hold(level, state), stored=int(number))
            shown.clear()
        button = _find_choice(level, state, token, None).showing(state.raised, state.stored)
        state = press(level, state, button)
        steps.append(SolutionStep(button.token, button.label, level.goal if state.won else state.display))
        shown[str(state.display)] = len(steps)
    if not state.won:
        raise RefusedError(f"the presses end on {state.display}, not on the goal")
    return Solution(tuple(steps), level.moves - state.moves_left, len(steps) <= level.moves)


def as_numbers(state: CalculatorState) -> rules.States:
    """One state, whose parts can be broadcast."""
    parts = (state.display, state.stored, state.raised, state.lock)
    return rules.States._make([np.int64(rules.NOTHING if part is None else part) for part in parts])


def _find_choice(
    level: CalculatorLevel, state: CalculatorState, button: Button | str, place: int | None
) -> Button:
    token = (button if isinstance(button, str) else button.token) + ("" if place is None else f"@{place}")
    for choice in level.choices:
        if choice.showing(state.raised, state.stored).token == token or choice.token == token == "sto":
            return choice
    for shown in keypad(level, state):
        if shown.kind.places and shown.token == token.partition("@")[0]:
            places = shown.kind.places
            raise RefusedError(f"{shown.label} needs a place from {places[0]} to {places[-1]}")
    raise RefusedError(f"there is no button {token!r} now")


def _check_playable(state: CalculatorState, cost: int) -> None:
    if state.won:
        raise RefusedError("the level is already won")
    if state.moves_left < cost:
        raise RefusedError("no moves are left")


def _why_refused(choice: Button, state: CalculatorState) -> str:
    if choice.name == "div":
        return f"{state.display} does not divide exactly"
    if choice.name == "abc":
        return f"{state.display} does not spell the goal"
    if choice.name == "sto" and state.stored is None:
        return "Store is empty: hold it first"
    if choice.name == "sto" and state.stored is not None and state.stored < 0:
        return "a negative number cannot be appended"
    if choice.place is not None and choice.place >= len(str(abs(state.display))) + (choice.name == "ins"):
        return f"{state.display} has too few digits for that"
    return "the result is too big for the display"
