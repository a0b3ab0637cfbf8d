"""A compiled game, ready to be played."""

import os
from functools import cached_property, lru_cache
from typing import Any

from puzzlewright.engine.board import Board
from puzzlewright.engine.moves import Move
from puzzlewright.engine.play import Play
from puzzlewright.engine.program import Program, assemble
from puzzlewright.errors import InputError
from puzzlewright.games import locate
from puzzlewright.language import compile_game, read_source
from puzzlewright.language.definition import Definition
from puzzlewright.language.facts import Facts, cells_of


class Game:
    def __init__(self, definition: Definition, name: str = "<text>", *, shortcuts: bool = True) -> None:
        """Without `shortcuts` the engine takes none of its proved shortcuts; tests compare the two."""
        self.definition = definition
        self.name = name
        self.title = definition.prelude.title or name
        self.diagnostics = definition.diagnostics
        self.levels = definition.levels
        self._shortcuts = shortcuts
        self._assemble = lru_cache(maxsize=64)(self._assemble_afresh)

    def __repr__(self) -> str:
        return f"<Game {self.title!r}, {len(self.levels)} levels>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self.definition, self.name), {"_shortcuts": self._shortcuts}

    @property
    def keys(self) -> tuple[Move, ...]:
        """The moves that search may make: those a player has, without undo and restart."""
        prelude = self.definition.prelude
        action = () if prelude.noaction else (Move.ACTION,)
        tick = (Move.TICK,) if prelude.realtime_interval else ()
        return (Move.UP, Move.DOWN, Move.LEFT, Move.RIGHT, *action, *tick)

    @cached_property
    def uses_chance(self) -> bool:
        groups = self.definition.rules.groups + self.definition.late_rules.groups
        return any(group.is_random for group in groups) or any(
            self._facts.of(cell).dice for variant in self._facts.variants for cell in cells_of(variant)
        )

    def play(
        self,
        level: int = 1,
        seed: str = "1",
        *,
        explain: bool = False,
        settle: bool = True,
        checkpoint: Board | None = None,
    ) -> Play:
        """Starts a level, counting from 1.

        `explain` gives every turn a trace. Without `settle` the opening `again` chain is left pending.
        A `checkpoint` is a saved board to go on from; no rule runs on it.
        """
        return Play(self, level, str(seed), explain=explain, settle=settle, checkpoint=checkpoint)

    def board(self, level: int) -> Board:
        """A level as it is written, before any rule has run."""
        if not 1 <= level <= len(self.levels):
            known = f"The levels are 1 to {len(self.levels)}." if self.levels else "This game has no levels."
            raise InputError(f"There is no level {level}. {known}")
        width, height, cells, *_ = self.levels[level - 1]
        return Board.from_cells(self.definition, width, height, cells)

    def program(self, start: Board, *, explain: bool = False) -> Program:
        """The tables for a level that starts so. To explain a rule, it must go through all its tuples."""
        return self._assemble(start, self._shortcuts and not explain)

    @cached_property
    def _facts(self) -> Facts:
        return Facts(self.definition)

    def _assemble_afresh(self, start: Board, shortcuts: bool) -> Program:
        return assemble(self._facts, start, shortcuts=shortcuts)


def loads(text: str, name: str = "<text>") -> Game:
    """Compiles PuzzleScript source. Raises `CompileError` if the game cannot run."""
    return Game(compile_game(text), name)


def load(game: str | os.PathLike[str]) -> Game:
    """Compiles a file, or the bundled game of that name."""
    return loads(read_source(locate(game)), os.fspath(game))
