"""A level's figures: its states, its dead ends, what it needs and what it can spare."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace

from puzzlewright.authoring import parts
from puzzlewright.authoring.removals import Baseline, Removal, try_removals
from puzzlewright.design import NeedCheck, Spare, UnprovedError, check_needs, tighten
from puzzlewright.design.mechanics import discover_mechanics
from puzzlewright.design.needs import check_essential
from puzzlewright.design.rating import KeyMove, assess
from puzzlewright.engine import Board, Game, count_moves
from puzzlewright.engine.legend import Legend
from puzzlewright.engine.official import Objection, official_objection
from puzzlewright.engine.replay import replay
from puzzlewright.resources import default_memory_limit
from puzzlewright.search import Exploration, Limits, checked_limits, explore, solve

DEFAULT_MEGABYTES = 1600
"""Keeps a report within 2 GB. Many a level has more states than any memory holds, and would fill it all."""

MOST_STATES_TO_TIGHTEN = 100_000
"""Tightening proves a level dozens of times over, which for a larger one takes longer than all the rest."""


@dataclass(frozen=True, kw_only=True)
class Analysis(Exploration):
    """If the exploration found no solution, `moves` and `shortest` come from a search after it."""

    level: int | None
    """None for a board."""
    board: Board
    seed: str
    uses_chance: bool = False
    """Every figure is then for that seed alone."""
    is_unsolvable: bool = False
    """Proved, for undo and restart too, which the exploration does not press."""
    rules_used: tuple[parts.Rule, ...] = ()
    """Those that fire along `moves`."""
    need_checks: tuple[NeedCheck, ...] = ()
    """For each label and the action key. Like the rest, only if the level has a solution."""
    removals: tuple[Removal, ...] = ()
    """One for each piece and each rule."""
    spare: Spare | None = None
    """What `tighten` takes away, if that could be worked out."""
    mechanic_checks: tuple[NeedCheck, ...] = ()
    """Whether each mechanic is essential."""
    difficulty: float | None = None
    actions: int | None = None
    key_moves: tuple[KeyMove, ...] = ()
    objection: Objection | None = None
    """Why `moves` would not win on the official engine."""

    @property
    def exploration(self) -> Exploration:
        return Exploration(**{field.name: getattr(self, field.name) for field in fields(Exploration)})

    @property
    def essential(self) -> dict[str, tuple[int, ...]]:
        """Each mechanic that is proved essential, with its lines."""
        mechanics = self.board.definition.labels or discover_mechanics(self.board.definition)
        return {
            check.need: tuple(sorted(mechanics[check.need])) for check in self.mechanic_checks if check.needed
        }

    @property
    def rows(self) -> tuple[str, ...]:
        return Legend(self.board.definition).rows(self.board)

    @property
    def needs(self) -> tuple[str, ...]:
        return tuple(check.need for check in self.need_checks if check.needed)

    @property
    def bypasses(self) -> dict[str, str]:
        """A solution without each need that the level is proved not to have."""
        return {check.need: check.moves for check in self.need_checks if check.moves is not None}

    @property
    def length(self) -> int | None:
        return None if self.moves is None else count_moves(self.moves)

    @property
    def proof_states(self) -> int:
        """Those seen that are nearer to the start than a win is."""
        return sum(self.states_per_depth[: self.length])

    @property
    def dead_share(self) -> float | None:
        return self.dead_states / self.states if self.dead_states is not None and self.states else None


def analysis_row(analysis: Analysis) -> dict[str, object]:
    """As `analyze --json` prints it."""
    spare, objection = analysis.spare, analysis.objection
    return {
        "level": analysis.level,
        "essential": analysis.essential,
        "difficulty": analysis.difficulty,
        "actions": analysis.actions,
        "key_moves": [key._asdict() for key in analysis.key_moves],
        **vars(analysis.exploration),
        "seed": analysis.seed,
        "uses_chance": analysis.uses_chance,
        "rows": analysis.rows,
        "rules_used": [rule.line for rule in analysis.rules_used],
        "needs": analysis.needs,
        "bypasses": analysis.bypasses,
        "removals": [
            asdict(removal.part) | {"effect": removal.effect, "moves": removal.moves}
            for removal in analysis.removals
        ],
        "spare": None if spare is None else spare.as_json(),
        **({"official": objection.message, "official_line": objection.line} if objection else {}),
    }


def analyze(
    game: Game,
    level: int | Board = 1,
    limits: Limits | None = None,
    *,
    seed: str = "1",
    removals: bool = True,
    progress: Callable[[str, float], None] = lambda activity, done: None,
) -> Analysis:
    """Measure a level. `progress` is told what is going on, and the share of the work that is done.

    The time limit holds for each stage: the exploration, a search for any solution if that found none, the
    essential mechanics, the needs, all the removals together, and the tightening.
    """
    limits, board = checked_limits(game, limits), game.board(level)
    if limits.memory_limit is None:
        limits = replace(limits, memory_limit=min(DEFAULT_MEGABYTES, default_memory_limit()))
    found = explore(
        game,
        board,
        limits=limits,
        seed=seed,
        progress=lambda seen: progress(f"exploring, {seen.states:,} states", 0.0),
    )
    is_unsolvable = False
    if found.moves is None:
        progress("solving", 0.2)
        result = solve(game, board, limits=limits, seed=seed)
        found = replace(found, moves=result.moves, shortest=result.length if result.shortest else None)
        is_unsolvable = result.verdict == "unsolvable"
    number = None if isinstance(level, Board) else level
    analysis = Analysis(
        **vars(found),
        level=number,
        board=board,
        seed=seed,
        uses_chance=game.uses_chance,
        is_unsolvable=is_unsolvable,
    )
    if found.moves is None:
        return analysis

    solution, rules = replay(game, board, found.moves, seed), parts.rules(game.definition)
    progress("checking mechanics", 0.3)
    assessment = assess(game, board, found.moves, seed)
    analysis = replace(
        analysis,
        rules_used=tuple(rule for rule in rules if rule.line in solution.fired),
        mechanic_checks=check_essential(game, board, limits, moves=found.moves, seed=seed),
        difficulty=assessment.difficulty,
        actions=assessment.actions,
        key_moves=assessment.key_moves,
        objection=official_objection(game, board, found.moves, seed),
        need_checks=check_needs(game, board, None, limits, moves=found.moves, seed=seed),
    )
    if not removals:
        return analysis

    tried = try_removals(
        Baseline(game, board, seed, solution, found.shortest is not None),
        [*parts.pieces(game, board, solution), *rules],
        limits,
        lambda done, total: progress(f"removing parts, {done} of {total}", 0.4 + 0.4 * done / total),
    )
    spare = None
    is_proved = found.shortest is not None and all(check.needed is not None for check in analysis.need_checks)
    if is_proved and analysis.proof_states <= MOST_STATES_TO_TIGHTEN:
        progress("tightening", 0.8)
        with suppress(UnprovedError):
            tightened = tighten(game, board, limits, seed=seed)
            # That nothing is spare is known only if every part was tried.
            spare = tightened.spare if tightened.spare or tightened.complete else None
    return replace(analysis, removals=tried, spare=spare)
