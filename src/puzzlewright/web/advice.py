"""Hints, solutions and "Am I stuck?". Each answer is something that a search has proved, or is `unknown`."""

import time
from collections.abc import Callable, Container
from typing import Literal, NamedTuple

from puzzlewright.engine import Board, Move, Play
from puzzlewright.search import Progress, Result, Verdict, solve_from
from puzzlewright.web.searches import Budget

TIME_LIMIT = 60.0
"""For finding any solution."""
POLISH_LIMIT = 2.0
"""For improving on it."""
LOOK_BACK_LIMIT = 10.0
"""For each earlier position that is tried."""


class WayBack(NamedTuple):
    """How to get from a lost position to one that can be won."""

    kind: Literal["undo", "restart", "reopen", "none", "unknown"]
    undos: int = 0
    is_nearest: bool = False
    """Whether every later position that was tried is proved lost."""


class Adviser:
    """Answers one question, within one budget."""

    def __init__(self, budget: Budget, report: Callable[[Progress], None]) -> None:
        self._budget = budget
        self._report = report

    def any_solution(self, play: Play) -> Result:
        return self._solve(play, "any", TIME_LIMIT)

    def good_solution(self, play: Play) -> Result:
        """A shortest solution where that is quick, and otherwise the shortest that turned up."""
        found = self.any_solution(play)
        if found.moves is None or found.shortest:
            return found
        better = self._solve(play, "shortest", POLISH_LIMIT)
        return better if better.moves is not None and len(better.moves) <= len(found.moves) else found

    def way_back(self, play: Play, restarted_boards: Container[Board]) -> WayBack:
        """The way out of a position that is proved lost.

        Between two restarts, the positions that can be won come before those that cannot. So this
        tries 1, 2, 4 ... undos, never passing a restart, and then halves the gap behind the first that
        can be won. Chance or a checkpoint may upset that order, which can cost a few undos too many
        but not the truth: the position named is one from which a solution was found.
        """
        deadline = time.monotonic() + TIME_LIMIT
        boards = _undo_boards(play)
        is_sure = True

        def can_win(moves: str) -> bool:
            nonlocal is_sure
            verdict = self._verdict_after(play, moves, deadline)
            is_sure &= verdict != Verdict.UNKNOWN
            return verdict == Verdict.SOLVED

        lost = 0
        for undos, board in enumerate(boards, 1):
            if undos < 2 * lost and undos < len(boards) and board not in restarted_boards:
                continue
            if not can_win(Move.UNDO * undos):
                lost = undos
                continue
            while undos - lost > 1:
                middle = (lost + undos) // 2
                lost, undos = (lost, middle) if can_win(Move.UNDO * middle) else (middle, undos)
            return WayBack("undo", undos, is_sure)

        if not play.game.definition.prelude.norestart and can_win(Move.RESTART):
            return WayBack("restart")
        # Opening the level again draws a new seed, and nothing is known about that one.
        if play.game.uses_chance:
            return WayBack("unknown")
        verdict = self._verdict_after(play.game.play(play.start), "", deadline)
        if verdict == Verdict.UNKNOWN:
            return WayBack("unknown")
        return WayBack("reopen" if verdict == Verdict.SOLVED else "none")

    def _verdict_after(self, play: Play, moves: str, deadline: float) -> Verdict:
        time_limit = min(LOOK_BACK_LIMIT, deadline - time.monotonic())
        if time_limit <= 0 or self._budget.stop.is_set():
            return Verdict.UNKNOWN
        play = play.copy()
        for move in moves:
            play.press(move)
        return self._solve(play, "any", time_limit).verdict

    def _solve(self, play: Play, want: Literal["any", "shortest"], time_limit: float) -> Result:
        return solve_from(
            play, want=want, time_limit=time_limit, progress=self._report, **self._budget._asdict()
        )


def _undo_boards(play: Play) -> list[Board]:
    """The boards that one undo after another leads to."""
    play = play.copy()
    boards = [play.board]
    while True:
        play.press(Move.UNDO)
        if play.board == boards[-1]:
            return boards[1:]
        boards.append(play.board)
