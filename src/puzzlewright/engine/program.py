"""A game's rules as they run on boards of one size, and how the cells of such a board are numbered."""

from dataclasses import dataclass
from typing import NamedTuple

from puzzlewright.analysis.facts import Facts
from puzzlewright.analysis.reach import FactSet
from puzzlewright.engine.cues import Cue
from puzzlewright.engine.planes import Planes
from puzzlewright.engine.tables import Tables
from puzzlewright.language.definition import Definition
from puzzlewright.language.rules import Group, Variant
from puzzlewright.language.vocabulary import TWIDDLES


class Scratch(NamedTuple):
    """The most of each thing that a state must have room for."""

    brackets: int
    bins: int
    idle_rules: int
    """In a group that `stops_early`."""
    matches: int = 0
    """That the brackets of one rule can have at once."""


@dataclass(frozen=True, eq=False)
class Program:
    """Read-only, so any number of states can share it."""

    facts: Facts
    width: int
    height: int
    planes: Planes
    tables: Tables
    variants: tuple[Variant, ...]
    """One for each of `tables.rules`."""
    groups: tuple[Group, ...]
    """One for each of `tables.groups`."""
    cues: tuple[Cue, ...]
    commands: frozenset[str]
    """Of the rules that can fire."""
    scratch: Scratch

    @property
    def definition(self) -> Definition:
        return self.facts.definition

    @property
    def has_twiddles(self) -> bool:
        return not self.commands.isdisjoint(TWIDDLES)

    @property
    def has_exits(self) -> bool:
        """A move may end in `State.left`, which a search does not follow."""
        return self.has_detours or not self.commands.isdisjoint(("goto", "quit"))

    @property
    def has_detours(self) -> bool:
        """After such a move play may yet go on in this level, so a solution may pass through it."""
        return "undo" in self.commands or bool(self.tables.has_links)

    @property
    def live(self) -> FactSet:
        """The facts that can hold."""
        return self.planes.live
