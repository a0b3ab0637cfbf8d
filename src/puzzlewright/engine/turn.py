"""What one turn did."""

from dataclasses import dataclass
from typing import NamedTuple

from puzzlewright.engine.board import Board
from puzzlewright.engine.moves import Move
from puzzlewright.engine.trace import TraceEvent
from puzzlewright.language.definition import Definition


class Sound(NamedTuple):
    kind: str
    """A verb such as `move` or `create`, or an event such as `sfx3` or `undo`."""
    seed: str

    @classmethod
    def from_written(cls, kind: str, seed: str) -> "Sound":
        """Without the volume that may follow a seed in Next, which only the page needs."""
        return cls(kind, seed.partition(":")[0])


class Exit(NamedTuple):
    """How a move left the level without winning it."""

    by: str
    """`goto`, `link` or `quit`."""
    screen: int | None
    """Where a `goto` or a `link` leads, as an index of `Definition.screens`."""

    def level_in(self, definition: Definition) -> int | None:
        """The number of the level that it leads to, if any."""
        return None if self.screen is None else definition.level_from(self.screen)


@dataclass(frozen=True)
class Turn:
    move: Move | None = None
    """None for an `again` turn and for the start of a level."""
    board: Board | None = None
    """After the turn. Within a chain, only when frames were asked for."""
    changed: bool = False
    cancelled: bool = False
    """By a `cancel` command, or by `require_player_movement`."""
    restarted: bool = False
    checkpoint: bool = False
    won: bool = False
    again: bool = False
    messages: tuple[str, ...] = ()
    sounds: tuple[Sound, ...] = ()
    trace: tuple[TraceEvent, ...] = ()
    fired: frozenset[int] = frozenset()
    """The lines of the rules that changed something or queued a command; none if it was cancelled."""
    unsettled: tuple[int, ...] = ()
    """The first line of a group, for each time that it, or the loop that it ends, was stopped at its cap."""
    status: str | None = None
    exit: Exit | None = None
