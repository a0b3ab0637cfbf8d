"""Publishes a game: its page, with the solutions that hints start from."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from puzzlewright.authoring import Solutions, match
from puzzlewright.authoring.regressions import saved_solution
from puzzlewright.engine import Game, parse_moves
from puzzlewright.engine.moves import count_moves
from puzzlewright.errors import InputError
from puzzlewright.search import Limits, solve
from puzzlewright.web.page import standalone

PROOF_SECONDS = 0.5
"""For showing that a recorded solution is a shortest."""


class Shipped(NamedTuple):
    """What a page is told about a level's solution."""

    moves: str | None
    shortest: bool = False
    """Only where that needs no proviso."""
    remark: str | None = None
    """What its author should know."""


def _winning_part(game: Game, level: int, recorded: str) -> str | None:
    """None unless a player of the page could win by it."""
    try:
        play = game.play(level)
        for move in parse_moves(recorded):
            play.press(move)
        return (
            play.moves if play.won and not game.play(level).first_refusal(parse_moves(play.moves)) else None
        )
    except InputError:
        return None


def _solution(game: Game, level: int, recorded: str | None, limits: Limits) -> Shipped:
    moves = None if recorded is None else _winning_part(game, level, recorded)
    if moves is not None:
        brief = replace(limits, time_limit=min(PROOF_SECONDS, limits.time_limit or PROOF_SECONDS))
        result = solve(game, level, limits=brief, strategy="bfs", without_keys="ZS")
        is_plain = {"Z", "S"}.isdisjoint(parse_moves(moves))
        return Shipped(moves, is_plain and not result.note and count_moves(moves) <= result.at_least)
    result = solve(game, level, limits=limits)
    if result.moves is not None:
        remark = None if recorded is None else "its record does not win, so the search's solution is shipped"
        return Shipped(result.moves, result.shortest and not result.note, remark)
    why = "it is unsolvable" if result.verdict == "unsolvable" else result.reason
    return Shipped(None, remark=f"no known solution ({why})")


def find_solutions(game: Game, records: Solutions, limits: Limits) -> Iterator[Shipped]:
    """For each level: its record if that wins, as the author meant it, or else what a search finds."""
    by_level, _ = match(records, game.definition)
    for level in range(1, len(game.levels) + 1):
        recorded = by_level[level].moves if level in by_level else saved_solution(game, level)
        yield _solution(game, level, recorded, limits)


def exported(game: Game, solutions: Mapping[int, Shipped] | None, *, zipped: bool) -> bytes:
    """The page, or an archive with it as `index.html`. Without `solutions` it has no hints."""
    known = {
        level: (moves, is_shortest)
        for level, (moves, is_shortest, _) in (solutions or {}).items()
        if moves is not None
    }
    page = standalone(game, solutions=None if solutions is None else known).encode(errors="replace")
    if not zipped:
        return page
    archive, entry = io.BytesIO(), zipfile.ZipInfo("index.html")
    entry.external_attr = 0o644 << 16
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr(entry, page, zipfile.ZIP_DEFLATED)
    return archive.getvalue()
