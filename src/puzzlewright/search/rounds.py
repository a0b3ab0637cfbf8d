"""Allocates the memory in which a graph's rounds run."""

import numpy as np

from puzzlewright.engine.machine import KERNELS as ENGINE
from puzzlewright.engine.moves import key_code
from puzzlewright.native.layout import MAX_LANES, VECTOR_BYTES, VECTOR_WORDS, LaneArray, aligned_zeros, zeros
from puzzlewright.search.budget import Budget, OutOfMemory
from puzzlewright.search.graph_memory import ENDINGS, TILE, NodeStore, Round, RoundCounter, Workspace
from puzzlewright.search.problem import Problem
from puzzlewright.search.pruning.memory import NO_DEADLOCKS, Deadlocks
from puzzlewright.search.walk_memory import KEY_BITS, Walks
from puzzlewright.search.walking import NO_WALKS

MOST_KEYS_AT_ONCE = 32
_STEPS = 16 * MAX_LANES
_NO_LANES, _NO_WORDS, _NO_HALVES = LaneArray(0), np.zeros(0, np.int64), np.zeros(0, np.int32)


class RoundMemory:
    """A round, and a workspace for each thread. Their arrays are made anew when larger ones are needed."""

    def __init__(
        self, problem: Problem, budget: Budget, store: NodeStore, most_roots: int, walks: Walks | None
    ) -> None:
        self._problem, self._budget, self._state_words = problem, budget, 0
        # One node's actions must fit, with a place to spare.
        most_steps = _STEPS + len(walks.busy) if walks else 0
        has_plain_keys = (
            store.key_count <= 1 << KEY_BITS and not store.keeps_edges and not len(problem.throttle)
        )
        self.round = Round(
            store=store,
            counters=zeros(len(RoundCounter)),
            play_move=ENGINE.address("play_move"),
            key_codes=np.array([key_code(key) for key in problem.keys], np.int32),
            throttle=problem.throttle,
            stops_at_win=not store.keeps_edges,
            picked=zeros(problem.lanes),
            nodes=np.empty(max(most_steps, problem.lanes), np.int32),
            is_in_actions=walks is not None,
            walks=walks or NO_WALKS,
            steps=np.empty(most_steps or problem.lanes * has_plain_keys, np.int64),
            moved_bits=np.empty(most_steps, np.int64),
            targets=_NO_HALVES,
            most_lanes=problem.lanes,
            chunk=max(1, min(store.key_count, MOST_KEYS_AT_ONCE)),
            tiles=_NO_LANES,
            tile_words=_NO_WORDS,
            kept=_NO_LANES,
            ended=_NO_LANES,
            fresh=_NO_WORDS,
            first_node=_NO_HALVES,
            endings=zeros(most_roots * ENDINGS),
        )
        self.workspaces: list[Workspace] = []

    @property
    def chunk_bytes(self) -> int:
        return self.round.chunk * (self.round.store.state_words + 5) * TILE * VECTOR_BYTES

    def turn_to(self, problem: Problem, budget: Budget) -> None:
        """For a problem with the same keys and lanes."""
        before, self._problem, self._budget = self._problem, problem, budget
        self._claim(len(self.round.kept) // self.round.chunk, len(self.workspaces))
        for workspace in self.workspaces:
            workspace.state = problem.take_over(before, workspace.state, budget.stop_flag)
            workspace.deadlocks = _deadlocks(problem)

    def fit_picks(self, count: int) -> None:
        round = self.round
        if (more := count - len(round.picked)) > 0:
            room = np.empty(more, np.int32)
            round.picked, round.nodes = (
                np.concatenate([round.picked, room]),
                np.concatenate([round.nodes, room]),
            )

    def make_room(self, blocks: int, threads: int) -> None:
        round, words = self.round, self.round.store.state_words
        held = len(round.kept) if words == self._state_words else 0
        if blocks <= held and threads <= round.workspace_count:
            return
        chunks = 1 << (-(-max(blocks, held) // round.chunk) - 1).bit_length()
        blocks, threads = chunks * round.chunk, max(threads, len(self.workspaces))
        self._claim(chunks, threads)
        try:
            while len(self.workspaces) < threads:
                self.workspaces.append(self._new_workspace())
            round.tiles = LaneArray(blocks * (words + 1) * TILE)
            round.tile_words = round.tiles.memory.view(np.int64)
            round.fresh = np.empty(threads * blocks * VECTOR_WORDS, np.int64)
            round.first_node = np.empty(blocks * VECTOR_WORDS, np.int32)
            round.targets = np.empty(blocks * MAX_LANES if round.is_in_actions else 0, np.int32)
            for workspace in self.workspaces:
                _size(workspace, blocks, words)
            round.ended, round.kept = LaneArray(blocks * ENDINGS), LaneArray(blocks)
        except MemoryError:
            raise OutOfMemory from None
        round.workspace_count, self._state_words = threads, words

    def _claim(self, chunks: int, threads: int) -> None:
        # A state touches its slots, and about as much again in journals.
        state_bytes = 2 * self._problem.slots * -(-self.round.most_lanes // 8)
        self._budget.claim(self, chunks * self.chunk_bytes + threads * state_bytes)

    def _new_workspace(self) -> Workspace:
        problem = self._problem
        return Workspace(
            state=problem.state_at_origin(self._budget.stop_flag),
            deadlocks=_deadlocks(problem),
            prefixes=zeros(MAX_LANES),
            new_prefixes=zeros(MAX_LANES),
            parents=_NO_LANES,
            grandparents=_NO_LANES,
            parent_words=_NO_WORDS,
            grandparent_words=_NO_WORDS,
            queue=_NO_WORDS,
            answers=_NO_WORDS,
            places=_NO_WORDS,
            like_nodes=_NO_HALVES,
            like_candidates=_NO_HALVES,
        )


def _deadlocks(problem: Problem) -> Deadlocks:
    return problem.deadlocks.copy() if problem.deadlocks else NO_DEADLOCKS


def _size(workspace: Workspace, blocks: int, words: int) -> None:
    workspace.parents, workspace.grandparents = LaneArray(words * TILE), LaneArray(words * TILE)
    workspace.parent_words = workspace.parents.memory.view(np.int64)
    workspace.grandparent_words = workspace.grandparents.memory.view(np.int64)
    lists = aligned_zeros(32 * blocks * MAX_LANES).view(np.int64).reshape(4, -1)
    workspace.queue, workspace.answers, workspace.places, likes = lists
    workspace.like_nodes, workspace.like_candidates = likes.view(np.int32).reshape(2, -1)
