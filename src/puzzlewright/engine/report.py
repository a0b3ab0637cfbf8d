"""What a turn did, read from the kernels' log: its sounds, its messages and its pushes for undo."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from puzzlewright.engine.board import Board
from puzzlewright.engine.moves import Move
from puzzlewright.engine.program import Program
from puzzlewright.engine.state import Entry, Event, Forecast, Pass
from puzzlewright.engine.trace import TraceEvent
from puzzlewright.language.definition import ObjectSound
from puzzlewright.language.rules import Movement, ObjectSet, Variant


class Sound(NamedTuple):
    kind: str
    """A verb such as `move` or `create`, or an event such as `sfx3` or `undo`."""
    seed: str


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


class Push(Enum):
    """A board that goes on the undo stack."""

    BEFORE = auto()
    RESTART_STATE = auto()
    AFTER = auto()


@dataclass
class _Records:
    """What one run of the rules has gathered so far."""

    queue: dict[str, str | None] = field(default_factory=dict)
    moved: list[tuple[int, int, int, Movement]] = field(default_factory=list)
    """(sweep, cell, plane, movement), which sorts into the official order."""
    blocked: list[tuple[int, int, int, Movement]] = field(default_factory=list)
    """(attempt, cell, object, movement)."""
    created: ObjectSet = 0
    destroyed: ObjectSet = 0
    attempt: int = 0


class Report:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._definition = program.definition
        self._records = _Records()
        self.sounds: list[Sound] = []
        self.messages: list[str] = []
        self.pushes: list[Push] = []
        self.cancelled = self.restarted = self.checkpoint = False

    def play(self, event: str) -> None:
        if event in self._definition.event_sounds:
            self.sounds.append(Sound(event, self._definition.event_sounds[event]))

    def read(self, entries: list[Entry], *, has_input: bool, changed: bool) -> None:
        purpose: int = Pass.TURN
        for event, subject, cell, detail in entries:
            match event:
                case Event.BEGIN:
                    purpose, self._records = detail, _Records()
                case Event.ROLLBACK:
                    self._records = _Records(blocked=self._records.blocked, attempt=self._records.attempt + 1)
                case Event.QUEUED:
                    self._queue(self._program.variants[subject])
                case Event.SET | Event.CLEARED | Event.MOVED | Event.BLOCKED:
                    self._record(event, subject, cell, detail)
                case Event.STALLED:
                    self.cancelled |= purpose == Pass.TURN
                case Event.CANCELLED:
                    self.cancelled |= purpose == Pass.TURN
                    self._output()
                    self.play("cancel")
                case Event.RESTARTED:
                    self.restarted = True
                    self._output()
                    self.pushes.append(Push.BEFORE if detail else Push.RESTART_STATE)
                    if detail:
                        self.play("restart")
                case Event.FINISHED | Event.RESUMED:
                    if has_input and changed and (event == Event.RESUMED or purpose == Pass.TURN):
                        self.pushes.append(Push.BEFORE)
                    self.sounds += self._recorded_sounds()
                    if event == Event.FINISHED:
                        self._output()
                case Event.CHECKPOINT:
                    self.checkpoint = True
                case Event.FORESEEN if detail == Forecast.CANCEL:
                    self.play("cancel")
                case Event.FORESEEN if detail == Forecast.RESTART:
                    self.pushes.append(Push.AFTER)

    def _queue(self, variant: Variant) -> None:
        if "cancel" in variant.commands or "restart" in variant.commands:
            self._records.queue.clear()
        for command in variant.commands:
            self._records.queue.setdefault(command, variant.message)

    def _output(self) -> None:
        for command, message in self._records.queue.items():
            if command == "message":
                self.messages.append(message or "")
            elif command.startswith("sfx"):
                self.play(command)
        self._records.queue.clear()

    def _record(self, event: int, plane: int, cell: int, detail: int) -> None:
        objects, records = self._program.planes.objects, self._records
        if plane >= len(objects) or not self._definition.object_sounds:
            return
        if event == Event.SET:
            records.created |= 1 << objects[plane]
        elif event == Event.CLEARED:
            records.destroyed |= 1 << objects[plane]
        elif event == Event.MOVED:
            records.moved.append((detail // len(Movement), cell, plane, Movement(detail % len(Movement))))
        else:
            records.blocked.append((records.attempt, cell, objects[plane], Movement(detail)))

    def _entries(self, thing: int, movement: Movement, *verbs: str) -> Iterator[tuple[int, ObjectSound]]:
        for index, entry in enumerate(self._definition.object_sounds):
            if entry.verb in verbs and entry.objects >> thing & 1 and movement in entry.movements:
                yield index, entry

    def _recorded_sounds(self) -> list[Sound]:
        records, objects = self._records, self._program.planes.objects
        blocked = sorted(
            (attempt, cell, index, entry.seed)
            for attempt, cell, thing, movement in records.blocked
            for index, entry in self._entries(thing, movement, "cantmove")
        )
        moved: dict[str, Sound] = {}
        for _, _, plane, movement in sorted(records.moved):
            for _, entry in self._entries(objects[plane], movement, "move", "action"):
                moved.setdefault(entry.seed, Sound(entry.verb, entry.seed))
        sounds = [*dict.fromkeys(Sound("cantmove", seed) for *_, seed in blocked), *moved.values()]
        for verb, things in (("create", records.created), ("destroy", records.destroyed)):
            entries = self._definition.object_sounds if things else ()
            sounds += [
                Sound(verb, entry.seed) for entry in entries if entry.verb == verb and entry.objects & things
            ]
        return sounds
