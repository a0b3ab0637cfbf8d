"""What the two pools of `generate` share: they make boards, and keep the author's own levels out."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from random import Random

from puzzlewright.design.changes import Changes
from puzzlewright.design.evolution import Pick
from puzzlewright.design.farthest import far_boards
from puzzlewright.design.judging import Judge
from puzzlewright.design.layouts import Layouts, size_of
from puzzlewright.design.population import Candidate
from puzzlewright.engine import Board

PATIENCE = 30
"""So many batches that gain nothing show that none will."""
_RESIZING, _NEW_KINDS, _MENDING = 0.1, 0.4, 0.6
"""How often a batch changes the board's size, may bring in other pieces, or adds what the parent lacks."""
_FEW_STATES = 500
"""A level with fewer has too little in it to be hard, and is changed more."""
_FAR_BOARDS, _FAR_STATES = 4, 3
"""The far positions that make a batch, and the states searched for them, for each of the parent's."""


class Breeder:
    batch_scale = 1

    def __init__(
        self, judge: Judge, layouts: Layouts, difficulties: tuple[float, float], rng: Random
    ) -> None:
        self._judge, self._layouts, self._rng = judge, layouts, rng
        self._low, self._high = difficulties
        self.authors: list[Candidate] = []
        """Those of the author's levels that are solved at once."""
        self._uses = Counter[str]()
        """For each mechanic, the levels kept that are about it."""
        self._far_tries = self._far_gains = 0
        criteria = judge.criteria
        self._names = [name for name in criteria.mechanics if name not in criteria.inessential]

    def children(self, parent: Candidate | None, count: int, pick: Pick) -> Iterable[Board | None]:
        layouts, criteria, rng, names = self._layouts, self._judge.criteria, self._rng, self._names
        scarce = rng.choices(names, [1 / (2 + self._uses[name]) for name in names], k=2) if names else []
        focus = [*sorted(criteria.essential), *scarce[: rng.choice((0, 1, 1, 1, 2))]]
        if parent is None:
            return layouts.fresh(count, focus)
        board, mends = parent.board, rng.random() < _MENDING
        mechanic = pick.mechanic or min(criteria.essential - parent.bearing, default=None)
        kit = layouts.lacking(board, mechanic) if pick.mechanic or mends else ()
        if not kit and not pick.explores and (boards := self._farthest(parent)):
            return boards
        is_cramped = parent.result.expanded < _FEW_STATES
        resizes = rng.random() < _RESIZING * (1 + is_cramped)
        resizes = mends if criteria.size not in (None, size_of(board)) else resizes
        if resizes and not kit and (boards := layouts.resized(board, is_cramped)):
            return boards
        kinds = [piece for name in focus for piece in layouts.pieces_of[name]]
        kinds += rng.sample(layouts.kinds, bool(layouts.kinds))
        changes = Changes(
            self._judge.conventions,
            board,
            rng,
            locked=layouts.frame(board),
            touched=parent.touched,
            kinds=kinds if parent.shortfall or rng.random() < _NEW_KINDS else (),
            room=max(0, criteria.most_pieces - parent.pieces),
            is_bold=is_cramped and rng.random() < 0.5,
        )
        return [changes.child(kit) for _ in range(count)]

    def _farthest(self, parent: Candidate) -> list[Board]:
        """Once for each parent, and less often in a game where that gives nothing."""
        judge, tries, gains = self._judge, self._far_tries, self._far_gains
        if parent.is_stretched or self._rng.random() > (gains + 1) / (tries + 1):
            return []
        parent.is_stretched, conventions = True, judge.conventions
        breaches, states = conventions.breaches(parent.board), _FAR_STATES * parent.result.expanded
        far = islice(
            far_boards(judge.game, parent.board, states, judge.criteria.seed, self._rng), 5 * _FAR_BOARDS
        )
        drawn = (
            board
            for board in far
            if conventions.roles.drawn.issuperset(board.cells) and board != parent.board
        )
        boards = [*islice((board for board in drawn if conventions.breaches(board) <= breaches), _FAR_BOARDS)]
        self._far_tries, self._far_gains = tries + 1, gains + bool(boards)
        return boards

    def _fits(self, level: Candidate) -> bool:
        is_in_range = self._low <= level.difficulty <= self._high
        return is_in_range and not level.shortfall and not any(map(level.is_like, self.authors))
