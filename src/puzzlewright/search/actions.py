"""What counts as a walk, and so as an action: a walk together with the move that ends it.

A move is a step of a walk if it wins nothing and changes only the player, what goes with the player (a
shadow, a second half, a mark for the way it faces) and decoration. What goes with the player is found by
trying moves, so this is a guess: it may order a search or rate a level, and never cut a proof.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

from puzzlewright.analysis.relevance import find_relevance
from puzzlewright.engine import Board, Play, Rulebook
from puzzlewright.engine.program import Program
from puzzlewright.errors import LimitError
from puzzlewright.interruption import allow_interruption
from puzzlewright.language.rules import ObjectSet, members

_PROBE = "RLLRDUUDRRDDLLLLUUUURRDD"
"""Each key and its opposite, then a loop round the start."""


class Walking:
    """For one level. Objects come in classes whose members the rules do not tell apart."""

    def __init__(self, game: Rulebook, board: Board, seed: str = "1") -> None:
        self.player = game.definition.player.objects
        classes = _relevant_classes(game.program(board))
        others = [alike for alike in classes if not alike & self.player]
        companions = self._find_companions(game, board, seed, others)
        self.substance = tuple(alike for alike in others if alike not in companions)
        """The classes that no walk changes."""
        self.walkers = tuple(alike for alike in classes if alike not in self.substance)
        """Those of the player, and of what goes with it."""

    def changes(self, before: Board, after: Board) -> list[int]:
        """For each class of `substance`, a bitboard of the cells in which it came or went."""
        return [cells_with(before, alike) ^ cells_with(after, alike) for alike in self.substance]

    def is_walk(self, before: Board, after: Board) -> bool:
        """Of a move that did not win."""
        return not any(self.changes(before, after))

    def action_ends(self, boards: Sequence[Board]) -> list[int]:
        """From all the boards of a solution, its start included: the index of each action's last move."""
        last = len(boards) - 2
        return [at for at in range(last + 1) if at == last or not self.is_walk(boards[at], boards[at + 1])]

    def _find_companions(
        self, game: Rulebook, board: Board, seed: str, classes: Iterable[ObjectSet]
    ) -> list[ObjectSet]:
        """The classes that are always on or beside the player, and never stay behind when it moves."""
        left, moved = [alike for alike in classes if self._is_near(board, alike)], set()
        try:
            play = Play(game, board, seed) if left else None
            for move in _PROBE:
                if not play or not left:
                    break
                before = play.board
                play.press(move)
                after = play.board
                left = [alike for alike in left if self._is_near(after, alike)]
                if cells_with(before, self.player) != cells_with(after, self.player):
                    moved |= {a for a in left if cells_with(before, a) and cells_with(after, self.player)}
                    left = [a for a in left if not 0 < cells_with(before, a) == cells_with(after, a)]
        except LimitError:
            return []
        return [alike for alike in left if alike in moved]

    def _is_near(self, board: Board, objects: ObjectSet) -> bool:
        near = cells_with(board, self.player)
        near |= near << 1 | near >> 1
        near |= near << board.height | near >> board.height
        return not cells_with(board, objects) & ~near


def walking_lines(play: Play) -> frozenset[int]:
    """The lines that are seen to fire in steps of a walk from a position."""
    walking, twin, lines = Walking(play.game, play.origin, play.seed), play.copy(), set[int]()
    with suppress(LimitError):
        for move in 2 * _PROBE:
            allow_interruption()
            before, board = twin.snapshot(), twin.board
            turns = twin.press(move)
            if twin.won or twin.again or not walking.is_walk(board, twin.board):
                twin.restore(before)
            elif cells_with(board, walking.player) != cells_with(twin.board, walking.player):
                lines.update(*(turn.fired for turn in turns))
    return frozenset(lines)


def cells_with(board: Board, objects: ObjectSet) -> int:
    """A bitboard of the cells that hold any of the objects."""
    cells = 0
    for thing in members(objects):
        cells |= board.bitboards[thing]
    return cells


@lru_cache(maxsize=64)
def _relevant_classes(program: Program) -> tuple[ObjectSet, ...]:
    return find_relevance(program.facts, program.live, program.variants).look_alikes
