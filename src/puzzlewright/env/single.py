"""One copy of a game, as a thin face over `Play`."""

from numbers import Real
from typing import Any

import gymnasium
import numpy as np

from puzzlewright.engine import Board, Play
from puzzlewright.env.levels import LevelSet, Observation
from puzzlewright.env.loading import GameArgument, LevelArgument
from puzzlewright.env.rendering import METADATA, checked_mode, render
from puzzlewright.env.shaping import Distances
from puzzlewright.errors import InputError, check_argument


class PuzzleScriptEnv(gymnasium.Env[Observation, Any]):
    """It sets no limit on steps: `gymnasium.make` wraps it in one."""

    metadata = METADATA

    def __init__(
        self,
        game: GameArgument,
        level: LevelArgument = 1,
        *,
        shaping: float = 0.0,
        render_mode: str | None = None,
    ) -> None:
        check_argument("shaping", shaping, Real, "a number")
        self._levels = LevelSet(game, level)
        self.game = self._levels.game
        self.object_names = self._levels.object_names
        """One for each plane of an observation."""
        self.moves = self._levels.moves
        """One for each action."""
        self._shaping = shaping
        self._distances, self._distance = Distances(), 0
        self.render_mode = checked_mode(render_mode)
        self.observation_space = self._levels.observation_space()
        self.action_space = self._levels.action_space()
        self.play: Play | None = None
        """The episode under way. None before the first, and if its opening never ends."""
        self._board: Board | None = None
        self._level = 0
        self._is_over = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        self._levels.check_options(options or {})
        super().reset(seed=seed)
        episode = self._levels.draw(self.np_random, options or {})
        self.play = self._levels.begin(episode)
        self._board = self.play.board if self.play else episode.board
        self._level, self._is_over = episode.level, False
        self._distance = self._distances.of(self.play) if self._shaping and self.play else 0
        return self._levels.observe(self._board), {"level": self._level, "won": False}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._board is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        if not isinstance(np.asarray(action).tolist(), int) or not 0 <= action < len(self.moves):
            raise InputError(f"an action is an integer from 0 to {len(self.moves) - 1}, not {action!r}")
        reward, play = 0.0, self.play
        if play and not self._is_over and self._levels.press(play, int(action)):
            self._board, self._is_over = play.board, play.won
            before = self._distance
            self._distance = self._distances.of(play) if self._shaping and not play.won else 0
            reward = float(play.won + self._shaping * (before - self._distance))
        else:
            self._is_over = True
        info = {"level": self._level, "won": bool(play and play.won)}
        return self._levels.observe(self._board), reward, self._is_over, False, info

    def render(self) -> Any:
        if self._board is None:
            raise gymnasium.error.ResetNeeded("call reset before render")
        return render(self._board, self.render_mode, self._levels.shape)
