"""Levels from a game's rules: a course, or as many as are wanted."""

import math
import statistics
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from random import Random
from typing import Any

from puzzlewright.design.archive import Archive
from puzzlewright.design.climbs import Climbs
from puzzlewright.design.deadline import Deadline
from puzzlewright.design.evolution import Evolution
from puzzlewright.design.judging import Criteria, Judge
from puzzlewright.design.layouts import Layouts, Size, learn
from puzzlewright.design.mechanics import find_mechanics, select_mechanics
from puzzlewright.design.population import Candidate
from puzzlewright.design.roles import edited, sampled
from puzzlewright.design.tightening import UnprovedError, legend_rows
from puzzlewright.engine import Board, Game, count_moves
from puzzlewright.errors import InputError
from puzzlewright.search import Limits, checked_limits, prepare, solve
from puzzlewright.search.verdicts import has_gestures

_SEARCH: dict[str, Any] = {"strategy": "bfs", "without_keys": "ZS"}
_LARGEST_SIDE = 64
_AUTHORS_SHARE, _AUTHORS_LEVELS, _AUTHORS_STATES = 0.1, 24, 200_000
"""The time for solving the author's own levels, how many of them, and the states for each."""
_FEW_PIECES, _MANY_PIECES = 8, 60
_CEILING = 100.0
"""The difficulty past which a level is no better, unless the author's are half as hard: it is only longer."""
_PIECE_COST = 0.3
"""In difficulty. Without it the hardest levels gather pieces that add little."""


class NoLevelError(UnprovedError):
    """The rules allow no level that fits."""


@dataclass(frozen=True)
class GeneratedLevel:
    board: Board
    moves: str
    """It has been replayed to a win."""
    shortest: bool
    actions: int
    difficulty: float
    essential: Mapping[str, tuple[int, ...]]
    """The mechanics without which it is proved to have no solution, with their lines."""
    seeds: tuple[str, ...] | None = None
    """Where chance bears on the win, those with which it is proved to have one. The rest is for the first."""

    @property
    def length(self) -> int:
        return count_moves(self.moves)

    @property
    def rows(self) -> tuple[str, ...]:
        return legend_rows(self.board)

    def as_json(self) -> dict[str, object]:
        names = (
            "rows",
            "moves",
            "shortest",
            "actions",
            "difficulty",
            "essential",
            *(["seeds"] if self.seeds else []),
        )
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True)
class GenerateProgress:
    seconds: float
    judged: int
    """The boards that have been searched."""
    best: tuple[GeneratedLevel, ...]
    """What would be returned now."""
    mechanics: tuple[str, ...]
    missing: tuple[str, ...]
    """Those that are essential to no level found so far."""
    impossible: tuple[str, ...]
    """Those of them whose rules cannot fire on any board that the legend can draw."""


def generate(
    game: Game,
    limits: Limits | None = None,
    *,
    count: int | None = None,
    mechanics: Iterable[str | int] = (),
    without: Iterable[str | int] = (),
    size: Size | None = None,
    difficulty: tuple[float, float] | None = None,
    seed: str = "1",
    progress: Callable[[GenerateProgress], None] | None = None,
) -> list[GeneratedLevel]:
    """A course of up to `count` levels, in the order of play, each proved shortest and with nothing to spare.

    Each of `mechanics` is essential to every level, and none of `without` to any.
    `size` is (width, height), and `difficulty` is (lowest,
    highest). The time limit is for the whole run; `limits.stop` and Ctrl-C end it early, with the best so
    far. Raises `NoLevelError` if the rules alone show that there is no such level.
    """
    if count is not None and not (isinstance(count, Integral) and count >= 1):
        raise InputError(f"`count` must be a whole number above 0, not {count!r}.")
    job = _Job(game, limits, mechanics, size, difficulty, seed, without=without)
    archive = Archive(job.judge, job.layouts, job.difficulties, job.rng, count, job.share_spent)
    search = Evolution(job.judge, archive, job.limits, job.deadline, job.rng)
    try:
        archive.authors = job.authors_levels(search)
    except KeyboardInterrupt:
        job.deadline.set()

    def tell() -> None:
        if progress:
            best, found = tuple(map(job.public, archive.course)), archive.essential
            missing = tuple(name for name in job.mechanics if name not in found)
            progress(
                GenerateProgress(
                    job.deadline.seconds, search.judged, best, (*job.mechanics,), missing, job.impossible
                )
            )

    search.run(tell)
    return [*map(job.public, archive.course)]


