"""Guesses, from a level's rules, what a win looks like and how things get there.

Nothing here is a proof. It only decides which states are tried first.
"""

from typing import NamedTuple

from puzzlewright.analysis.facts import CellFacts, Facts
from puzzlewright.engine.program import Program
from puzzlewright.engine.tables import Quantifier
from puzzlewright.language.definition import Selector
from puzzlewright.language.rules import Movement, ObjectSet, Variant, members

_OPPOSITE = (Movement.DOWN, Movement.UP, Movement.RIGHT, Movement.LEFT)


class Goal(NamedTuple):
    """A win condition, or the nearest thing to one that a rule suggests."""

    quantifier: Quantifier
    subject: Selector
    on: Selector | None
    waits: bool = False


class ObjectRoles:
    """What the rules that can fire do to each object."""

    def __init__(self, program: Program) -> None:
        self._facts: Facts = program.facts
        self._definition = definition = program.definition
        self.live = sum(1 << thing for thing in program.planes.objects)
        self.player = definition.player.objects & self.live
        self.mobile = self.player
        """Moved, made or removed by some rule."""
        self._pushed = self._moved_otherwise = self._stopping = 0
        for variant in program.variants:
            for bracket in variant.brackets:
                for run in bracket:
                    self._study(variant, [self._facts.of(cell) for cell in run])

    def walls(self, movers: ObjectSet) -> ObjectSet:
        """The objects that never change, and that seem to be in the way of these."""
        in_the_way = self._stopping
        for thing in members(movers & self.live):
            in_the_way |= self._facts.rivals(thing)
        return in_the_way & self.live & ~self.mobile & ~movers

    def is_pushed(self, movers: ObjectSet) -> bool:
        """They seem to move only when something behind them does."""
        return bool(movers & self._pushed) and not movers & (self._moved_otherwise | self.player)

    @property
    def moved(self) -> ObjectSet:
        """Given a direction by some rule."""
        return self._pushed | self._moved_otherwise

    def is_walk(self, goal: Goal) -> bool:
        """The player has to get somewhere."""
        is_meeting = goal.on is not None and goal.quantifier is not Quantifier.NO
        return is_meeting and bool((goal.subject.objects | (goal.on or goal.subject).objects) & self.player)

    def conditions(self) -> list[Goal]:
        return [
            Goal(Quantifier[quantifier.upper()], subject, on)
            for quantifier, subject, on, _ in self._definition.win_conditions
            if subject.objects & self.live and (on or quantifier != "all")
        ]

    def _study(self, variant: Variant, run: list[CellFacts]) -> None:
        facts = self._facts
        for index, cell in enumerate(run):
            wanted = cell.wants & self.live
            self.mobile |= (cell.may_set & ~cell.needs | cell.clears & wanted) & self.live
            for fact in members((cell.may_set & ~cell.needs) >> facts.object_count):
                layer, movement = divmod(fact, len(Movement))
                things = (wanted | cell.sets) & self._definition.layers[layer]
                if movement != Movement.ACTION:
                    self.mobile |= things
                    behind = {variant.direction: index - 1, _OPPOSITE[variant.direction]: index + 1}
                    if 0 <= behind.get(Movement(movement), -1) < len(run):
                        self._pushed |= things
                    else:
                        self._moved_otherwise |= things
            is_moving_player = cell.wants & self.player and cell.needs >> facts.object_count
            is_stopped = "cancel" in variant.commands or (cell.clears & cell.needs) >> facts.object_count
            if is_moving_player and is_stopped and len(run) == 2 and not cell.clears & wanted:
                self._stopping |= run[1 - index].wants & self.live
