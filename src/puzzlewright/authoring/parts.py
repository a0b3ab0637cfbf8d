"""The parts of a level that can be taken away, and the level without one of them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TypeAlias

from puzzlewright.analysis.facts import variants_of
from puzzlewright.design.mechanics import without_lines
from puzzlewright.design.roles import Piece, Point, edited
from puzzlewright.engine import Board, Game
from puzzlewright.engine.replay import Replay
from puzzlewright.language.definition import Definition
from puzzlewright.language.rules import members

SCENERY_CELLS = 7


@dataclass(frozen=True)
class Rule:
    line: int
    text: str

    def __str__(self) -> str:
        return f"line {self.line}"


Part: TypeAlias = Piece | Rule


def rules(definition: Definition) -> list[Rule]:
    """The source lines that are rules, in order."""
    source = definition.source.split("\n")
    lines = sorted({variant.line for variant in variants_of(definition)})
    return [Rule(line, source[line - 1].strip()) for line in lines]


def pieces(game: Game, board: Board, solution: Replay) -> list[Piece]:
    """What a level places, the player and the background aside, the rarest objects first.

    An object that fills many cells and stays the same all along the solution is scenery, and counts as
    one piece: nobody needs a verdict on each brick of a wall.
    """
    definition, changes = game.definition, solution.changes()
    places: dict[int, list[Point]] = defaultdict(list)
    for index, cell in enumerate(board.cells):
        for thing in members(cell & ~game.legend.background_layer & ~definition.player.objects):
            places[thing].append(divmod(index, board.height))
    found = []
    for thing in sorted(places, key=lambda thing: (len(places[thing]), thing)):
        name, cells = definition.objects[thing].name, places[thing]
        if len(cells) >= SCENERY_CELLS and not changes[thing]:
            found.append(Piece(name, tuple(cells)))
        else:
            found += [Piece(name, (cell,)) for cell in cells]
    return found


def object_of(definition: Definition, piece: Piece) -> int:
    return [thing.name for thing in definition.objects].index(piece.name)


def without(game: Game, board: Board, part: Part) -> tuple[Game, Board]:
    if isinstance(part, Rule):
        return without_lines(game, [part.line]), board
    kept = ~(1 << object_of(game.definition, part))
    cells = (x * board.height + y for x, y in part.cells)
    return game, edited(board, {index: board.cells[index] & kept for index in cells})
