"""What the solver has found, as remarks on lines."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from puzzlewright.language import Definition
from puzzlewright.lsp.solving import GameProgress

_MOST_LEVELS = 12


class LineRemark(NamedTuple):
    line: int
    text: str
    level: int
    """The one that a click on it plays."""


def remarks(game: Definition, progress: GameProgress | None) -> Iterator[LineRemark]:
    if progress is None:
        return
    essential: dict[int, list[int]] = defaultdict(list)
    for number, level in enumerate(game.levels, 1):
        yield LineRemark(level.line, f"Level {number}: {_verdict(progress, number)}", number)
        if finding := progress.findings.get(number):
            # A mechanic is essential as a whole, so its first line speaks for it.
            for line in {min(lines) for lines in finding["essential"].values()}:
                essential[line].append(number)
    for line, levels in sorted(essential.items()):
        names = sorted(
            {
                name
                for n in levels
                for name, at in progress.findings[n]["essential"].items()
                if min(at) == line
            }
        )
        more = f" and {len(levels) - _MOST_LEVELS} more" if len(levels) > _MOST_LEVELS else ""
        listed = f"level{'s' * (len(levels) > 1)} {', '.join(map(str, levels[:_MOST_LEVELS]))}{more}"
        yield LineRemark(line, f"{', '.join(names)}: essential to {listed}", levels[0])


def _verdict(progress: GameProgress, level: int) -> str:
    finding, record = progress.findings.get(level), progress.records.get(level, {})
    found = finding["length"] if finding else None
    fault = record.get("record_fault")
    if "record_length" in record and found is not None:
        if record["record_length"] is None:
            fault = "record broken: it says unsolvable"
        elif found < record["record_length"]:
            fault = f"shortcut: the record has {record['record_length']} moves"
    waiting = "the solver stopped; see the editor's log" if progress.has_failed else "solving..."
    return " · ".join(filter(None, [fault, finding["summary"] if finding else waiting]))
