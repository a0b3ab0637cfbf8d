"""The game's curve of difficulty, and the places in it where a level is missing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from puzzlewright.analysis.facts import cells_of
from puzzlewright.authoring import curve_svg
from puzzlewright.design.mechanics import find_mechanics
from puzzlewright.design.rating import Rating
from puzzlewright.engine import Game
from puzzlewright.language.rules import Variant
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
    mechanics, definition = find_mechanics(game), game.definition
    groups = definition.rules.groups + definition.late_rules.groups
    active = {variant.line for group in groups for variant in group.variants if not _only_forbids(variant)}
    enabling = [name for name, lines in mechanics.items() if lines & active]
    return {
        "picture": curve_svg(ratings, mechanics, width=width),
        "mechanics": list(mechanics),
        "taught_by": {
            name: level
            for level, rating in reversed([*ratings.items()])
            if rating
            for name in rating.essential
        },
        "unrated": [level for level, rating in ratings.items() if not rating],
        "gaps": [gap._asdict() for gap in find_gaps(ratings, enabling)],
    }


def _only_forbids(variant: Variant) -> bool:
    """Deleting such a rule leaves a level easier, so it is no gap if no level depends on it."""
    if {"cancel", "restart"}.intersection(variant.commands):
        return True
    writes = [(cell.pattern.present, cell.write) for cell in cells_of(variant) if cell.write]
    return "win" not in variant.commands and not any(
        write.move
        or write.random_objects
        or write.random_directions
        or write.place & ~present
        or (write.clear & (present if write.place else -1) & ~write.place)
        for present, write in writes
    )


def find_gaps(ratings: Mapping[int, Rating | None], mechanics: Iterable[str]) -> Iterator[Gap]:
    """Among the levels that are rated."""
    taught, hardest = set[str](), 0.0
    rated = {level: rating for level, rating in ratings.items() if rating}
    # Of two mechanics, the one that more levels depend on is the one to teach first.
    uses = Counter(name for rating in rated.values() for name in rating.essential)
    for level, rating in rated.items():
        difficulty, new = rating.difficulty or 0, [name for name in rating.essential if name not in taught]
        rise = difficulty - hardest
        if len(new) > 1:
            text = f"Level {level} brings in {', '.join(new[:-1])} and {new[-1]} at once."
            yield Gap(text, level - 1, (0, EASY), (max(new, key=uses.__getitem__),))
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
