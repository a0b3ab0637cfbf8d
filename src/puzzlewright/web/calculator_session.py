"""The Calculator page's requests. Each carries its level and presses, so the server remembers nothing."""

import asyncio
import secrets
from functools import partial
from itertools import islice
from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, Field, TypeAdapter

from puzzlewright import calculator
from puzzlewright.calculator import Button, Level, RefusedError, State
from puzzlewright.calculator.buttons import MAX_RAISE
from puzzlewright.calculator.play import HOLD
from puzzlewright.errors import InputError
from puzzlewright.search import Limits
from puzzlewright.web.channel import Channel, Fields, Request
from puzzlewright.web.searches import Searches

MAX_LISTED = 200
MAX_PRESSES = 1000


class Form(BaseModel):
    """A level as the page's fields hold it."""

    start: str
    goals: str
    moves: str
    portal: str
    buttons: str
    paid_store: bool | None = None


class Read(Request):
    """Check a level, given as its string or as a form."""

    type: Literal["read"]
    level: str | Form


class AboutLevel(Request):
    level: str
    paid_store: bool

    def parse(self) -> Level:
        return calculator.parse_level(self.level, paid_store=self.paid_store)


class Press(AboutLevel):
    type: Literal["press"]
    tokens: Annotated[list[str], Field(max_length=MAX_PRESSES)]


class Solve(AboutLevel):
    type: Literal["solve"]


class Generate(Request):
    type: Literal["generate"]


class Cancel(Request):
    type: Literal["cancel"]


CalculatorRequest: TypeAlias = Read | Press | Solve | Generate | Cancel
REQUESTS = TypeAdapter[CalculatorRequest](Annotated[CalculatorRequest, Field(discriminator="type")])


class CalculatorSession:
    def __init__(self, channel: Channel, searches: Searches) -> None:
        self._channel = channel
        self._searches = searches

    async def run(self) -> None:
        kinds = [
            {"name": kind.name, "label": kind.label, "meaning": kind.meaning, "game": kind.game}
            for kind in calculator.KINDS.values()
        ]
        await self._channel.send("kinds", {"kinds": kinds})
        await self._channel.listen(REQUESTS, self._handle)

    async def _handle(self, request: CalculatorRequest) -> None:
        if isinstance(request, Solve):
            await self._channel.reply_later(
                "search", request, partial(self._searches.run, partial(_solve, request))
            )
        else:
            await self._channel.reply(request, self._answer(request))

    async def _answer(self, request: Read | Press | Generate | Cancel) -> Fields:
        if isinstance(request, Read):
            return _read(request.level)
        if isinstance(request, Press):
            return await asyncio.to_thread(_press, request.parse(), request.tokens)
        if isinstance(request, Generate):
            return {"text": str(await asyncio.to_thread(next, calculator.generate(seed=secrets.token_hex())))}
        self._channel.stop("search")
        return {}


def _read(given: str | Form) -> Fields:
    if isinstance(given, str):
        levels = calculator.parse_string(given)
    else:
        for number, token in enumerate(given.buttons.split(), 1):
            _check_button(number, token)
        levels = calculator.parse_labels(**given.model_dump())
    level = levels[0]
    return {
        "text": calculator.format_string(levels),
        "start": level.start,
        "moves": level.moves,
        "portal": level.portal and level.portal._asdict(),
        "buttons": level.buttons,
        "paid_store": level.paid_store,
        "goals": [{"goal": each.goal, "level": str(each)} for each in levels],
    }


def _check_button(number: int, token: str) -> None:
    """The page shows no tokens, so a fault is told by what the button does."""
    try:
        calculator.parse_buttons(token)
    except InputError as error:
        if not (kind := calculator.KINDS.get(token.partition("_")[0])) or not kind.operands:
            raise
        wanted = kind.operands[0].description + (" in both boxes" if len(kind.operands) > 1 else "")
        most = f"{MAX_RAISE:,}" if kind.name == "ext" else "six digits"
        limit = "" if kind.name == "set" else f", up to {most}"
        raise InputError(f"button {number} ({kind.meaning}) needs {wanted}{limit}") from error


def _press(level: Level, tokens: list[str]) -> Fields:
    state = calculator.begin(level)
    for token in tokens:
        state = calculator.hold(level, state) if token == HOLD else calculator.press(level, state, token)
    return {
        **vars(state),
        "display": level.goal if state.won else state.display,
        "keys": [_key(level, state, button) for button in calculator.keypad(level, state)],
    }


def _key(level: Level, state: State, button: Button) -> Fields:
    """A button and, if it takes a place, those of its places that the calculator accepts now."""
    choices = []
    for place in button.kind.places or ():
        choice = Button(button.name, button.operands, place)
        try:
            calculator.press(level, state, choice)
        except RefusedError:
            continue
        choices.append({"token": choice.token, "label": choice.label.removeprefix(button.label).strip()})
    return {
        "name": button.name,
        "token": button.token,
        "label": button.label,
        "choices": choices if button.kind.places else None,
    }


def _solve(request: Solve, limits: Limits) -> Fields:
    solutions = calculator.solve(request.parse(), stop=limits.stop)
    listed = [
        {"fits_paid_store": solution.fits_paid_store, "steps": [step._asdict() for step in solution.steps]}
        for solution in islice(solutions, MAX_LISTED)
    ]
    return {
        # A count can be too big for a JavaScript number.
        "count": None if solutions.count is None else f"{solutions.count:,}",
        "shortest": solutions.shortest,
        "searched_moves": solutions.searched_moves,
        "moves_needed": solutions.moves_needed,
        "solutions": listed,
    }
