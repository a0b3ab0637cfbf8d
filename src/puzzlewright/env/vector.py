"""Many copies of a game behind Gymnasium's vector interface."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from puzzlewright.env.fleet import Fleet
from puzzlewright.env.memory import Order
from puzzlewright.env.rendering import METADATA, Renderer
from puzzlewright.env.task import GameArgument, LevelArgument, Observation, Task
from puzzlewright.errors import InputError
from puzzlewright.resources import default_threads

DEFAULT_EPISODE_STEPS = 200
BYTES_PER_THREAD = 2 << 20
"""Of observations. Waking a thread costs more than copying fewer."""

Mask = NDArray[np.bool_]


class PuzzleScriptVectorEnv(VectorEnv[Observation, Any, NDArray[Any]]):
    """Returns what `SyncVectorEnv` returns for as many single environments, seeds included."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int,
        game: GameArgument,
        level: LevelArgument = 1,
        *,
        shaping: float = 0.0,
        render_mode: str | None = None,
        max_episode_steps: int | None = DEFAULT_EPISODE_STEPS,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        threads: int | None = None,
        copy: bool = True,
    ) -> None:
        step_limit = None if max_episode_steps == -1 else max_episode_steps
        for name, value in (("num_envs", num_envs), ("threads", threads), ("max_episode_steps", step_limit)):
            if value is not None and value < 1:
                raise InputError(f"{name} must be at least 1, not {value}")
        self._task = task = Task(game, level)
        self._renderer = Renderer(task, render_mode)
        self.game = task.game
        self.object_names = task.object_names
        self.moves = task.game.keys
        self._shaping = shaping
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self.copy = copy
        self.single_observation_space = task.observation_space()
        self.single_action_space = task.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        worthwhile = max(1, num_envs * math.prod(task.shape) // BYTES_PER_THREAD)
        threads = threads or min(default_threads(), worthwhile)
        self._fleet = Fleet(task, num_envs, threads, step_limit, is_shaped=bool(shaping))
        self._generators: list[np.random.Generator | None] = [None] * num_envs
        self._everyone = np.ones(num_envs, np.bool_)
        self._has_started = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        options = dict(options or {})
        mask = np.asarray(options.pop("reset_mask", self._everyone))
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_:
            raise InputError(f"reset_mask must be an array of {self.num_envs} booleans")
        if not self._has_started and not mask.all():
            raise ResetNeeded("the first reset must include every copy")
        self._task.check_options(options)
        self._seed(seed, mask)
        observations = self._reset(mask, options)
        self._has_started = True
        return observations, self._info(mask)

    def step(self, actions: Any) -> tuple[Observation, NDArray[Any], Mask, Mask, dict[str, Any]]:
        if not self._has_started:
            raise ResetNeeded("call reset before step")
        fleet = self._fleet
        self._take_actions(np.asarray(actions))
        ended = fleet.terminated | fleet.truncated
        if self.autoreset_mode is AutoresetMode.DISABLED and ended.any():
            raise ResetNeeded(f"copy {ended.argmax()} has ended, and autoreset is disabled")
        self._draw_episodes(ended, {})
        fleet.orders[:] = ended  # True is Order.RESET, and False is Order.STEP.
        before = fleet.distances.copy()
        observations = fleet.advance(copy=self.copy)
        rewards = fleet.won.astype(np.float64)
        if self._shaping:
            rewards += self._shaping * np.where(ended, 0, before - fleet.distances * ~fleet.won)
        terminated, truncated = fleet.terminated.copy(), fleet.truncated.copy()
        final = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and (ended := terminated | truncated).any():
            final = self._final_info(ended)
            self._reset(ended, {}, copy=False)
            observations[ended] = fleet.observations[ended]
        return observations, rewards, terminated, truncated, final | self._info(self._everyone)

    def render(self) -> tuple[Any, ...]:
        if not self._has_started:
            raise ResetNeeded("call reset before render")
        boards = map(self._task.board_in, self._fleet.observations, self._fleet.levels.tolist())
        return tuple(map(self._renderer.render, boards))

    def close_extras(self, **kwargs: Any) -> None:
        self._fleet.close()

    def _seed(self, seed: int | Sequence[int | None] | None, mask: Mask) -> None:
        if seed is None:
            return
        if isinstance(seed, int):
            super().reset(seed=seed)
            seed = range(seed, seed + self.num_envs)
        if len(seed) != self.num_envs:
            raise InputError(f"there are {len(seed)} seeds for {self.num_envs} copies")
        for copy in np.flatnonzero(mask).tolist() if self._task.is_random else ():
            if seed[copy] is not None:
                self._generators[copy] = seeding.np_random(seed[copy])[0]

    def _take_actions(self, actions: NDArray[Any]) -> None:
        if actions.shape == (self.num_envs,) and actions.dtype.kind in "iu":
            self._fleet.actions[:] = actions
            # Read without its sign, a negative action is too large.
            if self._fleet.actions.view(np.uint64).max() < len(self.moves):
                return
        raise InputError(f"actions must be {self.num_envs} integers from 0 to {len(self.moves) - 1}")

    def _draw_episodes(self, mask: Mask, options: Mapping[str, Any]) -> None:
        for copy in np.flatnonzero(mask).tolist() if self._task.is_random else ():
            generator = self._generators[copy] = self._generators[copy] or seeding.np_random()[0]
            self._fleet.assign(copy, self._task.draw(generator, options))

    def _reset(self, mask: Mask, options: Mapping[str, Any], *, copy: bool = True) -> Observation:
        self._draw_episodes(mask, options)
        self._fleet.orders[:] = np.where(mask, Order.RESET, Order.KEEP)
        return self._fleet.advance(copy=copy and self.copy)

    def _info(self, mask: Mask) -> dict[str, Any]:
        fleet = self._fleet
        return {
            "level": fleet.levels * mask,
            "_level": mask.copy(),
            "won": fleet.won & mask,
            "_won": mask.copy(),
        }

    def _final_info(self, ended: Mask) -> dict[str, Any]:
        observations = np.full(self.num_envs, None, object)
        for copy in np.flatnonzero(ended).tolist():
            observations[copy] = self._fleet.observations[copy].copy()
        return {
            "final_obs": observations,
            "_final_obs": ended.copy(),
            "final_info": self._info(ended),
            "_final_info": ended.copy(),
        }
