"""Which moves a person has. A play takes any move from a script, as the official engine's replays do.

`Controls.refusal` is the one place that decides it. A search tries `Rulebook.keys_for`, which holds every
move that is ever allowed, and checks what it finds.

Under `throttle_movement` a direction is ignored until `key_repeat_interval` has passed since it was last
pressed, unless another direction came between. Without real time a person just waits. With it a tick may
come first. Moves carry no times, so each is taken to be made as early as it can be, which leaves the most
room for those after it: a direction is refused if it could then not be pressed before the next tick.
"""

from enum import StrEnum
from typing import NamedTuple

from puzzlewright.engine.camera import View
from puzzlewright.engine.moves import Move
from puzzlewright.engine.turn import Turn
from puzzlewright.language.definition import Prelude

_DIRECTIONS = (Move.UP, Move.DOWN, Move.LEFT, Move.RIGHT)


class Refusal(StrEnum):
    """Why a person cannot make a move, as words that follow "move 7"."""

    NO_KEY = "is a key that this game does not have"
    OFF_SCREEN = "is a click on a cell that is not on screen"
    THROTTLED = "repeats a direction, which `throttle_movement` holds back until after the next tick"


def _microseconds(seconds: float | None) -> int:
    """Whole numbers, so that three intervals of 0.1 are one of 0.3."""
    return round(min(seconds or 0, 1e9) * 1e6)


class Controls(NamedTuple):
    """What a person's moves depend on, beside the game's settings."""

    view: View
    """The cells that can be clicked."""
    direction: Move | None = None
    """The last one pressed, while `throttle_movement` holds it back."""
    wait: int = 0
    """Microseconds until it can be pressed again."""
    clock: int = 0
    """Microseconds that have passed since the last tick, at the least."""

    def refusal(self, move: Move, prelude: Prelude) -> Refusal | None:
        """An undo or a restart that the game forbids is no refusal: a play discards it, as the game does."""
        if click := move.click:
            x, y, width, height = self.view
            return None if 0 <= click.x - x < width and 0 <= click.y - y < height else Refusal.OFF_SCREEN
        tick = prelude.realtime_interval
        if (move is Move.ACTION and prelude.noaction) or (move is Move.TICK and not tick):
            return Refusal.NO_KEY
        if move is self.direction and tick and self.clock + self.wait >= _microseconds(tick):
            return Refusal.THROTTLED
        return None

    def timed(self, move: Move | None, turn: Turn, prelude: Prelude) -> "Controls":
        """After a turn of a throttled game, with the settings that it began with. None is an `again` turn."""
        view, direction, wait, clock = self
        tick, repeat = _microseconds(prelude.realtime_interval), _microseconds(prelude.key_repeat_interval)
        if move in _DIRECTIONS:
            direction, wait, clock = move, repeat, clock + (wait if move is direction else 0)
        elif move is Move.TICK:
            wait, clock = wait - max(0, tick - clock), 0
        elif move is None:
            # The clock stands still until an `again` turn, which sets it back if it changes the board.
            wait, clock = wait - _microseconds(prelude.again_interval), 0 if turn.changed else clock
        # It also stands still for as long as a message is open.
        if wait <= 0 or turn.messages or not tick:
            return Controls(view, clock=clock if tick else 0)
        return Controls(view, direction, wait, clock)
