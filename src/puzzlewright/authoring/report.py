"""The level report as one HTML page that needs no script, no server and no other file."""

import base64
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib import resources

import jinja2

from puzzlewright import media
from puzzlewright.authoring import findings, parts
from puzzlewright.authoring.analysis import Analysis
from puzzlewright.authoring.curve import curve_svg
from puzzlewright.design.mechanics import find_mechanics
from puzzlewright.design.rating import KeyMove
from puzzlewright.engine import Game, count_moves
from puzzlewright.engine.replay import replay
from puzzlewright.errors import LimitError
from puzzlewright.media.pictures import fitting_scale

PICTURE_SIDE = 300


@dataclass(frozen=True)
class Bar:
    label: int | None
    height: float | None
    """From 0 to 1, or None where the figure is not known."""
    caption: str
    is_partial: bool = False
    is_marked: bool = False


@dataclass(frozen=True)
class Chart:
    title: str
    top: str
    """The value at the full height."""
    bars: Sequence[Bar]


def html_report(game: Game, analyses: Sequence[Analysis]) -> str:
    """An analysis of a board, which has no number, goes by its place in the list."""
    analyses = [
        replace(analysis, level=analysis.level or place) for place, analysis in enumerate(analyses, 1)
    ]
    template = resources.files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(template).render(
        game=game,
        author=game.definition.prelude.author,
        course=curve_svg(
            {each.level or 0: each for each in analyses}, find_mechanics(game), width=1000, links=True
        ),
        curves=_difficulty_curves(analyses),
        levels=[_level(game, analysis) for analysis in analyses],
        rules=[
            (rule, [analysis.level for analysis in analyses if rule in analysis.rules_used])
            for rule in parts.rules(game.definition)
        ],
        percentage=findings.percentage,
        count_moves=count_moves,
        key_move_words=findings.key_move_words,
    )


def _level(game: Game, analysis: Analysis) -> dict[str, object]:
    board = replay(game, analysis.board, "", analysis.seed).boards[0]
    view = media.whole(board)
    scale = fitting_scale(board.definition, view, PICTURE_SIDE)
    return {
        "analysis": analysis,
        "board": board,
        "picture": _embedded("png", lambda: media.png(board, view=view, scale=scale)),
        "animation": analysis.moves and _embedded("gif", lambda: _animation(game, analysis)),
        "spare_cells": findings.spare_cells(analysis.spare) if analysis.spare else {},
        "key_moves": _key_moves(game, analysis, scale),
        "figures": findings.figures(analysis),
        "parts": findings.parts(analysis),
        "depths": _depths(analysis),
    }


def _key_moves(game: Game, analysis: Analysis, scale: int) -> list[tuple[KeyMove, str | None]]:
    """Each with a picture of the board before it."""
    boards = replay(game, analysis.board, analysis.moves or "", analysis.seed).boards
    draw = partial(media.png, view=media.whole(analysis.board), scale=scale)
    return [(key, _embedded("png", partial(draw, boards[key.index]))) for key in analysis.key_moves]


def _animation(game: Game, analysis: Analysis) -> bytes:
    frames = media.film(game.play(analysis.board, analysis.seed), analysis.moves or "")
    return media.gif(frames, scale=fitting_scale(frames[0].board.definition, frames[0].view, PICTURE_SIDE))


def _embedded(kind: str, draw: Callable[[], bytes]) -> str | None:
    """A data URL, or None for a picture that is too large to draw: the figures are still worth having."""
    try:
        return f"data:image/{kind};base64,{base64.b64encode(draw()).decode()}"
    except LimitError:
        return None


def _depths(analysis: Analysis) -> Chart:
    counts = analysis.states_per_depth
    most = max(counts, default=0) or 1
    bars = [
        Bar(
            depth,
            count / most,
            f"{count:,} first reached in {depth} moves",
            is_partial=not analysis.complete and depth == len(counts) - 1,
            is_marked=depth == analysis.shortest,
        )
        for depth, count in enumerate(counts)
    ]
    return Chart("States per depth", f"{most:,}", bars)


def _difficulty_curves(analyses: Sequence[Analysis]) -> list[Chart]:
    longest = max((analysis.length or 0 for analysis in analyses), default=0) or 1
    digits = max((len(str(analysis.states)) for analysis in analyses), default=1)
    lengths, states, dead_ends = [], [], []
    for analysis in analyses:
        words = dict(findings.figures(analysis))
        length = None if analysis.length is None else analysis.length / longest
        size = math.log10(max(1, analysis.states)) / digits
        lengths.append(Bar(analysis.level, length, words["Shortest"], analysis.shortest is None))
        states.append(Bar(analysis.level, size, words["States"], not analysis.complete))
        dead_ends.append(
            Bar(analysis.level, analysis.dead_share, words.get("Dead ends", "none"), not analysis.complete)
        )
    return [
        Chart("Shortest solution, in moves", str(longest), lengths),
        Chart("Reachable states, on a log scale", f"{10**digits:,}", states),
        Chart("Share of dead ends", "100%", dead_ends),
    ]
