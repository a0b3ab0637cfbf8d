"""Allocates the memory in which a round of expansion runs."""

import numpy as np

from puzzlewright.engine.machine import KERNELS as ENGINE
from puzzlewright.engine.moves import key_code
from puzzlewright.engine.state import State
from puzzlewright.native.layout import MAX_LANES, VECTOR_BYTES, VECTOR_WORDS, LaneArray, aligned_zeros
from puzzlewright.search.budget import Budget, OutOfMemory
from puzzlewright.search.memory import TILE, NodeStore, Round, RoundCounter, Workspace
from puzzlewright.search.problem import Problem
from puzzlewright.search.pruning.memory import NO_DEADLOCKS

MOST_KEYS_AT_ONCE = 32


class RoundMemory:
    """A round of some width and a workspace for each thread, kept until a larger one is needed."""

    round: Round

    def __init__(self, problem: Problem, budget: Budget, store: NodeStore, lanes: int) -> None:
        self.lanes = lanes
        self.chunk = max(1, min(store.key_count, MOST_KEYS_AT_ONCE))
        """So many blocks go to a thread at a time: a whole batch, unless there are clicks."""
        self.workspaces: list[Workspace] = []
        self._problem, self._budget, self._store = problem, budget, store
        self._chunks = self._state_words = 0

    @property
    def chunk_bytes(self) -> int:
        return self.chunk * (self._store.state_words + 5) * TILE * VECTOR_BYTES

    def make_room(self, blocks: int, threads: int) -> None:
        chunks = -(-blocks // self.chunk)
        is_wide_enough = self._state_words == self._store.state_words
        if is_wide_enough and chunks <= self._chunks and threads <= len(self.workspaces):
            return
        chunks = 1 << (max(chunks, self._chunks if is_wide_enough else 1) - 1).bit_length()
        states = [workspace.state for workspace in self.workspaces]
        threads = max(threads, len(states))
        # A state touches its slots, and about as much again in journals.
        state_bytes = 2 * self._problem.slots * -(-self.lanes // 8)
        self._budget.claim(self, chunks * self.chunk_bytes + threads * state_bytes)
        try:
            while len(states) < threads:
                states.append(self._problem.state_at_origin(self.lanes, self._budget.stop_flag))
            blocks = chunks * self.chunk
            workspaces = [self._new_workspace(state, blocks) for state in states]
            self.round, self.workspaces = self._new_round(blocks, threads), workspaces
        except MemoryError:
            raise OutOfMemory from None
        self._chunks, self._state_words = chunks, self._store.state_words

    def close(self) -> None:
        self._budget.release(self)

    def _new_round(self, blocks: int, threads: int) -> Round:
        store = self._store
        tiles = LaneArray(blocks * (store.state_words + 1) * TILE)
        return Round(
            store=store,
            counters=np.zeros(len(RoundCounter), np.int64),
            play_move=ENGINE.address("play_move"),
            lanes=self.lanes,
            key_codes=np.array([key_code(key) for key in self._problem.keys], np.int32),
            stops_at_win=not store.keeps_edges,
            nodes=np.zeros(0, np.int32),
            most_blocks=blocks,
            chunk=self.chunk,
            tiles=tiles,
            tile_words=tiles.memory.view(np.int64),
            kept=LaneArray(blocks),
            won=LaneArray(blocks),
            endless=LaneArray(blocks),
            cut=LaneArray(blocks),
            fresh=np.empty(threads * blocks * VECTOR_WORDS, np.int64),
            first_node=np.empty(blocks * VECTOR_WORDS, np.int32),
        )

    def _new_workspace(self, state: State, blocks: int) -> Workspace:
        parents, grandparents = (LaneArray(self._store.state_words * TILE) for _ in range(2))
        queue, answers, places, likes = aligned_zeros(32 * blocks * MAX_LANES).view(np.int64).reshape(4, -1)
        like_nodes, like_candidates = likes.view(np.int32).reshape(2, -1)
        return Workspace(
            state=state,
            deadlocks=self._problem.deadlocks.copy() if self._problem.deadlocks else NO_DEADLOCKS,
            parents=parents,
            parent_words=parents.memory.view(np.int64),
            grandparents=grandparents,
            grandparent_words=grandparents.memory.view(np.int64),
            prefixes=np.zeros(MAX_LANES, np.int64),
            queue=queue,
            answers=answers,
            like_nodes=like_nodes,
            like_candidates=like_candidates,
            places=places,
        )