def sample_levels(
    game: Game,
    limits: Limits | None = None,
    *,
    mechanics: Iterable[str | int] = (),
    size: Size | None = None,
    difficulty: tuple[float, float] | None = None,
    seed: str = "1",
    stream: str = "",
) -> Iterator[GeneratedLevel]:
    """Levels, no two alike, as they are found, until a limit. Each `stream` of one seed has others.

    The arguments are those of `generate`. With no `difficulty`, each level is made as hard as the median of
    the game's own, or as hard as it will get.
    """
    job = _Job(game, limits, mechanics, size, difficulty, seed, stream)
    climbs = Climbs(job.judge, job.layouts, job.difficulties, job.rng)
    search = Evolution(job.judge, climbs, job.limits, job.deadline, job.rng)

    def levels() -> Iterator[GeneratedLevel]:
        climbs.authors, given = job.authors_levels(search), set[int]()
        if difficulty:
            climbs.aim = difficulty[0]
        elif len(climbs.authors) >= 3:
            climbs.aim = statistics.median(level.difficulty for level in climbs.authors)
            job.judge.criteria = replace(job.judge.criteria, least_difficulty=climbs.aim)
        for _ in search.steps():
            while climbs.finished:
                level = job.public(climbs.finished.popleft())
                if (key := hash(level_key(level.rows))) in given:
                    # The easy levels are few, and these are used up.
                    climbs.aim = min(climbs.aim + 1, (climbs.aim + job.difficulties[1]) / 2)
                else:
                    given.add(key)
                    yield level

    return levels()


def sample_rows(
    wishes: Mapping[str, Any], game: Game, limits: Limits, stream: str
) -> Iterator[dict[str, object]]:
    """`sample_levels`, in the form that the workers of a cluster call."""
    return (level.as_json() for level in sample_levels(game, limits, stream=stream, **wishes))


def level_key(rows: Sequence[str]) -> str:
    """The same for a level, its mirror images and its turns."""
    forms = [[*rows], ["".join(column) for column in zip(*rows, strict=True)]]
    return min(
        "\n".join(row[::dx] for row in form[::dy]) for form in forms for dx in (1, -1) for dy in (1, -1)
    )


