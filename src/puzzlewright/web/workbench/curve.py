"""The game's curve of difficulty, and the places in it where a level is missing."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from puzzlewright.authoring import curve_svg
from puzzlewright.design.mechanics import find_mechanics
from puzzlewright.design.rating import Rating
from puzzlewright.engine import Game
from puzzlewright.web.channel import Fields

EASY = 12
"""The difficulty of a level that teaches. It is also the least rise that counts as a jump."""
JUMP = 0.6
"""As a share of the hardest level so far."""


class Gap(NamedTuple):
    """What is amiss, and the level that would mend it."""

    text: str
    after: int
    difficulty: tuple[int, int]
    mechanics: tuple[str, ...]


def curve_view(game: Game, ratings: Mapping[int, Rating | None], width: int) -> Fields:
    mechanics = list(find_mechanics(game))
    return {
        "picture": curve_svg(ratings, mechanics, width=width),
        "mechanics": mechanics,
        "unrated": [level for level, rating in ratings.items() if not rating],
        "gaps": [gap._asdict() for gap in find_gaps(ratings, mechanics)],
    }


def find_gaps(ratings: Mapping[int, Rating | None], mechanics: Iterable[str]) -> Iterator[Gap]:
    """Among the levels that are rated."""
    taught, hardest = set[str](), 0.0
    rated = {level: rating for level, rating in ratings.items() if rating}
    for level, rating in rated.items():
        difficulty, new = rating.difficulty or 0, [name for name in rating.essential if name not in taught]
        rise = difficulty - hardest
        if len(new) > 1:
            text = f"Level {level} brings in {', '.join(new[:-1])} and {new[-1]} at once."
            yield Gap(text, level - 1, (0, EASY), (new[0],))
        if rise > max(EASY, JUMP * hardest):
            text = f"Difficulty jumps from {hardest:.0f} to {difficulty:.0f} at level {level}."
            middle = round(hardest + rise / 4), round(difficulty - rise / 4)
            yield Gap(text, level - 1, middle, tuple(name for name in rating.essential if name in taught))
        taught, hardest = taught.union(new), max(hardest, difficulty)
    undecided = {name for rating in rated.values() for name in rating.undecided}
    for name in mechanics if rated else ():
        if name not in taught | undecided:
            levels = "level" if len(rated) == len(ratings) else "rated level"
            yield Gap(
                f"No {levels} depends on {name}.", len(ratings), (0, max(EASY, round(hardest))), (name,)
            )
