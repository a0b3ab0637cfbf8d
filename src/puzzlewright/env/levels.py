"""What the single and the vector environment agree on: the spaces, and how an episode starts."""

import operator
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple, SupportsIndex, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from puzzlewright.engine import Board, Game, Play, load
from puzzlewright.errors import InputError, LimitError

GameArgument: TypeAlias = Game | str | os.PathLike[str]
LevelArgument: TypeAlias = SupportsIndex | Iterable[SupportsIndex] | Literal["all"]
Observation: TypeAlias = NDArray[np.uint8]


class Episode(NamedTuple):
    level: int
    seed: str
    """Of the game's own generator."""


class Task:
    """A game, and the levels of it that episodes are drawn from."""

    def __init__(self, game: GameArgument, level: LevelArgument) -> None:
        self.game = game if isinstance(game, Game) else load(game)
        self.levels = _parse_levels(level, len(self.game.levels))
        boards = [self.game.board(level) for level in self.levels]
        height, width = max(board.height for board in boards), max(board.width for board in boards)
        self.shape = len(self.game.definition.objects), height, width

    @property
    def object_names(self) -> tuple[str, ...]:
        return tuple(thing.name for thing in self.game.definition.objects)

    @property
    def is_random(self) -> bool:
        """Episodes differ."""
        return len(self.levels) > 1 or self.game.uses_chance

    def observation_space(self) -> "spaces.Space[Any]":
        return spaces.Box(0, 1, self.shape, np.uint8)

    def action_space(self) -> "spaces.Space[Any]":
        return spaces.Discrete(len(self.game.keys))

    def check_options(self, options: Mapping[str, Any]) -> None:
        if unknown := options.keys() - Episode._fields:
            raise InputError(f"reset has no option {min(unknown)!r}; its options are 'level' and 'seed'")
        if "level" in options and options["level"] not in self.levels:
            raise InputError(f"level {options['level']!r} is not one of this environment's: {self.levels}")

    def draw(self, generator: np.random.Generator, options: Mapping[str, Any]) -> Episode:
        """The next episode. `options` may fix its level and its seed."""
        ticket = int(generator.integers(1 << 63)) if self.is_random else 0
        seed, index = divmod(ticket, len(self.levels))
        return Episode(int(options.get("level", self.levels[index])), str(options.get("seed", seed)))

    def begin(self, episode: Episode) -> Play | None:
        """None if the level's opening never ends."""
        self.game.program(self.game.board(episode.level))  # A level too large to run is the caller's error.
        try:
            play = self.game.play(*episode)
        except LimitError:
            return None
        return None if play.again else play

    def observe(self, board: Board) -> Observation:
        observation = np.zeros(self.shape, np.uint8)
        observation[:, : board.height, : board.width] = board.planes()
        return observation

    def board_in(self, observation: Observation, level: int) -> Board:
        """The inverse of `observe`."""
        width, height, *_ = self.game.levels[level - 1]
        columns = observation[:, :height, :width].transpose(0, 2, 1).reshape(len(observation), -1)
        packed = np.packbits(columns, axis=1, bitorder="little")
        bitboards = tuple(int.from_bytes(plane, "little") for plane in packed)
        return Board(self.game.definition, width, height, bitboards)


def _parse_levels(level: LevelArgument, count: int) -> tuple[int, ...]:
    try:
        if isinstance(level, str) and level == "all":
            levels = tuple(range(1, count + 1))
        else:
            levels = tuple(map(operator.index, level if isinstance(level, Iterable) else [level]))
    except TypeError:
        levels = ()
    if not levels:
        raise InputError(f"level must be a number, a list of numbers or 'all', not {level!r}")
    return levels
