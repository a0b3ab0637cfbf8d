"""An analysis in words, the same for the terminal and the report. A finding may take several lines."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby

from puzzlewright.authoring.analysis import Analysis
from puzzlewright.authoring.parts import Rule
from puzzlewright.authoring.removals import Removal
from puzzlewright.design import Piece, Spare
from puzzlewright.design.rating import KeyMove
from puzzlewright.design.roles import Point
from puzzlewright.design.trials import Effect
from puzzlewright.engine import count_moves

REMOVAL_HEADINGS = {
    Effect.SAME: "Not needed",
    Effect.INCIDENTAL: "Used in passing",
    Effect.EQUAL: "As long without",
    Effect.SHORTER: "Shorter without",
    Effect.LONGER: "Longer without",
    Effect.SOLVABLE: "Solvable without",
    Effect.UNSOLVABLE: "Unsolvable without",
    Effect.UNKNOWN: "Left open by a limit",
}
_MOST_QUOTED = 10
"""Under one heading. In a game of many mechanics, their text would bury the findings."""
_MOST_NAMED = 4
"""With more pieces than this under a heading, each kind is named once."""
_MARKS = "x+?!%&$"


def figures(analysis: Analysis) -> list[tuple[str, str]]:
    """Headings and their findings. A figure that a limit left partial says so."""
    rows = [*_mechanics(analysis), ("Shortest", _shortest(analysis))]
    if analysis.moves:
        rows.append(("Solution", analysis.moves))
    if analysis.objection:
        rows.append(("Warning", analysis.objection.message))
    if analysis.difficulty is not None:
        actions = f"{analysis.actions} action{'s' * (analysis.actions != 1)}"
        rows.append(("Difficulty", f"{analysis.difficulty:.1f}, in {actions}"))
    if analysis.key_moves:
        rows.append(("Key moves", "; ".join(map(key_move_words, analysis.key_moves))))
    if analysis.complete:
        rows.append(("States", f"{analysis.states:,}"))
    else:
        rows.append(("States", f"at least {analysis.states:,} (partial: {analysis.reason})"))
    if analysis.dead_share is not None:
        rows.append(("Dead ends", f"{analysis.dead_states:,} ({percentage(analysis.dead_share)})"))
    elif not analysis.complete:
        rows.append(("Dead ends", "unknown, as not every state was seen"))
    if analysis.earliest_fatal:
        rows.append(
            (
                "First fatal mistake",
                f"on move {count_moves(analysis.earliest_fatal)}: {analysis.earliest_fatal}",
            )
        )
    if analysis.endless is not None:
        cause = f"after {analysis.endless}" if analysis.endless else "as the level starts"
        rows.append(("Warning", f"the game hangs {cause}: that again chain never ends"))
    rows += _needs(analysis)
    if analysis.moves is not None:
        used = _quoted(analysis, [(rule, "") for rule in analysis.rules_used])
        rows.append(("Rules used", "\n".join(used) or "none"))
    if analysis.uses_chance:
        rows.append(("Chance", f"every figure {seed_words(analysis.seed, False)}"))
    return rows


def parts(analysis: Analysis) -> list[tuple[str, str]]:
    """The parts, under a heading for what becomes of the level without one of them; then the spare ones."""
    rows = []
    for effect, heading in REMOVAL_HEADINGS.items():
        if removals := [each for each in analysis.removals if each.effect == effect and not each.is_obvious]:
            rows.append(
                (
                    heading,
                    _removals(analysis, removals, with_lengths=effect in (Effect.SHORTER, Effect.LONGER)),
                )
            )
    if analysis.spare is not None:
        rows.append(("Spare", "\n".join(spare_words(analysis.spare)) or "nothing"))
    elif analysis.removals and analysis.shortest is not None:
        rows.append(("Spare", "not worked out here; `tighten` gives it more time"))
    return rows


def key_move_words(key: KeyMove) -> str:
    return f"move {key.index + 1}, {key.move} at {key.cell[0]},{key.cell[1]}"


def seed_words(seed: str | None, every_seed: bool) -> str:
    """For which seeds an answer holds. Nothing, in a game without chance."""
    return "holds for every seed" if every_seed else "" if seed is None else f"holds for the seed {seed!r}"


def spare_cells(spare: Spare) -> dict[Point, str]:
    """What is spare in each cell."""
    cells = dict.fromkeys(spare.floor, "floor") | dict.fromkeys(spare.walls, "inner wall")
    return cells | {cell: piece.name for piece in spare.pieces for cell in piece.cells}


def spare_words(spare: Spare) -> list[str]:
    kinds: dict[str, list[Point]] = {"floor": [*spare.floor], "inner wall": [*spare.walls]}
    for piece in spare.pieces:
        kinds.setdefault(piece.name, []).extend(piece.cells)
    return [f"{kind} at {_coordinates(cells)}" for kind, cells in kinds.items() if cells]


def marked_rows(rows: Sequence[str], cells: Collection[Point]) -> list[str]:
    """A level between rulers, and beside it a copy in which some cells are marked."""
    mark = next((mark for mark in _MARKS if mark not in "".join(rows).lower()), " ")
    width, margin = len(rows[0]), len(str(len(rows) - 1))
    numbers = [f"{x:{len(str(width - 1))}}" for x in range(width)]
    lines = [f"{'':{margin}} {digits}   {digits}" for digits in map("".join, zip(*numbers, strict=True))]
    for y, row in enumerate(rows):
        marked = "".join(mark if (x, y) in cells else glyph for x, glyph in enumerate(row))
        lines.append(f"{y:{margin}} {row}   {marked}")
    return lines


def percentage(share: float) -> str:
    """Never rounded to all or none, which would read as a proof."""
    if 0.999 < share < 1:
        return "over 99.9%"
    return "under 0.1%" if 0 < share < 0.001 else f"{share:.1%}"


def _shortest(analysis: Analysis) -> str:
    if analysis.shortest is not None:
        ways = "not counted" if analysis.shortest_count is None else f"{analysis.shortest_count:,}"
        unit = "move" if analysis.shortest == 1 else "moves"
        return f"{analysis.shortest} {unit}; solutions of that length: {ways}"
    if analysis.moves is not None:
        return f"at most {analysis.length} moves (not proved)"
    if analysis.is_unsolvable:
        return "there is no solution"
    return "no solution without undo or restart" if analysis.complete else "unknown"


def _mechanics(analysis: Analysis) -> list[tuple[str, str]]:
    definition, checks = analysis.board.definition, analysis.mechanic_checks
    # A label names its own lines, but a name that we chose needs them said.
    names = [
        name if name in definition.labels else f"{name} ({line_ranges(lines)})"
        for name, lines in analysis.essential.items()
    ]
    undecided = [check.need for check in checks if check.needed is None]
    rows = {
        "Essential": ", ".join(names) or ("no mechanic" if checks and not undecided else ""),
        "May be essential": ", ".join(undecided),
    }
    return [(heading, words) for heading, words in rows.items() if words]


def line_ranges(lines: Collection[int]) -> str:
    """`line 4`, `lines 4-7 9`."""
    runs = [
        [line for _, line in run] for _, run in groupby(enumerate(sorted(lines)), lambda at: at[1] - at[0])
    ]
    words = " ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"line{'s' * (len(lines) > 1)} {words}"


def _needs(analysis: Analysis) -> list[tuple[str, str]]:
    labels, moves = analysis.board.definition.labels, analysis.moves
    # It is no news that a level does without a key which its solution does not press.
    bypasses = [
        f"{need}: {'the solution shown' if bypass == moves else bypass}"
        for need, bypass in analysis.bypasses.items()
        if need in labels or bypass != moves
    ]
    unproved = [check.need for check in analysis.need_checks if check.needed is None]
    rows = {
        "Needs": ", ".join(analysis.needs),
        "Won without": "\n".join(bypasses),
        "May need": ", ".join(unproved),
    }
    return [(heading, words) for heading, words in rows.items() if words]


def _removals(analysis: Analysis, removals: list[Removal], *, with_lengths: bool) -> str:
    idle = sum(removal.is_idle for removal in removals)
    notes = [
        (removal.part, f" ({count_moves(removal.moves or '')})" if with_lengths else "")
        for removal in removals
        if idle <= _MOST_QUOTED or not removal.is_idle
    ]
    lines = [
        _pieces([(part, note) for part, note in notes if isinstance(part, Piece)]),
        *_quoted(analysis, [(part, note) for part, note in notes if isinstance(part, Rule)]),
        f"{idle} lines that cannot fire in this level" if idle > _MOST_QUOTED else "",
    ]
    return "\n".join(filter(None, lines))


def _pieces(pieces: Sequence[tuple[Piece, str]]) -> str:
    if len(pieces) <= _MOST_NAMED:
        return "; ".join(f"{piece}{note}" for piece, note in pieces)
    kinds: dict[str, list[str]] = {}
    for piece, note in pieces:
        start, _, cell = str(piece).partition(" at ")
        kinds.setdefault(start + " at" * bool(cell), []).append(cell + note)
    return "; ".join(" ".join([start, *cells]).strip() for start, cells in kinds.items())


def _quoted(analysis: Analysis, rules: Sequence[tuple[Rule, str]]) -> list[str]:
    name = analysis.board.definition.name_rule
    lines = [f"{name(rule.line)}{note}: {' '.join(rule.text.split())}" for rule, note in rules[:_MOST_QUOTED]]
    rest = ", ".join(f"{rule.line}{note}" for rule, note in rules[_MOST_QUOTED:])
    return [*lines, f"and on line{'s' * (',' in rest)} {rest}"] if rest else lines


def _coordinates(cells: Iterable[Point]) -> str:
    return " ".join(f"{x},{y}" for x, y in sorted(cells, key=lambda cell: cell[::-1]))
