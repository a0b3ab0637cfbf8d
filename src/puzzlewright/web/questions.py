"""Putting a player's question to the adviser, and telling the page no more than was asked."""

import asyncio
from functools import partial
from typing import NamedTuple

from puzzlewright.engine import Board, Play
from puzzlewright.search import Progress, Result, Verdict
from puzzlewright.web.advice import Adviser
from puzzlewright.web.attempt import Attempt
from puzzlewright.web.channel import Channel, Fields
from puzzlewright.web.protocol import Question
from puzzlewright.web.searches import Budget, Searches
from puzzlewright.web.views import solution_frames


class Plan(NamedTuple):
    """The solution behind the last hint. Hints from a fresh search each time could lead in a circle."""

    attempt: Attempt
    moves_before: str
    moves: str

    def next_move(self, attempt: Attempt) -> str:
        """Empty unless the player has kept to the plan."""
        played, planned = attempt.play.moves, self.moves_before + self.moves
        is_followed = (
            attempt is self.attempt and played.startswith(self.moves_before) and planned.startswith(played)
        )
        return planned[len(played) :][:1] if is_followed else ""


class Questions:
    def __init__(self, channel: Channel, searches: Searches) -> None:
        self._channel = channel
        self._searches = searches
        self._loop = asyncio.get_running_loop()
        self._plan: Plan | None = None

    async def answer(self, question: Question, attempt: Attempt) -> Fields:
        """About the attempt as it stands at the call; play may go on meanwhile."""
        if question == "solution":
            return await self._searches.run(partial(self._solution, attempt))
        move = self._plan.next_move(attempt) if self._plan else ""
        if not move:
            play, restarted_boards = attempt.play.copy(), frozenset(attempt.restarted_boards)
            moves_before = play.moves
            result = await self._searches.run(partial(self._search, question, play))
            if result.verdict == Verdict.UNSOLVABLE:
                return await self._searches.run(partial(self._stuck, play, restarted_boards))
            if result.moves is None:
                return _without_solution(result)
            if question == "hint":
                self._plan = Plan(attempt, moves_before, result.moves)
            move = result.moves[:1]
        return {"verdict": Verdict.SOLVED, "move": move if question == "hint" else None}

    def _search(self, question: Question, play: Play, budget: Budget) -> Result:
        play.settle()
        adviser = Adviser(budget, self._report)
        return adviser.good_solution(play) if question == "hint" else adviser.any_solution(play)

    def _stuck(self, play: Play, restarted_boards: frozenset[Board], budget: Budget) -> Fields:
        way_back = Adviser(budget, self._report).way_back(play, restarted_boards)
        return {"verdict": Verdict.UNSOLVABLE, "way_back": way_back._asdict()}

    def _solution(self, attempt: Attempt, budget: Budget) -> Fields:
        start = attempt.edition.game.play(attempt.position.level, attempt.position.seed)
        result = Adviser(budget, self._report).good_solution(start)
        if result.moves is None:
            return _without_solution(result)
        frames = solution_frames(start, result.moves)
        return {
            "verdict": result.verdict,
            "moves": result.moves,
            "shortest": result.shortest,
            "frames": frames,
        }

    def _report(self, progress: Progress) -> None:
        """Called on the search's thread."""
        send = partial(self._channel.send, "searching", {"states": progress.states})
        self._loop.call_soon_threadsafe(self._channel.start, "searching", send)


def _without_solution(result: Result) -> Fields:
    return {"verdict": result.verdict, "reason": result.reason, "seed": result.seed}
