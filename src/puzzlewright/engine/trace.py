"""A turn told step by step, for the debugger. Cells are (x, y), counting from 0 at the top left."""

from typing import NamedTuple, TypeAlias

from puzzlewright.engine.board import Board
from puzzlewright.engine.program import Program
from puzzlewright.engine.state import ENTRY_SIZE, Entry, Event, Forecast, Logging, Pass, State
from puzzlewright.engine.tables import Command
from puzzlewright.language.rules import KEY_MOVEMENTS, Movement, members


class Change(NamedTuple):
    x: int
    y: int
    name: str
    """An object; or, for a movement, `up`, `down`, `left`, `right` or `action`."""
    added: bool
    is_movement: bool = False
    layer: int = 0
    carrier: str | None = None
    """For a movement: the object on its layer after the write, or else the one that the write removed."""


class Fired(NamedTuple):
    """One tuple of a rule that changed something, or that has commands."""

    line: int
    direction: Movement
    cells: tuple[tuple[int, int], ...]
    changes: tuple[Change, ...]
    commands: tuple[str, ...]


class Moved(NamedTuple):
    x: int
    y: int
    direction: Movement
    objects: tuple[str, ...]


class Blocked(NamedTuple):
    x: int
    y: int
    direction: Movement
    objects: tuple[str, ...]


class RolledBack(NamedTuple):
    """A movement of the rigid group at this line failed, so the turn starts again without the group."""

    line: int | None


class Note(NamedTuple):
    """Why the turn ended as it did."""

    text: str


TraceEvent: TypeAlias = Fired | Moved | Blocked | RolledBack | Note

_FORECASTS: dict[int, str] = {
    Forecast.NOTHING: "but another turn would change nothing",
    Forecast.CHANGE: "and another turn will change the board or win",
    Forecast.CANCEL: "but another turn would be cancelled",
    Forecast.RESTART: "and another turn will restart the level",
}


MAX_TOLD_ENTRIES = 200_000
"""Of the log, for one move with its chain."""
_DETAILS = {Event.FIRED, Event.MATCHED, Event.SET, Event.CLEARED, Event.MOVED, Event.BLOCKED, Event.MUFFLED}


