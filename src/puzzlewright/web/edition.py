"""One version of a game, with the digests that tell what an edit has left alone."""

import hashlib
from dataclasses import replace

from puzzlewright.engine import Game
from puzzlewright.language.definition import Definition, Level
from puzzlewright.language.rules import ObjectSet, members


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def object_names(definition: Definition, cell: ObjectSet) -> list[str]:
    return sorted(definition.objects[object_id].name for object_id in members(cell))


def _layout(definition: Definition, level: Level) -> str:
    names = {cell: object_names(definition, cell) for cell in set(level.cells)}
    return digest((level.width, level.height, [names[cell] for cell in level.cells]))


def _mechanics(definition: Definition) -> str:
    # Move sounds are here because they can bring back a movement.
    return digest(
        (
            replace(definition.prelude, title=None, author=None, homepage=None),
            [(thing.name, thing.layer) for thing in definition.objects],
            definition.player,
            definition.background,
            definition.rules,
            definition.late_rules,
            definition.win_conditions,
            definition.object_sounds,
            definition.mouse,
        )
    )


class Edition:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.definition = game.definition
        self.lines = game.definition.source.split("\n")
        written = game.definition.translated_from or game.definition.source
        self.written_lines = written.split("\n")
        """Those that diagnostics refer to. They differ from `lines` in a Sokoban collection."""
        self.revision = digest(written)
        """Changes with any edit."""
        self.layouts = [_layout(game.definition, level) for level in game.levels]
        """For each level, a digest of what stands where."""
        mechanics = _mechanics(game.definition)
        self.puzzles = [digest((mechanics, layout)) for layout in self.layouts]
        """For each level, a digest of all that decides which moves win it."""
        self.screens = [
            index for index, screen in enumerate(game.definition.screens) if isinstance(screen, Level)
        ]
        """For each level, its index among the screens."""

    def find(self, level: int, layout: str | None) -> int:
        """The number that a level of an earlier edition has now: by its layout, or else by its place."""
        if layout not in self.layouts:
            return min(level, len(self.layouts))
        numbers = [number for number, own in enumerate(self.layouts, 1) if own == layout]
        return min(numbers, key=lambda number: abs(number - level))
