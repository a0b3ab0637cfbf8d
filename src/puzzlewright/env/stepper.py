"""Many copies of a game, in squads that the kernel steps."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlewright.engine import Board, machine
from puzzlewright.engine.chance import seeded_generator
from puzzlewright.engine.program import Program
from puzzlewright.engine.state import GENERATOR_BYTES
from puzzlewright.env.library import KERNELS
from puzzlewright.env.memory import Fate, Order, Squad, Stage
from puzzlewright.env.task import Episode, Observation, Task
from puzzlewright.errors import LimitError
from puzzlewright.native.layout import MAX_LANES, Int32s, Int64s
from puzzlewright.search.heuristic import LaneEstimates, estimate_lanes, new_heuristic


class _Level(NamedTuple):
    """What the stages of one level share."""

    program: Program
    board: Board
    start: Int64s
    fate_at_start: Fate
    runs_opening: bool
    offsets: Int32s


def _prepare(task: Task, level: int) -> _Level:
    board = task.game.board(level)
    program = task.game.program(board)
    tables, episode = program.tables, Episode(level, "1")
    start = np.zeros(tables.lasting_slots // 64, np.int64)
    start[: tables.object_planes * tables.words] = program.planes.from_board(board)
    play = task.begin(episode)
    # An opening that draws no number with one seed is the same for every seed.
    is_fixed = not tables.uses_chance or bool(
        play and play.position.generator == seeded_generator(episode.seed)
    )
    fate = Fate.PLAYING
    if is_fixed and play:
        start, fate = play.position.bitboards, Fate.WON if play.won else Fate.PLAYING
    elif is_fixed:
        fate = Fate.STUCK
    _, height, width = task.shape
    x, y = np.divmod(np.arange(tables.span), tables.height)
    offsets = np.array(program.planes.objects)[:, None] * height * width + y * width + x
    return _Level(program, board, start, fate, not is_fixed, offsets.astype(np.int32).ravel())


def _new_stage(level: _Level, lanes: int) -> Stage:
    state = machine.new_state(
        level.program, lanes, start=level.program.planes.from_board(level.board), has_restart_key=False
    )
    state.incoming = np.zeros_like(level.start)
    return Stage(
        state=state,
        start=level.start,
        fate_at_start=level.fate_at_start,
        runs_opening=level.runs_opening,
        offsets=level.offsets,
        generators_before=np.zeros(len(state.generators) if state.tables.uses_chance else 0, np.uint8),
    )


class _Unit(NamedTuple):
    copies: slice
    squad: Squad
    stages: list[Stage]
    estimates: list[LaneEstimates]
    """One for each stage, with shaping."""


class Fleet:
    """Set `orders` and `actions`, call `advance`, and read the other arrays. Each has a row per copy."""

    def __init__(self, task: Task, size: int, threads: int, step_limit: int | None, is_shaped: bool) -> None:
        if np.prod(task.shape) >= 1 << 31:
            raise LimitError(f"An observation of shape {task.shape} is past the limit of 2 GB.")
        self._arguments = task, size, threads, step_limit, is_shaped
        self._uses_chance = task.game.uses_chance
        self._stage_of_level = {level: index for index, level in enumerate(dict.fromkeys(task.levels))}
        self.orders = np.full(size, Order.RESET, np.uint8)
        self.actions = np.zeros(size, np.int64)
        self.levels = np.full(size, task.levels[0], np.int64)
        self.observations: Observation = np.zeros((size, *task.shape), np.uint8)
        self.won, self.terminated, self.truncated = np.zeros((3, size), np.bool_)
        self.distances = np.zeros(size if is_shaped else 0, np.int64)
        self._stage_of, self._steps = np.zeros((2, size), np.int64)
        self._fates = np.zeros(size, np.uint8)

        levels = [_prepare(task, level) for level in self._stage_of_level]
        # Every thread gets as many squads as the others.
        count = min(size, threads * -(-size // (threads * MAX_LANES)))
        bounds = [size * index // count for index in range(count + 1)]
        self._units = [
            self._new_unit(task, levels, slice(*pair), step_limit) for pair in itertools.pairwise(bounds)
        ]
        self._seats = [(unit, lane) for unit in self._units for lane in range(len(unit.squad.orders))]
        self._shifts = [self._units[thread::threads] for thread in range(min(threads, count))]
        self._pool = ThreadPoolExecutor(threads, "environment")
        KERNELS.load()

    def _new_unit(self, task: Task, levels: list[_Level], copies: slice, step_limit: int | None) -> _Unit:
        stages = [_new_stage(level, copies.stop - copies.start) for level in levels]
        estimates = [
            LaneEstimates(
                heuristic=new_heuristic(level.program, level.board),
                state=stage.state,
                distances=self.distances[copies],
            )
            for level, stage in zip(levels, stages, strict=True)
            if len(self.distances)
        ]
        squad = Squad(
            **{name: machine.KERNELS.address(name) for name in ("load_board", "play_move", "play_opening")},
            stages=np.array([stage._as_parameter_.value for stage in stages], np.int64),
            movements=np.array(
                [-1 if key.movement is None else key.movement for key in task.game.keys], np.int32
            ),
            observation_size=self.observations[0].size,
            step_limit=step_limit or np.iinfo(np.int64).max,
            orders=self.orders[copies],
            actions=self.actions[copies],
            stage_of=self._stage_of[copies],
            fates=self._fates[copies],
            steps=self._steps[copies],
            observations=self.observations[copies].reshape(-1),
            won=self.won[copies].view(np.uint8),
            terminated=self.terminated[copies].view(np.uint8),
            truncated=self.truncated[copies].view(np.uint8),
        )
        return _Unit(copies, squad, stages, estimates)

    def assign(self, copy: int, episode: Episode) -> None:
        """Chooses what a copy plays from its reset, which the next `advance` must order."""
        self.levels[copy] = episode.level
        self._stage_of[copy] = index = self._stage_of_level[episode.level]
        if self._uses_chance:
            unit, lane = self._seats[copy]
            generators = unit.stages[index].state.generators.reshape(-1, GENERATOR_BYTES)
            generators[lane] = np.frombuffer(seeded_generator(episode.seed), np.uint8)

    def advance(self, *, copy: bool) -> Observation:
        """Returns the observations: with `copy` in an array of their own."""
        target = np.empty_like(self.observations) if copy else self.observations
        others = [self._pool.submit(self._work, shift, target) for shift in self._shifts[1:]]
        try:
            self._work(self._shifts[0], target)
        finally:
            for other in others:
                other.result()
        return target

    def close(self) -> None:
        self._pool.shutdown()

    def _work(self, shift: list[_Unit], target: Observation) -> None:
        for copies, squad, stages, estimates in shift:
            KERNELS.call("advance", squad)
            for stage, of_stage in zip(stages, estimates, strict=False):
                estimate_lanes(of_stage, stage.members)
            if target is not self.observations:
                target[copies] = self.observations[copies]

    def __reduce__(self) -> tuple[Any, ...]:
        """Structs hold addresses, so a twin builds its own and takes over what they point to."""
        members = [stage.members for unit in self._units for stage in unit.stages]
        return Fleet, self._arguments, (self._lasting_arrays(), members)

    def __setstate__(self, saved: tuple[list[NDArray[Any]], list[int]]) -> None:
        for array, content in zip(self._lasting_arrays(), saved[0], strict=True):
            array[...] = content
        stages = [stage for unit in self._units for stage in unit.stages]
        for stage, members in zip(stages, saved[1], strict=True):
            stage.members = members

    def _lasting_arrays(self) -> list[NDArray[Any]]:
        arrays: list[NDArray[Any]] = [value for value in vars(self).values() if isinstance(value, np.ndarray)]
        for state in (stage.state for unit in self._units for stage in unit.stages):
            arrays += [state.slots.memory, state.occupied, state.population, state.generators]
        return arrays
