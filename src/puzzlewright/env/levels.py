"""What the single and the vector environment agree on: the spaces, and how an episode starts and moves."""

import reprlib
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from puzzlewright.engine import Board, Play
from puzzlewright.env.loading import GameArgument, LevelArgument, load_levels
from puzzlewright.errors import InputError, LimitError

Observation: TypeAlias = NDArray[np.uint8]


class Episode(NamedTuple):
    level: int
    """As `info` reports it."""
    board: Board
    seed: str
    """Of the game's own generator."""


class LevelSet:
    """A game, and the levels that episodes are drawn from. A list with boards in it numbers them itself."""

    def __init__(self, game: GameArgument, level: LevelArgument) -> None:
        self.game, entries = load_levels(game, level)
        numbers = [entry for entry in entries if isinstance(entry, int)]
        self._has_boards = len(numbers) < len(entries)
        self._numbers = range(1, len(entries) + 1) if self._has_boards else numbers
        self._boards = dict(zip(self._numbers, map(self.game.board, entries), strict=True))
        boards = self._boards.values()
        height, width = max(board.height for board in boards), max(board.width for board in boards)
        self.shape = len(self.game.definition.objects), height, width
        largest = Board(self.game.definition, width, height, (0,) * self.shape[0])
        self.moves = self.game.keys_for(largest)
        """One for each action. A click outside a smaller level does nothing."""
        self.may_refuse = self.game.may_refuse(largest)
        """A player lacks some of them at times, and they then do nothing."""
        self.object_names = tuple(thing.name for thing in self.game.definition.objects)
        self.is_random = len(entries) > 1 or self.game.uses_chance
        """Episodes differ."""

    def observation_space(self) -> "spaces.Space[Any]":
        return spaces.Box(0, 1, self.shape, np.uint8)

    def action_space(self) -> "spaces.Space[Any]":
        return spaces.Discrete(len(self.moves))

    def check_options(self, options: Mapping[str, Any]) -> None:
        if unknown := options.keys() - {"level", "seed"}:
            raise InputError(f"reset has no option {min(unknown)!r}; its options are 'level' and 'seed'")
        level, (_, height, width) = options.get("level"), self.shape
        if isinstance(level, Board):
            if self.game.board(level).width > width or level.height > height:
                raise InputError(
                    f"the board given as level is larger than an observation, {width} by {height}"
                )
        elif "level" in options and level not in self._numbers:
            raise InputError(
                f"level {level!r} is not one of this environment's: {reprlib.repr(self._numbers)}"
            )

    def draw(self, generator: np.random.Generator | None, options: Mapping[str, Any]) -> Episode:
        """The next episode. `options` may fix its level and its seed."""
        ticket = int(generator.integers(1 << 63)) if generator and self.is_random else 0
        seed, index = divmod(ticket, len(self._numbers))
        level, text = options.get("level", self._numbers[index]), str(options.get("seed", seed))
        if isinstance(level, Board):
            return Episode(0, self.game.board(level), text)
        return Episode(int(level), self._boards[int(level)], text)

    def begin(self, episode: Episode) -> Play | None:
        """None if the level's opening never ends, or leaves the level."""
        self.game.program(episode.board)  # A level too large to run is the caller's error.
        is_numbered = episode.level and not self._has_boards
        try:
            play = self.game.play(episode.level if is_numbered else episode.board, episode.seed)
        except LimitError:
            return None
        return None if play.again or play.exit else play

    def refuses(self, play: Play, action: int) -> bool:
        return self.may_refuse and (action == len(self.moves) or bool(play.refusal(self.moves[action])))

    def press(self, play: Play, action: int) -> bool:
        """Plays an action, and says whether its move came to an end inside the level."""
        try:
            if not self.refuses(play, action):
                play.press(self.moves[action])
        except LimitError:
            return False
        return not play.again and not play.exit

    def observe(self, board: Board) -> Observation:
        observation = np.zeros(self.shape, np.uint8)
        observation[:, : board.height, : board.width] = board.planes()
        return observation
