"""Many copies of a game, in batches that the kernel steps."""

import itertools
import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlewright.engine import Board, machine
from puzzlewright.engine.chance import seeded_generator
from puzzlewright.engine.moves import key_code
from puzzlewright.engine.program import Program
from puzzlewright.engine.state import GENERATOR_BYTES
from puzzlewright.env.levels import Episode, LevelSet, Observation
from puzzlewright.env.library import KERNELS
from puzzlewright.env.memory import CopyBatch, EpisodeStatus, LevelGroup, Operation
from puzzlewright.env.shaping import new_estimates
from puzzlewright.errors import LimitError
from puzzlewright.native.layout import MAX_LANES, Int64s, address_of
from puzzlewright.search.heuristic import LaneEstimates, estimate_lanes

REMEMBERED_LEVELS = 20_000
REMEMBERED_HEURISTICS = 4 * MAX_LANES


@dataclass(frozen=True, eq=False)
class _Start:
    """What all episodes on one level begin with."""

    board: Board
    program: Program
    bitboards: Int64s
    status: EpisodeStatus

    @property
    def group_key(self) -> tuple[int, int, int]:
        return self.board.width, self.board.height, self.board.objects


def _prepare(levels: LevelSet, board: Board) -> _Start:
    program = levels.game.program(board)
    tables, written = program.tables, program.planes.from_board(board)
    bitboards = np.zeros(tables.lasting_slots // 64, np.int64)
    bitboards[: len(written)] = written
    status = EpisodeStatus.PLAYING
    if levels.game.definition.prelude.run_rules_on_level_start:
        play = levels.begin(Episode(0, board, "1"))
        # An opening that draws no number with one seed is the same for every seed.
        if tables.uses_chance and not (play and play.position.generator == seeded_generator("1")):
            status = EpisodeStatus.OPENING
        elif play:
            bitboards[:] = play.position.bitboards
            status = EpisodeStatus.WON if play.won else status
        else:
            status = EpisodeStatus.STUCK
    if tables.has_restart_planes:
        # The lanes have no start in common, so each keeps the whole of its own.
        bitboards[len(written) : 2 * len(written)] ^= written
    return _Start(board, program, bitboards, status)


class _Batch:
    """A `CopyBatch`, with the groups that its copies have met so far."""

    def __init__(self, struct: CopyBatch, copies: slice, shape: tuple[int, ...], distances: Int64s) -> None:
        self.struct, self.copies = struct, copies
        self._shape, self._distances = shape, distances
        self._size = copies.stop - copies.start
        self._groups: dict[tuple[int, int, int], tuple[int, LevelGroup]] = {}
        self._starts: list[_Start | None] = [None] * self._size
        self._lanes: Counter[_Start] = Counter()
        """Those that play each level."""
        self._estimates = lru_cache(REMEMBERED_HEURISTICS)(self._new_estimates)

    def assign(self, lane: int, start: _Start, seed: str) -> None:
        index, group = self._groups.get(start.group_key) or self._add_group(start)
        if start.program.tables.uses_chance:
            generators = group.state.generators.reshape(-1, GENERATOR_BYTES)
            generators[lane] = np.frombuffer(seeded_generator(seed), np.uint8)
        if (before := self._starts[lane]) is start:
            return
        self._starts[lane] = start
        self._lanes[start] |= 1 << lane
        if before:
            self._lanes[before] ^= 1 << lane
            if not self._lanes[before]:
                del self._lanes[before]
        group.starts.reshape(self._size, -1)[lane] = start.bitboards
        struct = self.struct
        struct.group_of[lane], struct.start_of[lane] = index, id(start)
        struct.status_at_start[lane] = start.status

    def advance(self) -> None:
        KERNELS.call("advance", self.struct)
        for start, lanes in self._lanes.items() if len(self._distances) else ():
            estimate_lanes(self._estimates(start), lanes)

    def _add_group(self, start: _Start) -> tuple[int, LevelGroup]:
        tables, (_, height, width) = start.program.tables, self._shape
        state = machine.new_state(start.program, self._size, has_restart_key=False)
        state.incoming = np.zeros_like(start.bitboards)
        x, y = np.divmod(np.arange(tables.span), tables.height)
        offsets = np.array(start.program.planes.objects)[:, None] * height * width + y * width + x
        group = LevelGroup(
            state=state,
            starts=np.zeros(self._size * len(start.bitboards), np.int64),
            offsets=offsets.astype(np.int32).ravel(),
            generators_before=np.zeros(len(state.generators) if tables.uses_chance else 0, np.uint8),
        )
        self.struct.groups = np.append(self.struct.groups, address_of(group))
        return self._groups.setdefault(start.group_key, (len(self._groups), group))

    def _new_estimates(self, start: _Start) -> LaneEstimates:
        _, group = self._groups[start.group_key]
        return new_estimates(start.program, start.board, group.state, self._distances)


class Stepper:
    """Set `actions`, call `step` or `reset`, and read the other arrays. Each has a row per copy.

    The action after the last of the moves does nothing, but counts as a step.
    """

    def __init__(
        self, levels: LevelSet, size: int, threads: int, step_limit: int | None, is_shaped: bool
    ) -> None:
        if np.prod(levels.shape) >= 1 << 31:
            raise LimitError(f"An observation of shape {levels.shape} is past the limit of 2 GB.")
        self._arguments = levels, size, threads, step_limit, is_shaped
        self._operations = np.full(size, Operation.RESET, np.uint8)
        self.actions, self.levels, self.steps = np.zeros((3, size), np.int64)
        self.observations: Observation = np.zeros((size, *levels.shape), np.uint8)
        self.won, self.terminated, self.truncated = np.zeros((3, size), np.bool_)
        self.distances = np.zeros(size if is_shaped else 0, np.int64)
        self.episodes: dict[int, Episode] = {}
        """By copy."""
        self._history: list[NDArray[np.unsignedinteger]] = []
        """The actions of the latest steps. A copy's episode is the last `steps[copy]` of them."""
        self._action_type = np.min_scalar_type(len(levels.moves))
        self.clock = 0
        """The steps so far."""
        self._prepare = lru_cache(REMEMBERED_LEVELS)(lambda board: _prepare(levels, board))

        # Every thread gets as many batches as the others.
        count = min(size, threads * -(-size // (threads * MAX_LANES)))
        bounds = [size * index // count for index in range(count + 1)]
        batches = [self._new_batch(levels, slice(*pair), step_limit) for pair in itertools.pairwise(bounds)]
        self._lanes = [(batch, lane) for batch in batches for lane in range(len(batch.struct.steps))]
        self._batches_by_thread = [batches[thread::threads] for thread in range(min(threads, count))]
        self._pools: dict[int, ThreadPoolExecutor] = {}
        """By process, since threads do not survive a fork."""
        KERNELS.load()

    def _new_batch(self, levels: LevelSet, copies: slice, step_limit: int | None) -> _Batch:
        size = copies.stop - copies.start
        struct = CopyBatch(
            **{name: machine.KERNELS.address(name) for name in ("load_board", "play_move", "play_opening")},
            groups=np.zeros(0, np.int64),
            movements=np.array([key_code(key) for key in levels.moves], np.int32),
            observation_size=self.observations[0].size,
            step_limit=step_limit or np.iinfo(np.int64).max,
            operations=self._operations[copies],
            actions=self.actions[copies],
            group_of=np.zeros(size, np.int64),
            start_of=np.zeros(size, np.int64),
            status_at_start=np.zeros(size, np.uint8),
            statuses=np.zeros(size, np.uint8),
            steps=self.steps[copies],
            observations=self.observations[copies].reshape(-1),
            won=self.won[copies].view(np.uint8),
            terminated=self.terminated[copies].view(np.uint8),
            truncated=self.truncated[copies].view(np.uint8),
        )
        return _Batch(struct, copies, levels.shape, self.distances[copies])

    def assign(self, copy: int, episode: Episode) -> None:
        """Chooses what a copy plays from its reset, which must come next."""
        batch, lane = self._lanes[copy]
        batch.assign(lane, self._prepare(episode.board), episode.seed)
        self.episodes[copy], self.levels[copy] = episode, episode.level

    def step(self, resetting: NDArray[np.bool_], *, copy: bool) -> Observation:
        """Resets some copies, and gives the others their `actions`."""
        self._operations[:] = resetting  # True is RESET, and False is STEP.
        self.clock += 1
        if not self.clock % 256:
            del self._history[: max(0, len(self._history) - self.steps.max())]
        self._history.append(self.actions.astype(self._action_type))
        return self._advance(copy)

    def reset(self, resetting: NDArray[np.bool_], *, copy: bool) -> Observation:
        self._operations[:] = np.where(resetting, Operation.RESET, Operation.KEEP)
        return self._advance(copy)

    def latest_actions(self, copy: int, count: int) -> list[int]:
        return [actions.item(copy) for actions in self._history[len(self._history) - count :]]

    def close(self) -> None:
        if pool := self._pools.pop(os.getpid(), None):
            pool.shutdown()

    def _advance(self, copy: bool) -> Observation:
        """Returns the observations: with `copy` in an array of their own."""
        target = np.empty_like(self.observations) if copy else self.observations
        own, *others = self._batches_by_thread
        if others and os.getpid() not in self._pools:
            self._pools[os.getpid()] = ThreadPoolExecutor(len(others), "environment")
        futures = [self._pools[os.getpid()].submit(self._work, batches, target) for batches in others]
        try:
            self._work(own, target)
        finally:
            for future in futures:
                future.result()
        return target

    def _work(self, batches: list[_Batch], target: Observation) -> None:
        for batch in batches:
            batch.advance()
            if target is not self.observations:
                target[batch.copies] = self.observations[batch.copies]

    def __reduce__(self) -> tuple[Any, ...]:
        """Structs hold addresses, so a twin builds its own and plays the episodes again."""
        return Stepper, self._arguments, (self.episodes, self.steps, self.clock, self._history)

    def __setstate__(self, saved: tuple[dict[int, Episode], Int64s, int, list[NDArray[Any]]]) -> None:
        episodes, steps, self.clock, self._history = saved
        for copy, episode in episodes.items():
            self.assign(copy, episode)
        if episodes:
            self.reset(steps >= 0, copy=False)
        for ago in range(steps.max(), 0, -1):
            self.actions[:] = self._history[-ago]
            self._operations[:] = np.where(steps >= ago, Operation.STEP, Operation.KEEP)
            self._advance(copy=False)
