"""Publishes a game: its page, with the solutions that hints start from, or with no trace of them."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from puzzlewright.authoring import Solutions, match
from puzzlewright.authoring.regressions import saved_solution
from puzzlewright.engine import Game, parse_moves
from puzzlewright.engine.moves import count_moves
from puzzlewright.engine.replay import replay
from puzzlewright.language import compile_game
from puzzlewright.language.definition import Definition, Level
from puzzlewright.language.diagnostics import CompileError
from puzzlewright.language.dialects import read_sections
from puzzlewright.language.lexer import Line, code_lines
from puzzlewright.search import Limits, Result, solve
from puzzlewright.web.page import Known, standalone
from puzzlewright.web.views import key_moves_view

PROOF_SECONDS = 0.5
"""For showing that a recorded solution is a shortest."""
SEEDS_TRIED = 20
"""A solution in a game of chance is replayed with so many."""


class Shipped(NamedTuple):
    """What a page is told about a level's solution."""

    moves: str | None
    shortest: bool = False
    """Only where that needs no proviso."""
    remark: str | None = None
    """What its author should know."""


def _solution(game: Game, level: int, recorded: str | None, limits: Limits) -> Shipped:
    played = None if recorded is None else replay(game, level, recorded)
    if played and played.won:
        brief = replace(limits, time_limit=min(PROOF_SECONDS, limits.time_limit or PROOF_SECONDS))
        result = solve(game, level, limits=brief, strategy="bfs", without_keys="ZS")
        moves, remark = played.moves, None
        is_shortest = {"Z", "S"}.isdisjoint(parse_moves(moves)) and count_moves(moves) <= result.at_least
    else:
        result = solve(game, level, limits=limits)
        if result.moves is None:
            why = (
                f"it is unsolvable{_proved_for(result)}" if result.verdict == "unsolvable" else result.reason
            )
            return Shipped(None, remark=f"no known solution ({why})")
        moves, is_shortest = result.moves, result.shortest
        remark = "its record does not win, so the search's solution is shipped" if played else None
    remarks = filter(None, (remark, _seeds_won(game, level, moves, result)))
    return Shipped(moves, is_shortest and not result.note, "; ".join(remarks) or None)


def _proved_for(result: Result) -> str:
    if result.seed is None:
        return ""
    return " for every seed" if result.every_seed else f" with seed {result.seed}, and the page draws others"


def _seeds_won(game: Game, level: int, moves: str, result: Result) -> str | None:
    if result.seed is None:
        return None
    if result.every_seed:
        return "its solution holds for every seed"
    wins = sum(replay(game, level, moves, str(seed)).won for seed in range(1, SEEDS_TRIED + 1))
    return (
        f"its solution is for seed {result.seed}, and wins with {wins} of the seeds 1 to {SEEDS_TRIED}; "
        "the page draws its own seed, and searches where this solution fails"
    )


def find_solutions(game: Game, records: Solutions, limits: Limits) -> Iterator[Shipped]:
    """For each level: its record if that wins, as the author meant it, or else what a search finds."""
    by_level = match(records, game.definition).by_level
    for level in range(1, len(game.levels) + 1):
        recorded = by_level[level].moves if level in by_level else saved_solution(game, level)
        yield _solution(game, level, recorded, limits)


def exported(game: Game, solutions: Mapping[int, Shipped] | None, *, zipped: bool) -> bytes:
    """The page, or an archive with it as `index.html`. Without `solutions` it has no hints."""
    if solutions is None:
        text = standalone(game, solutions=None, source=without_comments(game.definition))
    else:
        known = {
            level: Known(moves, is_shortest, key_moves_view(game, level, moves))
            for level, (moves, is_shortest, _) in solutions.items()
            if moves is not None
        }
        text = standalone(game, solutions=known)
    page = text.encode(errors="replace")
    if not zipped:
        return page
    archive, entry = io.BytesIO(), zipfile.ZipInfo("index.html")
    entry.external_attr = 0o644 << 16
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr(entry, page, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def without_comments(definition: Definition) -> str:
    """The game's text for a page without hints, since authors note solutions in comments.

    Each line keeps its number. It is empty for a game that a comment changes, by a quirk of the language.
    """
    sections, grammar, _ = read_sections(definition.source)
    # Next's `input` lines hold moves, for testing.
    tests = {line.number for line in sections["levels"] if grammar.is_next and _is_input(line)}
    kept = {line.number: line for line in code_lines(definition.source, grammar) if line.number not in tests}
    # An empty comment stands in, since a blank line would end a level and `//` may mark the dialect.
    stand_in = "//" if grammar.slash_comments else "()"
    lines: list[str] = []
    for number, raw in enumerate(definition.source.split("\n"), 1):
        if number in kept:
            lines.append(_code(kept[number], stand_in))
        else:
            lines.append(stand_in if raw.strip() or (lines and lines[-1]) else "")
    text = "\n".join(lines)
    try:
        return text if _meaning(compile_game(text)) == _meaning(definition) else ""
    except CompileError:
        return ""


def _is_input(line: Line) -> bool:
    return line.code.lstrip().lower().startswith("input")


def _code(line: Line, stand_in: str) -> str:
    original = line.raw if len(line.raw) == len(line.code) else line.text
    code = "".join(" " if own == " " else letter for own, letter in zip(line.code, original, strict=False))
    ends_in_slashes = stand_in == "//" and line.text.startswith("//", line.comment)
    return code[: line.comment] + "//" if ends_in_slashes else code.rstrip()


def _meaning(definition: Definition) -> dict[str, object]:
    screens = [own._replace(row_spans=()) if isinstance(own, Level) else own for own in definition.screens]
    unread = dict.fromkeys(("source", "translated_from", "labels", "diagnostics", "legend_end"))
    return {**vars(definition), **unread, "screens": screens}
