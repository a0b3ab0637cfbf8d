"""Guesses what has to happen before a win, by reading the rules backwards from it.

A condition that names an object which is not on the board says nothing of how near a board is. So the
rules that make that object are read in its place, then those that make what they lack, and so on:

- A bracket in which two things meet asks for one to be brought to the other.
- A rule that takes the wanted object away again while something else is so asks for that to end.
- If only the player has to get somewhere, the rules that remove what is in the way are read too.
"""

from collections import deque
from collections.abc import Iterator
from functools import reduce
from operator import or_

from puzzlewright.analysis.facts import CellFacts, cells_of
from puzzlewright.engine import Board
from puzzlewright.engine.program import Program
from puzzlewright.engine.tables import Quantifier
from puzzlewright.language.definition import Selector
from puzzlewright.language.rules import Bracket, ObjectSet, Variant, members
from puzzlewright.search.heuristic.goals import Goal, ObjectRoles

_MOST_SUBGOALS = 4
_MOST_WANTED = 200
_MOST_PLACES = 4
"""To touch one of more places than this is no achievement."""


def search_goals(program: Program, board: Board, roles: ObjectRoles) -> list[Goal]:
    """In order. The player's own way is measured only once the goals before it are met."""
    reader, goals = _Regression(program, board, roles), roles.conditions()
    lacking = [
        selector.objects
        for goal in goals
        for selector in (goal.subject, goal.on)
        if selector and goal.quantifier is not Quantifier.NO and not selector.objects & board.objects
    ]
    goals += reader.subgoals([variant for variant in program.variants if "win" in variant.commands], lacking)
    walks = [goal for goal in dict.fromkeys(goals) if roles.is_walk(goal)]
    others = [goal for goal in dict.fromkeys(goals) if goal not in walks]
    keys = [] if any(goal.on for goal in others) else reader.keys()
    return others + [goal._replace(waits=True) for goal in walks] + [key for key in keys if key not in goals]


class _Regression:
    def __init__(self, program: Program, board: Board, roles: ObjectRoles) -> None:
        self._facts, self._board, self._roles = program.facts, board, roles
        self._makers: dict[int, list[tuple[Variant, CellFacts]]] = {t: [] for t in members(roles.live)}
        self._removers: dict[int, list[Variant]] = {thing: [] for thing in self._makers}
        for variant in program.variants:
            for cell in map(self._facts.of, cells_of(variant)):
                for thing in members(cell.may_set & ~cell.wants & roles.live):
                    self._makers[thing].append((variant, cell))
                for thing in members(cell.clears & cell.wants & roles.live):
                    self._removers[thing].append(variant)

    def subgoals(self, variants: list[Variant], lacking: list[ObjectSet]) -> list[Goal]:
        found: list[Goal] = []
        waiting, wanted, seen = deque(variants), deque(lacking), 0
        while (waiting or wanted) and seen.bit_count() < _MOST_WANTED:
            if waiting:
                variant = waiting.popleft()
                found += filter(None, map(self._meeting, variant.brackets))
                terms = (term for bracket in variant.brackets for _, term in self._terms(bracket))
                wanted += [term for term in terms if not term & self._board.objects]
                continue
            things = wanted.popleft() & self._roles.live & ~seen
            seen |= things
            for thing in members(things):
                waiting += dict.fromkeys(variant for variant, _ in self._makers[thing])
                for variant in self._removers[thing]:
                    found += self._hindrances(variant, 1 << thing)
        return list(dict.fromkeys(found))[:_MOST_SUBGOALS]

    def keys(self) -> list[Goal]:
        """What opens, from afar, the things that stand in the player's way."""
        roles = self._roles
        in_the_way = reduce(or_, map(self._facts.rivals, members(roles.player)), 0)
        found = (
            self._meeting(bracket)
            for door in members(in_the_way & self._board.objects & ~roles.player & ~roles.moved)
            for variant in self._removers[door]
            for bracket in variant.brackets
            if not any(term >> door & 1 for _, term in self._terms(bracket))
        )
        return list(dict.fromkeys(filter(None, found)))[:_MOST_SUBGOALS]

    def _count(self, things: ObjectSet) -> int:
        return sum(self._board.bitboards[thing].bit_count() for thing in members(things))

    def _terms(self, bracket: Bracket) -> Iterator[tuple[int, ObjectSet]]:
        """What each cell asks for, with the cell's number."""
        live = self._roles.live
        for at, cell in enumerate(self._facts.of(cell) for run in bracket for cell in run):
            yield from ((at, 1 << thing) for thing in members(cell.needs & live))
            yield from ((at, choice & live) for choice in cell.choices)

    def _with_sources(self, term: ObjectSet) -> ObjectSet:
        """An object that is not there yet will appear where what it is made from stands."""
        if term & self._board.objects:
            return term
        cells = (cell for thing in members(term) for _, cell in self._makers[thing])
        sources = reduce(or_, (cell.needs & cell.clears for cell in cells), 0)
        return term | sources & self._board.objects & ~self._roles.player

    def _meeting(self, bracket: Bracket) -> Goal | None:
        roles = self._roles
        terms = [(at, self._with_sources(term)) for at, term in self._terms(bracket)]
        terms = sorted((term for term in terms if self._count(term[1])), key=lambda t: self._count(t[1]))
        for movers in (roles.moved & ~roles.player, roles.player):
            for at, traveller in terms:
                for place_at, place in terms if traveller & movers else ():
                    if place & (traveller | roles.player):
                        continue
                    if at == place_at and 1 < self._count(place) <= self._count(traveller):
                        return Goal(Quantifier.ALL, Selector(place), Selector(traveller))
                    if self._count(place) <= _MOST_PLACES:
                        return Goal(Quantifier.SOME, Selector(traveller), Selector(place))
        return None

    def _hindrances(self, variant: Variant, wanted: ObjectSet) -> Iterator[Goal]:
        roles = self._roles
        for bracket in variant.brackets:
            terms = [term for _, term in self._terms(bracket)]
            if sum(map(len, bracket)) > 1 or len(terms) != 1 or terms[0] & (wanted | roles.player):
                continue
            if not self._count(terms[0]):
                continue
            if cover := self._facts.of(bracket[0][0]).forbids & roles.mobile:
                yield Goal(Quantifier.ALL, Selector(terms[0]), Selector(cover))
            elif terms[0] & roles.mobile & ~roles.moved:
                yield Goal(Quantifier.NO, Selector(terms[0]), None)
