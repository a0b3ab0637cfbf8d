"""The engine's trace of a turn, in words and as JSON."""

import itertools
from collections.abc import Iterator, Sequence

from rich.text import Text

from puzzlewright.cli.terminal import plain
from puzzlewright.engine import Turn
from puzzlewright.engine.trace import Blocked, Change, Fired, Moved, Note, RolledBack, TraceEvent
from puzzlewright.language.definition import Definition
from puzzlewright.language.rules import Movement


def explain(turn: Turn, definition: Definition, source: Sequence[str]) -> Iterator[Text]:
    """A line or two for each event. `source` is the game's lines."""
    for line, events in itertools.groupby(
        turn.trace, key=lambda event: isinstance(event, Fired) and event.line
    ):
        if line:
            yield Text.assemble((definition.name_rule(line), "cyan"), "  ", plain(source[line - 1].strip()))
        yield from map(_describe, events)
    for message in turn.messages:
        yield Text(f"message: {plain(message)}")
    if not turn.trace and not turn.changed:
        yield Text("nothing happens", "dim")


def _describe(event: TraceEvent) -> Text:
    match event:
        case Fired(_, _, cells, changes, commands):
            where = " ".join(f"{x},{y}" for x, y in cells)
            effects = "; ".join([*map(_describe_change, _notable(changes)), *commands])
            return Text.assemble((f"  at {where}: ", "dim"), plain(effects))
        case Moved(x, y, direction, objects):
            verb = "acts" if direction is Movement.ACTION else f"moves {direction.name.lower()}"
            return Text(plain(f"{' and '.join(objects)} at {x},{y} {verb}"))
        case Blocked(x, y, direction, objects):
            return Text(
                plain(f"{' and '.join(objects)} at {x},{y} is blocked going {direction.name.lower()}"), "red"
            )
        case RolledBack(line):
            group = f"the rigid group at line {line}" if line else "a rigid group"
            return Text(f"{group} could not move as one, so the turn starts over without it", "yellow")
        case Note(text):
            return Text(text, "yellow")


def _notable(changes: Sequence[Change]) -> list[Change]:
    """It goes without saying that an object that is removed will not move."""
    gone = {(change.x, change.y, change.name) for change in changes if not change.added}
    return [change for change in changes if change.added or (change.x, change.y, change.carrier) not in gone]


def _describe_change(change: Change) -> str:
    place = f"{change.x},{change.y}"
    if not change.is_movement:
        return f"{'+' if change.added else '-'}{change.name} {place}"
    carrier = change.carrier or f"layer {change.layer + 1}"
    verb = "act" if change.name == "action" else f"move {change.name}"
    return f"{carrier} {place} will {'' if change.added else 'not '}{verb}"


def turn_row(turn: Turn) -> dict[str, object]:
    flags = ("changed", "cancelled", "restarted", "checkpoint", "won", "again")
    return {
        "move": turn.move,
        **{flag: getattr(turn, flag) for flag in flags},
        "messages": turn.messages,
        "trace": [_event_row(event) for event in turn.trace],
    }


def _event_row(event: TraceEvent) -> dict[str, object]:
    row = {"event": type(event).__name__, **event._asdict()}
    if isinstance(event, Fired | Moved | Blocked):
        row["direction"] = event.direction.name.lower()
    if isinstance(event, Fired):
        row["changes"] = [change._asdict() for change in event.changes]
    return row