class Narrator:
    """Traces the turns of one state. Once a move has run long, it tells only how each turn ended."""

    def __init__(self, program: Program, state: State) -> None:
        self._program = program
        self._state = state
        self.start_move()

    def start_move(self) -> None:
        self._room = MAX_TOLD_ENTRIES
        self._state.logging = Logging.EVERYTHING

    def tell(self, before: Board, restart_state: Board) -> tuple[TraceEvent, ...]:
        room, entries = self._room, self._state.log[: self._state.logged].reshape(-1, ENTRY_SIZE).tolist()
        told = entries[:room] + [entry for entry in entries[room:] if entry[0] not in _DETAILS]
        # Taking a board apart into cells costs about as much as this many entries.
        self._room = max(0, room - len(entries) - before.width * before.height // 16)
        if not self._room:
            self._state.logging = Logging.FIRSTS
        tracer = _Tracer(self._program, before, restart_state)
        return tracer.read(told, is_cut_short=len(entries) > room, won=bool(self._state.won))


class _Tracer:
    """Reads the log of one turn, following the board so that it can name what carries a movement."""

    def __init__(self, program: Program, before: Board, restart_state: Board) -> None:
        self._program = program
        self._objects = program.definition.objects
        self._before, self._restart_state = before, restart_state
        self._edited: dict[int, int] = {}
        self._asked_by: dict[str, int] = {}
        self._reported: set[tuple[int, tuple[tuple[int, int], ...]]] = set()
        self._events: list[TraceEvent] = []

    def read(self, entries: list[Entry], *, is_cut_short: bool, won: bool) -> tuple[TraceEvent, ...]:
        at = 0
        while at < len(entries):
            event, _, _, detail = entries[at]
            end = at + 1
            if event == Event.BEGIN and detail == Pass.LOOK_AHEAD:
                while end < len(entries) and entries[end][0] != Event.FORESEEN:
                    end += 1
            elif event == Event.FIRED:
                while end < len(entries) and entries[end][0] in (Event.MATCHED, Event.SET, Event.CLEARED):
                    end += 1
                self._fire(entries[at:end])
            elif event == Event.MOVED:
                while end < len(entries) and entries[end][0] == Event.MOVED:
                    end += 1
                self._move(entries[at:end])
            else:
                self._stage(entries[at])
            at = end
        if is_cut_short:
            self._note("this move is too long to tell in full, so some steps are left out")
        if won:
            line = self._asked_by.get("win")
            self._note(f"won by the command on line {line}" if line else "won: the win conditions hold")
        return tuple(self._events)

    def _note(self, text: str) -> None:
        self._events.append(Note(text))

    def _place(self, cell: int) -> tuple[int, int]:
        return divmod(cell, self._program.height)

    def _contents(self, cell: int) -> int:
        return self._edited.get(cell, self._before.cells[cell])

    def _fire(self, entries: list[Entry]) -> None:
        program, rule = self._program, entries[0][1]
        variant, step = program.variants[rule], program.tables.rules[rule].step
        cells = tuple(
            self._place(cell + index * step)
            for event, run, cell, _ in entries
            if event == Event.MATCHED
            for index in range(program.tables.runs[run].length)
        )
        writes = [
            (program.planes.fact_of[plane], cell, event == Event.SET)
            for event, plane, cell, _ in entries
            if event in (Event.SET, Event.CLEARED)
        ]
        before = {cell: self._contents(cell) for _, cell, _ in writes}
        for fact, cell, added in writes:
            if fact < len(self._objects):
                self._edited[cell] = self._contents(cell) & ~(1 << fact) | added << fact
        changes = tuple(self._change(fact, cell, added, before[cell]) for fact, cell, added in writes)
        if changes or (variant.commands and (variant.line, cells) not in self._reported):
            self._reported.add((variant.line, cells))
            self._events.append(Fired(variant.line, variant.direction, cells, changes, variant.commands))

    def _change(self, fact: int, cell: int, added: bool, before: int) -> Change:
        if fact < len(self._objects):
            return Change(
                *self._place(cell), self._objects[fact].name, added, False, self._objects[fact].layer
            )
        layer, movement = divmod(fact - len(self._objects), len(Movement))
        on_layer = self._program.definition.layers[layer]
        carriers = members(self._contents(cell) & on_layer or before & on_layer)
        carrier = next((self._objects[thing].name for thing in carriers), None)
        return Change(*self._place(cell), Movement(movement).name.lower(), added, True, layer, carrier)

    def _move(self, entries: list[Entry]) -> None:
        height = self._program.height
        for _, plane, cell, detail in sorted(
            entries, key=lambda entry: (entry[3] // KEY_MOVEMENTS, entry[2])
        ):
            thing, movement = self._program.planes.objects[plane], Movement(detail % KEY_MOVEMENTS)
            target = cell + (-1, 1, -height, height, 0)[movement]
            self._edited[cell] = self._contents(cell) & ~(1 << thing)
            self._edited[target] = self._contents(target) | 1 << thing
            self._events.append(Moved(*self._place(cell), movement, (self._objects[thing].name,)))

    def _stage(self, entry: Entry) -> None:
        event, subject, cell, detail = entry
        program, asked_by = self._program, self._asked_by
        match event:
            case Event.BEGIN if detail == Pass.AFTER_RESTART:
                self._before, self._edited, self._asked_by = self._restart_state, {}, {}
                self._note("the rules run once on the restarted level")
            case Event.ROLLBACK:
                self._edited, self._asked_by = {}, {}
            case Event.QUEUED:
                for command in program.variants[subject].commands:
                    asked_by.setdefault(command, program.variants[subject].line)
            case Event.BLOCKED | Event.MUFFLED:
                name = self._objects[program.planes.objects[subject]].name
                self._events.append(Blocked(*self._place(cell), Movement(detail), (name,)))
            case Event.BAN:
                lines = (group.variants[0].line for group in program.groups if group.rigid_number == subject)
                self._events.append(RolledBack(next(lines, None)))
            case Event.CAPPED if program.groups and program.groups[subject].variants:
                line = program.groups[subject].variants[0].line
                what = "the loop that ends" if detail else "the group"
                self._note(f"{what} at line {line} did not settle in 200 rounds")
            case Event.STALLED:
                self._note("cancelled: the player did not move, which require_player_movement demands")
            case Event.CANCELLED:
                self._note(f"cancelled by line {asked_by['cancel']}")
            case Event.RESTARTED:
                self._note(f"restarted by line {asked_by['restart']}")
            case Event.LEFT:
                command = Command(detail).name.lower()
                what = "the turn is ended" if command in ("undo", "link") else "the level is left"
                where = f" on line {asked_by[command]}" if command in asked_by else ""
                self._note(f"{what} by {command}{where}")
            case Event.RESUMED:
                asked_by.clear()
            case Event.FINISHED if "again" in asked_by and not detail:
                self._note(f"line {asked_by['again']} says again, but the turn changed nothing")
            case Event.CHECKPOINT:
                self._note("checkpoint saved")
            case Event.FORESEEN:
                self._note(f"line {asked_by['again']} says again, {_FORECASTS[detail]}")
