"""A level without the floor, the pieces and the inner walls that it does not need."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

from puzzlewright.design.conventions import Conventions
from puzzlewright.design.deadline import Deadline
from puzzlewright.design.mechanics import find_mechanics
from puzzlewright.design.needs import check_needs, describe_need, essential_many, known_needs
from puzzlewright.design.rating import assess
from puzzlewright.design.reduction import Reduction, grade_floor, is_by_chance
from puzzlewright.design.roles import CellRoles, Piece, Point, indexes
from puzzlewright.engine import Board, Game
from puzzlewright.engine.legend import Legend
from puzzlewright.engine.replay import replay
from puzzlewright.errors import InputError
from puzzlewright.search import Limits, Result, Verdict, checked_limits, solve
from puzzlewright.search.verdicts import has_gestures

_GROWTH, _FEWEST_STATES = 20, 200_000
"""How many states a trial may take: so many times the level's own, and at least so many."""


class UnprovedError(InputError):
    """A level cannot be tightened or varied, since its length or its needs are not known."""


@dataclass(frozen=True)
class Spare:
    """What a level can do without, all at once."""

    floor: frozenset[Point] = frozenset()
    """The cells that were filled."""
    walls: frozenset[Point] = frozenset()
    pieces: tuple[Piece, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.floor or self.walls or self.pieces)

    def as_json(self) -> dict[str, object]:
        return {
            "floor": sorted(self.floor),
            "walls": sorted(self.walls),
            "pieces": [*map(asdict, self.pieces)],
        }


@dataclass(frozen=True)
class Tightened:
    board: Board
    moves: str
    """A shortest solution, as long as that of the level before."""
    needs: tuple[str, ...]
    spare: Spare
    complete: bool
    """If not, a limit left some parts untried, and those are still there."""
    objection: str | None = None
    """Why the official engine would not count `moves` as a win. The given level had that fault too."""

    @property
    def rows(self) -> tuple[str, ...]:
        return legend_rows(self.board)


def legend_rows(board: Board) -> tuple[str, ...]:
    """Raises InputError if a cell has no glyph."""
    legend = Legend(board.definition)
    rows = tuple(legend.format(board).split("\n"))
    # Where one glyph names the level's background, authors write it once, in the corner.
    bare = [legend.glyphs.get(cell & ~legend.background_layer) or legend.glyph(cell) for cell in board.cells]
    text = rows[0][0] + "".join(filter(None, bare[1:]))
    plain = tuple(text[y :: board.height] for y in range(board.height))
    return plain if plain == rows or legend.parse(plain) == board else rows


def tighten(
    game: Game,
    start: int | Board = 1,
    limits: Limits | None = None,
    *,
    locked: Iterable[Point] = (),
    needs: Iterable[str | int] | None = None,
    seed: str = "1",
    progress: Callable[[str, float], None] | None = None,
) -> Tightened:
    """The result is proved to have the same shortest length, essential mechanics and `needs` as before.

    Its difficulty stays in the same grade or rises. By default the needs are every label and the action key.
    The time limit is for the whole job. Raises
    UnprovedError if the level has no solution, or if its length or its needs cannot be proved in time,
    or for every seed.
    """
    deadline, board = Deadline(checked_limits(game, limits)), game.board(start)
    fixed, needs = indexes(board, locked), known_needs(game, needs)
    if has_gestures(game):
        raise UnprovedError("a player can drag, which no search tries, so there is no proved length to keep")
    tell = progress or (lambda activity, done: None)
    tell("solving", 0.0)
    result = solve(game, board, limits=deadline.limits(), seed=seed)
    if result.verdict == Verdict.UNSOLVABLE:
        raise UnprovedError("the level has no solution, so there is no length to keep")
    if result.moves is None or not result.shortest:
        reason = deadline.reason(result)
        raise UnprovedError(f"no solution was proved shortest ({reason}), so there is no length to keep")
    checks = check_needs(game, board, needs, deadline.limits(), moves=result.moves, seed=seed)
    if unproved := [describe_need(check.need) for check in checks if check.needed is None]:
        raise UnprovedError(f"whether the level needs {unproved[0]} was not proved within the limits")
    if is_by_chance(game, result):
        raise UnprovedError("chance bears on the win, and what one seed can spare another may need")
    solution = replay(game, board, result.moves, seed)
    roles = CellRoles(game, board, solution)
    least = grade_floor(assess(game, board, result.moves, seed).difficulty)
    labels = game.definition.labels
    mechanics = {
        name: lines for name, lines in find_mechanics(game).items() if name in needs or name not in labels
    }
    state_limit = (limits and limits.state_limit) or max(_FEWEST_STATES, _GROWTH * result.expanded)

    def essentials(changed: Board, moves: str) -> dict[str, bool | None]:
        within = replace(deadline.limits(), state_limit=state_limit)
        return essential_many(game, [changed], [moves], within, seed=seed, mechanics=mechanics)[0]

    essential = essentials(board, result.moves)
    mechanics = {name: lines for name, lines in mechanics.items() if essential[name]}

    def accepts(changed: Board, found: Result) -> bool | None:
        moves, within = found.moves or "", replace(deadline.limits(), state_limit=state_limit)
        if is_by_chance(game, found) or (found.official and not result.official):
            return False
        if assess(game, changed, moves, seed).difficulty < least:
            return False
        now = [check.needed for check in check_needs(game, changed, needs, within, moves=moves, seed=seed)]
        now += essentials(changed, moves).values()
        return (
            None if None in now else now == [*(check.needed for check in checks), *(True for _ in mechanics)]
        )

    search: dict[str, Any] = {"without_keys": "ZS", "state_limit": state_limit}
    fixed |= roles.outside(board, roles.visited)
    reduction = Reduction(
        game, Conventions(game, roles, board), board, result, accepts, fixed, deadline, seed, search
    )
    tell("filling floor", 0.1)
    reduction.fill_unused_floor()
    steps = {
        "removing pieces": reduction.remove_pieces,
        "filling floor": reduction.fill_floor,
        "removing walls": reduction.remove_inner_walls,
    }
    for _ in reduction.rounds():
        for activity, step in steps.items():
            tell(activity, 0.5)
            step()
    moves = reduction.result.moves or ""
    return Tightened(
        reduction.board,
        moves,
        tuple(check.need for check in checks if check.needed),
        _difference(roles, board, reduction.board),
        reduction.is_complete,
        reduction.result.official,
    )


def _difference(roles: CellRoles, before: Board, after: Board) -> Spare:
    floor, walls, pieces = set(), set(), []
    for index, (old, new) in enumerate(zip(before.cells, after.cells, strict=True)):
        point = divmod(index, before.height)
        if roles.is_wall(new) and not roles.is_wall(old):
            floor.add(point)
        elif roles.is_wall(old) and not roles.is_wall(new):
            walls.add(point)
        pieces += [Piece(roles.name(piece), (point,)) for piece in roles.pieces(old) if piece & ~new]
    return Spare(frozenset(floor), frozenset(walls), tuple(pieces))
