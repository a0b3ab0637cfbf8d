"""Many copies of a game behind Gymnasium's vector interface."""

import math
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from puzzlewright.engine import Play
from puzzlewright.env.levels import Episode, LevelSet, Observation
from puzzlewright.env.loading import GameArgument, LevelArgument
from puzzlewright.env.rendering import METADATA, checked_mode, render
from puzzlewright.env.stepper import Stepper
from puzzlewright.errors import InputError, check_argument
from puzzlewright.resources import default_threads

DEFAULT_EPISODE_STEPS = 200
BYTES_PER_THREAD = 2 << 20
"""Of observations. Waking a thread costs more than copying fewer."""

Mask = NDArray[np.bool_]
_IN_COMMON = (
    "game",
    "moves",
    "object_names",
    "observation_space",
    "action_space",
    "render_mode",
    "metadata",
    "spec",
)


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
            if value is not None and not (isinstance(value, Integral) and int(value) >= 1):
                raise InputError(f"{name} must be at least 1, and a whole number, not {value!r}")
        check_argument("shaping", shaping, Real, "a number")
        self._levels = levels = LevelSet(game, level)
        self.game = levels.game
        self.object_names = levels.object_names
        self.moves = levels.moves
        self._shaping = shaping
        self.num_envs = num_envs
        self.render_mode = checked_mode(render_mode)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self.copy = copy
        self.single_observation_space = levels.observation_space()
        self.single_action_space = levels.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        worthwhile = max(1, num_envs * math.prod(levels.shape) // BYTES_PER_THREAD)
        threads = threads or min(default_threads(), worthwhile)
        self._stepper = Stepper(levels, num_envs, threads, step_limit, is_shaped=bool(shaping))
        self._generators: list[np.random.Generator | None] = [None] * num_envs
        self._everyone = np.ones(num_envs, np.bool_)
        self._has_started = False
        self._episodes_differ = levels.is_random
        self._plays: dict[int, tuple[tuple[Episode, int], Play | None, int]] = {}
        """For each copy that was asked: its episode and when that began, played as far as some step."""

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        options = dict(options or {})
        mask = np.asarray(options.pop("reset_mask", self._everyone))
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_:
            raise InputError(f"reset_mask must be an array of {self.num_envs} booleans")
        if not self._has_started and not mask.all():
            raise ResetNeeded("the first reset must include every copy")
        self._levels.check_options(options)
        self._seed(seed, mask)
        self._draw_episodes(mask, options)
        observations = self._stepper.reset(mask, copy=self.copy)
        self._has_started = True
        return observations, self._info(mask)

    def step(self, actions: Any) -> tuple[Observation, NDArray[Any], Mask, Mask, dict[str, Any]]:
        if not self._has_started:
            raise ResetNeeded("call reset before step")
        stepper = self._stepper
        self._take_actions(np.asarray(actions))
        ended = stepper.terminated | stepper.truncated
        if self.autoreset_mode is AutoresetMode.DISABLED and ended.any():
            raise ResetNeeded(f"copy {ended.argmax()} has ended, and autoreset is disabled")
        if self._levels.may_refuse:
            self._drop_refused(~ended)
        self._draw_episodes(ended, {})
        before = stepper.distances.copy()
        observations = stepper.step(ended, copy=self.copy)
        rewards = stepper.won.astype(np.float64)
        if self._shaping:
            rewards += self._shaping * np.where(ended, 0, before - stepper.distances * ~stepper.won)
        terminated, truncated = stepper.terminated.copy(), stepper.truncated.copy()
        final = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and (ended := terminated | truncated).any():
            final = self._final_info(ended)
            self._draw_episodes(ended, {})
            stepper.reset(ended, copy=False)
            observations[ended] = stepper.observations[ended]
        return observations, rewards, terminated, truncated, final | self._info(self._everyone)

    def render(self) -> tuple[Any, ...]:
        if not self._has_started:
            raise ResetNeeded("call reset before render")
        frames = []
        for copy, planes in enumerate(self._stepper.observations):
            start = self._stepper.episodes[copy].board
            board = self.game.board_from_planes(planes[:, : start.height, : start.width])
            frames.append(render(board, self.render_mode, self._levels.shape))
        return tuple(frames)

    def get_play(self, copy: int) -> Play | None:
        """A copy's episode as a play of its own, which is made by pressing the same keys."""
        if not 0 <= copy < self.num_envs:
            raise InputError(f"copy must be from 0 to {self.num_envs - 1}, not {copy}")
        if not self._has_started:
            return None
        play = self._play(copy)
        return play and play.copy()

    def _play(self, copy: int) -> Play | None:
        episode, steps = self._stepper.episodes[copy], int(self._stepper.steps[copy])
        identity = episode, self._stepper.clock - steps
        known, play, done = self._plays.get(copy, (None, None, 0))
        if known != identity:
            play, done = self._levels.begin(episode), 0
        if play:
            for action in self._stepper.latest_actions(copy, steps - done):
                self._levels.press(play, action)
        self._plays[copy] = identity, play, steps
        return play

    def _drop_refused(self, stepping: Mask) -> None:
        """Only a play knows its camera and its clock, so here each copy is followed by one."""
        actions = self._stepper.actions
        for copy in np.flatnonzero(stepping).tolist():
            if (play := self._play(copy)) and self._levels.refuses(play, actions[copy]):
                actions[copy] = len(self.moves)

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """For each copy, what the single environment's attribute or method of this name would give."""
        if name == "render":
            return self.render(*args, **kwargs)
        if name == "play":
            return tuple(map(self.get_play, range(self.num_envs)))
        if name == "np_random":
            return tuple(map(self._generator, range(self.num_envs)))
        if name not in _IN_COMMON:
            known = ", ".join(["play", "render", "np_random", *_IN_COMMON])
            raise AttributeError(f"a copy has no attribute {name!r} to give; it has {known}")
        return (getattr(self, f"single_{name}" if name.endswith("_space") else name),) * self.num_envs

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def close_extras(self, **kwargs: Any) -> None:
        self._stepper.close()

    def _seed(self, seed: int | Sequence[int | None] | None, mask: Mask) -> None:
        if seed is None:
            return
        if isinstance(seed, int):
            super().reset(seed=seed)
            seed = range(seed, seed + self.num_envs)
        if len(seed) != self.num_envs:
            raise InputError(f"there are {len(seed)} seeds for {self.num_envs} copies")
        for copy in np.flatnonzero(mask).tolist() if self._levels.is_random else ():
            if seed[copy] is not None:
                self._generators[copy] = seeding.np_random(seed[copy])[0]

    def _take_actions(self, actions: NDArray[Any]) -> None:
        if actions.shape == (self.num_envs,) and actions.dtype.kind in "iu":
            self._stepper.actions[:] = actions
            # Read without its sign, a negative action is too large.
            if self._stepper.actions.view(np.uint64).max() < len(self.moves):
                return
        raise InputError(f"actions must be {self.num_envs} integers from 0 to {len(self.moves) - 1}")

    def _generator(self, copy: int) -> np.random.Generator:
        generator = self._generators[copy] = self._generators[copy] or seeding.np_random()[0]
        return generator

    def _draw_episodes(self, mask: Mask, options: Mapping[str, Any]) -> None:
        self._episodes_differ |= bool(options)
        for copy in mask.nonzero()[0].tolist() if self._episodes_differ or not self._has_started else ():
            generator = self._generator(copy) if self._levels.is_random else None
            self._stepper.assign(copy, self._levels.draw(generator, options))

    def _info(self, mask: Mask) -> dict[str, Any]:
        stepper = self._stepper
        return {
            "level": stepper.levels * mask,
            "_level": mask.copy(),
            "won": stepper.won & mask,
            "_won": mask.copy(),
        }

    def _final_info(self, ended: Mask) -> dict[str, Any]:
        observations = np.full(self.num_envs, None, object)
        for copy in np.flatnonzero(ended).tolist():
            observations[copy] = self._stepper.observations[copy].copy()
        return {
            "final_obs": observations,
            "_final_obs": ended.copy(),
            "final_info": self._info(ended),
            "_final_info": ended.copy(),
        }
