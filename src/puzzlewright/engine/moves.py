"""Moves are text, so one string can be a solution, a save and a bug report."""

import re
import reprlib
from enum import IntEnum, StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from puzzlewright.errors import InputError, LimitError, check_argument
from puzzlewright.language.definition import MouseButton
from puzzlewright.language.limits import LEVEL_CELLS
from puzzlewright.language.rules import Movement
from puzzlewright.language.sokoban.boards import expand_runs

COORDINATE_BITS = 13
FIRST_MOUSE_CODE = 8

_MOUSE = re.compile(r"([(\[])([0-9]{1,4}),([0-9]{1,4})(?::(down|drag|up))?([)\]])")
_TOKEN = re.compile(r"[(\[][^()\[\]]{0,40}[)\]]|\S")
_RUN_LENGTHS = re.compile(r"[A-Za-z]*[0-9][A-Za-z0-9()]*")
_HELP = (
    "Moves are U D L R, X for action, T for a tick, Z for undo and S for restart; "
    "(x,y) is a click on a cell, and [x,y] a right click."
)


class MouseEvent(IntEnum):
    CLICK = 0
    """The button goes down, and comes up when that turn's `again` chain is over."""
    DOWN = 1
    DRAG = 2
    UP = 3


class Click(NamedTuple):
    """A use of the mouse. Cells count from 0 at the top left, and button 0 is the left one."""

    x: int
    y: int
    button: int = 0
    event: MouseEvent = MouseEvent.CLICK

    @property
    def move(self) -> "Move":
        inside = f"{self.x},{self.y}" + (f":{self.event.name.lower()}" if self.event else "")
        return Move(f"[{inside}]" if self.button else f"({inside})")

    def turns(self, button: MouseButton) -> list["Move"]:
        """Those of its events that run a turn in a game with this button."""
        runs = {
            MouseEvent.DOWN: button.down or button.clicks,
            MouseEvent.DRAG: button.drag,
            MouseEvent.UP: button.up,
        }
        events = [
            event
            for event in ([self.event] if self.event else [MouseEvent.DOWN, MouseEvent.UP])
            if runs[event]
        ]
        return [self.move] if len(events) == 1 else [self._replace(event=event).move for event in events]


class Move(StrEnum):
    """A key; or a use of the mouse, such as `Move("(3,4)")`."""

    UP = "U"
    DOWN = "D"
    LEFT = "L"
    RIGHT = "R"
    ACTION = "X"
    TICK = "T"
    UNDO = "Z"
    RESTART = "S"

    @classmethod
    def _missing_(cls, value: object) -> "Move | None":
        """There are too many clicks to list, so each is made when it is asked for."""
        if not isinstance(value, str) or not _read_click(value):
            return None
        move = str.__new__(cls, value)
        move._name_, move._value_ = "CLICK", value
        return move

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return Move, (self.value,)

    @property
    def movement(self) -> Movement | None:
        """What the key puts on the player."""
        return Movement.__members__.get(self.name)

    @property
    def click(self) -> Click | None:
        return _read_click(self) if len(self) > 1 else None


_LETTERS = {letter: move for move in Move for letter in (move.value, move.value.lower())}


def _read_click(text: str) -> Click | None:
    found = _MOUSE.fullmatch(text)
    if (
        not found
        or found[1] + found[5] not in ("()", "[]")
        or (int(found[2]) | int(found[3])) >> COORDINATE_BITS
    ):
        return None
    return Click(
        int(found[2]), int(found[3]), int(found[1] == "["), MouseEvent[(found[4] or "click").upper()]
    )


def parse_move(text: str) -> Move:
    if text in _LETTERS:
        return _LETTERS[text]
    if isinstance(text, str) and (click := _read_click("".join(text.lower().split()))):
        return click.move
    raise InputError(f"{reprlib.repr(text)} is not a move. {_HELP}")


def parse_moves(text: str) -> tuple[Move, ...]:
    """Letters in either case, and clicks. White space is ignored. As in Sokoban, `2R2(ud)` is `RRUDUD`."""
    check_argument("moves", text, str, "text, such as 'UUR'")
    if _RUN_LENGTHS.fullmatch(packed := "".join(text.split())) and not packed[-1].isdigit():
        try:
            text = expand_runs(packed) or text
        except LimitError:
            raise LimitError(f"Run lengths may stand for {LEVEL_CELLS.most:,} moves at most.") from None
    return tuple(map(parse_move, _TOKEN.findall(text)))


def count_moves(text: str) -> int:
    """How many moves a solution has."""
    return len(text) if text.isalpha() else len(parse_moves(text))


@lru_cache
def key_code(key: Move) -> int:
    """How kernels name a move: a key by its `Movement`, a tick by -1, and the mouse by its packed fields."""
    if click := key.click:
        return FIRST_MOUSE_CODE + (
            (click.x << COORDINATE_BITS | click.y) << 3 | click.button << 2 | click.event
        )
    return -1 if key.movement is None else key.movement
