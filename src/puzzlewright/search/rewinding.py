"""Searches a level with undo and restart, where `analysis/rewinding.py` cannot prove them useless.

It goes one play at a time. Undo stacks are too many to tell apart, so moves go on from a state with the first
stack that reached it. Then the states that other stacks could lead to are added: any board that was ever on a
stack, with any checkpoint and generator. If none of those wins either, no keys do.
"""

from collections import deque
from typing import Any, TypeAlias

from puzzlewright.analysis.rewinding import is_rewinding_useless
from puzzlewright.engine import Board, Move, Play
from puzzlewright.engine.program import Program
from puzzlewright.language.vocabulary import TWIDDLES
from puzzlewright.search.budget import Budget, LimitReached
from puzzlewright.search.query import Query
from puzzlewright.search.results import Reason

_MOST_REDRAWN = 300
"""Each restart can draw new numbers for ever, so only this many states with other draws are tried."""
_STATE_BYTES = 4096

Snapshot: TypeAlias = dict[str, Any]
Carried: TypeAlias = tuple[Board | None, bytes]
"""What undo leaves as it is: the checkpoint and the generator."""


def can_rewinding_help(program: Program, query: Query, *, opening_is_endless: bool = False) -> bool:
    """False is a proof that it cannot."""
    keys = _rewinding_keys(program, query)
    return not is_rewinding_useless(
        program.facts,
        program.commands,
        uses_chance=bool(program.tables.uses_chance),
        has_undo=Move.UNDO in keys,
        has_restart=Move.RESTART in keys,
        opening_is_endless=opening_is_endless,
    )


def solve_with_rewinding(play: Play, query: Query, budget: Budget) -> str | None:
    """A solution, or None if it is proved that there is none. Raises `LimitReached` otherwise."""
    if play.program.has_exits or not play.program.commands.isdisjoint(("noundo", "norestart")):
        raise LimitReached(
            Reason.UNSETTLED
        )  # The states below say neither where play is, nor which keys are on.
    return _Rewinding(play.copy(), query, budget).run()


def _rewinding_keys(program: Program, query: Query) -> set[Move]:
    prelude = program.definition.prelude
    keys = {
        Move.UNDO: prelude.noundo and "noundo" not in program.commands,
        Move.RESTART: prelude.norestart and "norestart" not in program.commands,
    }
    return set(query.allowed(key for key, is_off in keys.items() if not is_off))


class _Rewinding:
    def __init__(self, play: Play, query: Query, budget: Budget) -> None:
        self._play, self._budget, self._never = play, budget, play.game.rule_lines(query.never)
        rewinding = _rewinding_keys(play.program, query)
        self._keys = [*query.allowed(play.game.keys_for(play.origin)), *rewinding - {Move.UNDO}]
        self._may_undo = Move.UNDO in rewinding
        # A turn also lists a rule that only made a sound or showed a message, which `never` allows.
        self._quiet_never = self._never - {
            variant.line
            for variant in play.program.variants
            if any(
                command.startswith(("sfx", "message", "status", "log", *TWIDDLES))
                for command in variant.commands
            )
        }
        self._first_generator, self._redrawn = play.position.generator, 0
        self._seen: set[tuple[bytes, bytes, bool]] = set()
        self._waiting: deque[tuple[Snapshot, bool]] = deque()
        """Each with whether its moves are known to lead there."""
        self._stacked: set[Board] = set()
        self._carried: dict[Carried, Snapshot] = {}
        self._undone: set[tuple[Board, Carried]] = set()

    def run(self) -> str | None:
        play = self._play
        self._visit_with_undos(is_real=True)
        while self._waiting or self._add_other_undos():
            snapshot, is_real = self._waiting.popleft()
            self._budget.check()
            self._budget.check_states()
            self._budget.expanded += 1
            for key in self._keys:
                play.restore(snapshot)
                fired = {line for turn in play.press(key) for line in turn.fired}
                if fired & self._quiet_never:
                    continue
                is_sure = is_real and not fired & self._never
                if play.won and is_sure:
                    return play.moves
                if play.won:
                    raise LimitReached(Reason.UNSETTLED)
                self._visit_with_undos(is_real=is_sure)
        return None

    def _visit_with_undos(self, *, is_real: bool) -> None:
        play, carried = self._play, self._carrying
        self._visit(is_real=is_real)
        if self._may_undo and any((board, carried) not in self._undone for board in play.undo_boards):
            while play.press(Move.UNDO)[0].changed:
                self._undone.add((play.board, carried))
                self._visit(is_real=is_real)

    @property
    def _carrying(self) -> Carried:
        return self._play.checkpoint, self._play.position.generator

    def _visit(self, *, is_real: bool) -> None:
        play = self._play
        self._stacked.update(play.undo_boards, [play.board] if play.again else [])
        state = play.position.bitboards.tobytes(), play.position.generator, play.again
        if state in self._seen:
            return
        self._redrawn += play.position.generator != self._first_generator
        if self._redrawn > _MOST_REDRAWN:
            raise LimitReached(Reason.UNSETTLED)
        self._seen.add(state)
        self._budget.claim(self, len(self._seen) * (_STATE_BYTES + 3 * len(state[0])))
        self._waiting.append((play.snapshot(), is_real))
        self._carried.setdefault(self._carrying, self._waiting[-1][0])

    def _add_other_undos(self) -> bool:
        for carried, snapshot in list(self._carried.items()) if self._may_undo else ():
            for board in list(self._stacked):
                self._budget.check()
                if (board, carried) not in self._undone:
                    self._undone.add((board, carried))
                    self._play.restore(snapshot)
                    self._play.place(board)
                    self._visit(is_real=False)
        return bool(self._waiting)
