"""All solutions of a level: how many, how short, and each in order."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from threading import Event

from puzzlewright.calculator.backward import BackwardSearch
from puzzlewright.calculator.counting import count_solutions
from puzzlewright.calculator.graph import PressGraph
from puzzlewright.calculator.level import MAX_MOVES, CalculatorLevel
from puzzlewright.calculator.listing import Lister
from puzzlewright.calculator.parsing import parse_level
from puzzlewright.calculator.play import CalculatorState, Solution, begin

EXTRA_MOVES = 5  # how far past the level's moves `moves_needed` looks


class CalculatorSolutions:
    """The solutions of a level. Each answer searches only as deep as it must, when it is asked for.

    Iterating gives the solutions shortest first. Among equals, those that fit when storing is paid
    come first, and then the order is that of the buttons. Past the limit on states, it gives all
    those of up to `searched_moves` moves.

    The first is the one that a player will try. So if some solution works in both editions of the game, the
    shortest such comes before all others; and if none does, the shortest with the fewest holds.
    """

    def __init__(
        self,
        level: CalculatorLevel,
        state: CalculatorState,
        *,
        only_shortest: bool,
        no_idle: bool,
        stop: Event | None,
    ) -> None:
        self.level = level
        self._state = state
        self._only_shortest = only_shortest
        self._no_idle = no_idle
        self._stop = stop
        self._graph = PressGraph(level, state, state.moves_left, no_idle, stop)
        self._lister = Lister(self._graph)
        self._pays = level.paid_store and level.has("sto")

    @cached_property
    def shortest(self) -> int | None:
        """The fewest moves that win. None if there is no solution of up to `searched_moves` moves."""
        if self._state.won:
            return 0
        moves = 1
        while self._graph.grow(moves):
            if self._is_won_within(moves):
                return moves
            moves += 1
        if moves <= self._state.moves_left and BackwardSearch.suits(self.level):
            return self._search_from_both_ends(moves)
        return None

    def _search_from_both_ends(self, fewest_moves: int) -> int | None:
        """Goes on where the states ran out: for each length, a new graph cut by a search from the goal."""
        backward = BackwardSearch(self.level)
        # Well short of the limit, so that each new graph is quick to make.
        uncut_depth = max(self._graph.depth - 3, 0)
        for moves in range(fewest_moves, self._state.moves_left + 1):
            backward.grow(moves - uncut_depth)
            graph = PressGraph(self.level, self._state, moves, self._no_idle, self._stop, backward)
            if not graph.grow(moves):
                break
            self._graph, self._lister = graph, Lister(graph)
            if self._is_won_within(moves):
                return moves
        return None

    @cached_property
    def count(self) -> int | None:
        """The exact number of solutions. None if the search ran past the limit on states."""
        if self._state.won:
            return 1
        is_solved = self.shortest is not None  # first, as it may replace the graph
        if not self._graph.grow(self._most_moves):
            return None
        return count_solutions(self._graph, self._most_moves) if is_solved else 0

    @property
    def searched_moves(self) -> int:
        """Up to how many moves every solution is known: the level's moves, unless `count` is None."""
        return self._graph.depth if self.count is None else self._state.moves_left

    @cached_property
    def moves_needed(self) -> int | None:
        """The fewest moves that would win if the level gave a few more; None if none was found."""
        if self.shortest is not None or self.count is None:
            return self.shortest
        if self._graph.is_exhausted and self._graph.first_win is None:
            return None
        longer = replace(self._state, moves_left=min(self._state.moves_left + EXTRA_MOVES, MAX_MOVES))
        return solve_from(self.level, longer, no_idle=self._no_idle, stop=self._stop).shortest

    def __iter__(self) -> Iterator[Solution]:
        if self._state.won:
            yield Solution((), 0, fits_paid_store=True)
        elif self.shortest is not None:
            leader = self._leader(self.shortest) if self.level.has("sto") and not self._pays else None
            if leader:
                yield leader
            for moves in self._lengths():
                solutions = self._with_paid_holds(moves) if self._pays else self._with_free_holds(moves)
                yield from (solution for solution in solutions if solution != leader) if leader else solutions

    def _lengths(self) -> Iterator[int]:
        """Those that a solution may have, as far as the graph can grow."""
        lengths = range(self.shortest or 0, self._most_moves + 1)
        return takewhile(self._graph.grow, lengths)

    def _leader(self, shortest: int) -> Solution:
        lister, left = self._lister, self._state.moves_left
        fitting = next(
            (moves for moves in self._lengths() if moves + lister.fewest_holds(moves) <= left), None
        )
        moves = fitting or shortest
        holds = left - moves if fitting else lister.fewest_holds(moves)
        return Solution(next(lister.solutions(moves, holds)), moves, fits_paid_store=bool(fitting))

    @property
    def _most_moves(self) -> int:
        return (self._only_shortest and self.shortest) or self._state.moves_left

    def _is_won_within(self, moves: int) -> bool:
        if not self._pays:
            return self._graph.first_win is not None and self._graph.first_win <= moves
        return any(presses + self._lister.fewest_holds(presses) <= moves for presses in range(moves + 1))

    # The lister bounds holds only from above. What these two pass over has been given out already,
    # so the wait for the next solution stays in proportion to the output so far.

    def _with_free_holds(self, moves: int) -> Iterator[Solution]:
        spare = self._state.moves_left - moves
        for steps in self._lister.solutions(moves, max_holds=spare):
            yield Solution(steps, moves, fits_paid_store=True)
        if self.level.has("sto") and spare < moves:
            for steps in self._lister.solutions(moves, max_holds=moves):
                if len(steps) > self._state.moves_left:
                    yield Solution(steps, moves, fits_paid_store=False)

    def _with_paid_holds(self, moves: int) -> Iterator[Solution]:
        for holds in range(moves // 2 + 1):
            for steps in self._lister.solutions(moves - holds, max_holds=holds):
                if len(steps) == moves:
                    yield Solution(steps, moves, fits_paid_store=True)


def solve(
    level: CalculatorLevel | str,
    *,
    only_shortest: bool = False,
    no_idle: bool = False,
    stop: Event | None = None,
) -> CalculatorSolutions:
    """The solutions of a level, which may be given in the semicolon format.

    `no_idle` drops those with a press that leaves the display as it was. Once `stop` is set, any
    answer that needs more search raises `StoppedError`.
    """
    if isinstance(level, str):
        level = parse_level(level)
    return CalculatorSolutions(level, begin(level), only_shortest=only_shortest, no_idle=no_idle, stop=stop)


def solve_from(
    level: CalculatorLevel,
    state: CalculatorState,
    *,
    only_shortest: bool = False,
    no_idle: bool = False,
    stop: Event | None = None,
) -> CalculatorSolutions:
    """The ways to finish a level from `state`, with the moves that it has left."""
    return CalculatorSolutions(level, state, only_shortest=only_shortest, no_idle=no_idle, stop=stop)
