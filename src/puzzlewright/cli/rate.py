"""`puzzlewright rate`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import click

from puzzlewright.cli.loading import load_games
from puzzlewright.cli.options import level_option, limit_options, seed_option
from puzzlewright.cli.signals import exit_if_stopped, stop_on_signals
from puzzlewright.cli.terminal import counted, json_option, plain, print_json_row, progress_bar, results
from puzzlewright.errors import InputError

if TYPE_CHECKING:
    from puzzlewright.batch import Source
    from puzzlewright.design.rating import Rating
    from puzzlewright.search import Limits

_BITS_A_MARK, _MOST_MARKS = 5, 20


@click.command("rate")
@click.argument("source", metavar="GAME...", nargs=-1, required=True)
@level_option
@partial(limit_options, seconds=10)
@seed_option
@json_option
def command(
    source: tuple[str, ...],
    levels: tuple[int, ...],
    time_limit: float,
    memory_limit: int | None,
    threads: int | None,
    seed: str,
    as_json: bool,
) -> None:
    """Say how hard each level is, and which mechanics it teaches.

    GAME may be a folder. Exits with 1 if a level could not be rated, since no solution was found.
    """
    from puzzlewright.search import Limits

    sources, is_collection = load_games(source, levels)
    is_rated: list[bool] = []
    has_error = False
    with stop_on_signals() as stop:
        limits = Limits(time_limit, memory_limit, threads, stop)
        # A source keeps its compiled game, and a copy lets go of it again.
        for each in map(replace, sources) if is_collection else sources:
            if is_collection and not as_json:
                results().print(plain(each.name), style="bold underline")
            taught: set[str] = set()
            for level, rating in _ratings(each, levels, limits, seed):
                exit_if_stopped(stop)
                fields: dict[str, object]
                if isinstance(rating, InputError):
                    has_error, fields = True, {"reason": "unusable", "error": str(rating)}
                    words = "\n".join(f"  error: {plain(line)}" for line in str(rating).split("\n"))
                else:
                    is_rated.append(rating.difficulty is not None)
                    fields, words = _fields(rating), _words(level or 0, rating, taught)
                    taught.update(rating.essential)
                if as_json:
                    print_json_row({"game": each.name, "level": level} | fields)
                else:
                    results().print(words)
            if taught and not as_json and not is_collection:
                _show_mechanics(each, taught)
    raise SystemExit(2 if not is_rated else int(has_error or not all(is_rated)))


def _ratings(
    source: Source, levels: Sequence[int], limits: Limits, seed: str
) -> Iterator[tuple[int | None, Rating | InputError]]:
    """An error costs one level, or one game."""
    from puzzlewright.design.rating import rate

    try:
        game = source.game
        game.board(1)
    except InputError as error:
        yield None, error
        return
    chosen = levels or range(1, len(game.levels) + 1)
    for done, level in enumerate(chosen):
        try:
            with progress_bar(f"level {level}", done, len(chosen)):
                rating = rate(game, level, limits, seed=seed)
        except InputError as error:
            yield level, error
        else:
            yield level, rating


def _fields(rating: Rating) -> dict[str, object]:
    always = ("verdict", "moves", "shortest", "actions", "difficulty", "essential", "order")
    remarks = ("undecided", "reason", "seed", "every_seed", "official")
    return (
        {name: getattr(rating, name) for name in always}
        | {"key_moves": [key._asdict() for key in rating.key_moves]}
        | {name: value for name in remarks if (value := getattr(rating, name))}
    )


def _words(level: int, rating: Rating, taught: set[str]) -> str:
    from puzzlewright.authoring.findings import key_move_words, seed_words
    from puzzlewright.engine import count_moves

    seeds = plain(seed_words(rating.seed, rating.every_seed))
    if rating.moves is None or rating.difficulty is None:
        why = f"no solution found ({rating.reason})" if rating.verdict == "unknown" else "proved unsolvable"
        return f"level {level:<3} {'-':>6}  {'; '.join(filter(None, [why, seeds]))}"
    bar = "#" * min(_MOST_MARKS, round(rating.difficulty / _BITS_A_MARK))
    length = counted(count_moves(rating.moves), "move") + (
        "" if rating.shortest else " (not proved shortest)"
    )
    names = [name if name in taught else f"{name} (new)" for name in rating.essential]
    notes = {
        "essential: ": ", ".join(names),
        "may be essential: ": ", ".join(rating.undecided),
        "key: ": "; ".join(map(key_move_words, rating.key_moves)),
        "": "; ".join(filter(None, [seeds, rating.official])),
    }
    lines = [f"level {level:<3} {rating.difficulty:6.1f}  {bar:{_MOST_MARKS}}  {length}, "]
    lines[0] += counted(rating.actions or 0, "action")
    return "\n".join([*lines, *(f"    {heading}{plain(note)}" for heading, note in notes.items() if note)])


def _show_mechanics(source: Source, taught: set[str]) -> None:
    """The lines behind the names that we chose."""
    from puzzlewright.authoring.findings import line_ranges
    from puzzlewright.design.mechanics import find_mechanics

    for name, lines in find_mechanics(source.game).items():
        if name in taught and not source.game.definition.labels:
            results().print(f"{plain(name)}: {line_ranges(lines)}")