class _Job:
    """The checked arguments, and what is learnt from the game."""

    def __init__(
        self,
        game: Game,
        limits: Limits | None,
        mechanics: Iterable[str | int],
        size: Size | None,
        difficulty: tuple[float, float] | None,
        seed: str,
        stream: str = "",
        without: Iterable[str | int] = (),
    ) -> None:
        self._game, self.limits, seed = game, checked_limits(game, limits), str(seed)
        if size is not None and not (
            _is_pair(size, Integral) and 1 <= min(size) <= max(size) <= _LARGEST_SIDE
        ):
            raise InputError(f"`size` must be a width and a height of 1 to {_LARGEST_SIDE}, not {size!r}.")
        if difficulty is not None and not (_is_pair(difficulty, Real) and difficulty[0] <= difficulty[1]):
            raise InputError(f"`difficulty` must be the lowest and the highest, not {difficulty!r}.")
        size, wanted = size and (size[0], size[1]), select_mechanics(game, mechanics)
        unwanted = select_mechanics(game, without)
        self.mechanics = find_mechanics(game) | wanted | unwanted
        self.difficulties = low, high = difficulty or (0.0, math.inf)
        self.impossible = self._check_rules([*wanted])
        prepare()
        self.deadline, self.rng = Deadline(self.limits), Random(f"{seed}/{stream}")
        conventions = learn(
            game, seed, replace(self.deadline.limits(_AUTHORS_SHARE / 3), state_limit=_AUTHORS_STATES // 10)
        )
        self.layouts = Layouts(game, conventions, self.mechanics, size, self.rng)

        self._ceiling = _CEILING

        def score(found: Candidate) -> float:
            felt = found.difficulty * (found.variety if high == math.inf else 1)
            return min(felt, 2 * min(high, max(self._ceiling, 2 * low)) - felt) - piece_cost * found.pieces

        pieces = sorted(tally.total() for tally in conventions.tallies) or [0]
        most = max(
            _FEW_PIECES + 2 * min(4, len(self.mechanics)), min(_MANY_PIECES, pieces[3 * len(pieces) // 4])
        )
        piece_cost = _PIECE_COST * min(1, _FEW_PIECES / max(1, pieces[len(pieces) // 2]))
        criteria = Criteria(
            score,
            _SEARCH,
            seed,
            mechanics=self.mechanics,
            essential=frozenset(wanted),
            inessential=frozenset(unwanted),
            most_pieces=most,
            size=size,
            least_difficulty=low,
        )
        self.judge = Judge(game, conventions, criteria)

    def share_spent(self) -> float:
        return self.deadline.seconds / min(self.limits.time_limit or 600, 600)

    def authors_levels(self, search: Evolution) -> list[Candidate]:
        """Those that are solved at once, without what only tells their story."""
        conventions, found = self.judge.conventions, list[Candidate | None]()
        roles, seconds = conventions.roles, _AUTHORS_SHARE * min(self.limits.time_limit or 60, 60)
        for level in sorted(sampled(conventions.levels, _AUTHORS_LEVELS), key=lambda level: len(level.cells)):
            if (left := seconds - self.deadline.seconds) <= 0 or self.deadline.is_set():
                break
            story = (index for index, piece in roles.placed(level) if piece & roles.cast & ~roles.player)
            board = edited(
                level, {index: roles.floor for index in story if not level.cells[index] & roles.player}
            )
            options: dict[str, Any] = {
                **_SEARCH,
                "limits": self.deadline.limits(),
                "time_limit": left / 3,
                "state_limit": _AUTHORS_STATES,
            }
            result = solve(self._game, board, seed=self.judge.criteria.seed, **options)
            found += [search.adopt(board, result)] if (result.length or 0) > 1 else []
        levels = [*filter(None, found)]
        self._ceiling = max([_CEILING, *(2 * level.difficulty for level in levels)])
        return levels

    def public(self, found: Candidate) -> GeneratedLevel:
        essential = {
            name: tuple(sorted(lines)) for name, lines in self.mechanics.items() if name in found.essential
        }
        figures = found.result.shortest, found.assessment.actions, found.difficulty
        return GeneratedLevel(found.board, found.moves, *figures, essential, found.seeds)

    def _check_rules(self, wanted: list[str]) -> tuple[str, ...]:
        """Returns the mechanics that can never fire."""
        game, definition = self._game, self._game.definition
        if has_gestures(game):
            raise NoLevelError("a player can drag, which no search tries, so no level can be proved shortest")
        cells = [*definition.glyphs.values(), definition.background]
        program = game.program(Board.from_cells(definition, len(cells), 1, cells))
        if not definition.win_conditions and "win" not in program.commands:
            raise NoLevelError(
                "the rules allow no level: there is no win condition, and no rule can say `win`"
            )
        live = {variant.line for variant in program.variants}
        impossible = tuple(name for name, lines in self.mechanics.items() if not lines & live)
        for name in filter(impossible.__contains__, wanted):
            raise NoLevelError(
                f"the rules allow no level for {name}: it cannot fire on what the legend can draw"
            )
        return impossible


def _is_pair(value: object, kind: type) -> bool:
    return (
        isinstance(value, tuple | list) and len(value) == 2 and all(isinstance(part, kind) for part in value)
    )
