"""The states that a search has seen, and the one way to see more: expanding a list of nodes."""

from functools import partial

import numpy as np

from puzzlewright.engine.machine import KERNELS as ENGINE
from puzzlewright.native.layout import (
    MAX_LANES,
    VECTOR_BYTES,
    VECTOR_WORDS,
    Int32s,
    Int64s,
    LaneArray,
    aligned_zeros,
)
from puzzlewright.search.effort import MEGABYTE, MEMORY_LIMIT, Halted, OutOfRoom
from puzzlewright.search.library import KERNELS
from puzzlewright.search.memory import (
    KEY_SHIFT,
    LOW_HALF,
    MAX_NODES,
    SHARD_BITS,
    TILE,
    Codebook,
    Edge,
    OldShard,
    Shared,
    Store,
    Worker,
)
from puzzlewright.search.problem import Problem

ROOT = 0

_FIRST_TABLE_BITS = 15
_SHARED_TABLE = 1 << 18
"""A table with more slots than this is worth moving on several threads."""
_USUAL_LOAD, _MOST_LOAD = 0.6, 0.85
_ROUND_BYTES = 2 * MEGABYTE
"""Of successors, on one thread. Several threads take longer rounds, since they meet three times in each."""
_SLICE_WORDS = 1 << 24
"""Long jobs are done in slices of this much, with a look at the clock between them."""


def reserve(size: int) -> Int64s:
    """Zeroed address space, which costs nothing until it is written. What grows in it need not move."""
    while True:
        try:
            return aligned_zeros(size // 8 * 8).view(np.int64)
        except MemoryError:
            size //= 4


class Graph:
    """Without edges, the round that finds a win stores nothing, and so must be the last."""

    def __init__(self, problem: Problem, *, keeps_edges: bool = False) -> None:
        self.problem = problem
        self.expanded = 0
        self.has_cut = False
        """A bound stopped some move, so nothing is known of where it leads."""
        self._effort = problem.effort
        self._workers: list[Worker] = []
        self._batches = 0
        tables, keys = problem.program.tables, problem.keys
        state_start = 1 + (-(-len(keys) // 2) if keeps_edges else 0)
        draw_words = int(bool(tables.uses_chance))
        records = reserve(max(self._effort.memory_limit, MEGABYTE))
        self._table_room = reserve(max(self._effort.memory_limit // 2, MEGABYTE))
        nothing, no_lanes = np.zeros(0, np.int64), LaneArray(0)
        self.store = Store(
            codebook=Codebook(
                origin=problem.origin,
                bit_of_slot=np.zeros(tables.lasting_slots, np.int32),
                slot_of_bit=np.empty(tables.lasting_slots, np.int32),
            ),
            shared=np.zeros(len(Shared), np.int64),
            play_move=ENGINE.address("play_move"),
            lanes=problem.lanes,
            movements=np.array([-1 if key.movement is None else key.movement for key in keys], np.int32),
            size=1,
            records=records,
            edges=records.view(np.int32),
            keeps_edges=keeps_edges,
            state_start=state_start,
            draw_words=draw_words,
            state_words=draw_words + 1,
            record_words=state_start + draw_words + 1,
            table=self._table_room[: 1 << _FIRST_TABLE_BITS],
            table_bits=_FIRST_TABLE_BITS,
            nodes=np.zeros(0, np.int32),
            tiles=no_lanes,
            tile_words=nothing,
            kept=no_lanes,
            won=no_lanes,
            cut=no_lanes,
            fresh=nothing,
            first_node=np.zeros(0, np.int32),
        )
        # The root differs from the origin in nothing, so its state and its hash are all zeros.
        self.store.edges[2 : 2 * state_start] = Edge.UNKNOWN
        self.store.table[0] = ROOT + 1

    def __len__(self) -> int:
        return self.store.size

    @property
    def bits(self) -> int:
        """In the codebook."""
        return int(self.store.shared[Shared.BITS])

    @property
    def round_size(self) -> int:
        """How many nodes it is best to expand at once."""
        threads = self._effort.threads
        size = min(_ROUND_BYTES * (1 if threads == 1 else 4 * threads), self._effort.memory_limit // 16)
        return max(threads, size // self._batch_bytes) * self.problem.lanes

    @property
    def edges(self) -> Int32s:
        """For each node and key, a node or an `Edge`."""
        halves = 2 * self.store.record_words
        return self.store.edges[: len(self) * halves].reshape(-1, halves)[:, 2 : 2 + len(self.problem.keys)]

    def close(self) -> None:
        self._effort.release(self)

    def path(self, node: int) -> str:
        """The moves by which a node was first reached."""
        moves = []
        while node != ROOT:
            header = int(self.store.records[node * self.store.record_words])
            moves.append(self.problem.keys[header >> KEY_SHIFT & 7])
            node = header & LOW_HALF
        return "".join(reversed(moves))

    def expand(self, nodes: Int32s) -> str | None:
        """Tries every key on the nodes, and returns the first solution. New nodes are numbered on.

        Raises `Halted`. After `OutOfRoom` the graph is whole, and the round can be tried again.
        """
        store, effort, lanes = self.store, self._effort, self.problem.lanes
        batches = -(-len(nodes) // lanes)
        threads = min(effort.threads, max(1, batches // 2))
        store.nodes, store.node_count = nodes, len(nodes)
        while True:
            self._make_room(batches, threads)
            store.shared[Shared.NEXT_BATCH] = store.shared[Shared.HAS_WON] = 0
            effort.share(self._expand_share, threads)
            effort.check()
            if self.bits <= 64 * (store.state_words - store.draw_words) or store.shared[Shared.HAS_WON]:
                break
            self._widen()
        KERNELS.call("survey", store, min(batches, int(store.shared[Shared.NEXT_BATCH])))
        self.has_cut |= bool(store.has_cut)
        solution = None
        if store.first_win >= 0:
            block, lane = divmod(store.first_win, MAX_LANES)
            batch, key = divmod(block, len(self.problem.keys))
            solution = self.path(int(nodes[batch * lanes + lane])) + self.problem.keys[key]
            if not store.keeps_edges:
                self._count(min(len(nodes), (batch + 1) * lanes), 0)
                return solution
        before = store.size
        effort.share(
            lambda thread: KERNELS.call("sift", store, self._workers[thread], thread, threads), threads
        )
        if store.shared[Shared.IS_TABLE_FULL]:
            raise Halted(MEMORY_LIMIT)
        KERNELS.call("tally", store, threads)
        effort.share(
            lambda thread: KERNELS.call("file", store, self._workers[thread], thread, threads), threads
        )
        self._count(len(nodes), store.size - before)
        return solution

    def _count(self, expanded: int, states: int) -> None:
        self.expanded += expanded
        self._effort.expanded += expanded
        self._effort.states += states

    def _expand_share(self, thread: int) -> None:
        if KERNELS.call("expand", self.store, self._workers[thread]):
            raise IndexError("the engine went out of bounds")

    @property
    def _batch_bytes(self) -> int:
        return len(self.problem.keys) * (self.store.state_words + 5) * TILE * VECTOR_BYTES

    def _claim(self, nodes: int, record_words: int, table_slots: int) -> None:
        if nodes > MAX_NODES or nodes * record_words > len(self.store.records):
            raise OutOfRoom
        scratch = self._batches * self._batch_bytes + len(self._workers) * self.problem.state_bytes
        self._effort.claim(self, 8 * (nodes * record_words + table_slots) + scratch)

    def _make_room(self, batches: int, threads: int) -> None:
        """For a round in which every successor is new."""
        store = self.store
        most = store.size + store.node_count * len(self.problem.keys)
        try:
            if batches > self._batches or threads > len(self._workers):
                self._allocate_round(max(batches, self._batches), max(threads, len(self._workers)))
            while most > _USUAL_LOAD * len(store.table):
                self._grow_table(most)
        except (OutOfRoom, MemoryError):
            if (
                most > _MOST_LOAD * len(store.table)
                or batches > self._batches
                or threads > len(self._workers)
            ):
                raise OutOfRoom from None
        self._claim(most, store.record_words, len(store.table))

    def _allocate_round(self, batches: int, threads: int) -> None:
        store = self.store
        batches = 1 << (batches - 1).bit_length()
        blocks = batches * len(self.problem.keys)
        states = [worker.state for worker in self._workers]
        states += [self.problem.new_state() for _ in range(threads - len(states))]
        self._batches = 0
        store.tiles = LaneArray(blocks * (store.state_words + 1) * TILE)
        store.tile_words = store.tiles.memory.view(np.int64)
        store.kept, store.won, store.cut = LaneArray(blocks), LaneArray(blocks), LaneArray(blocks)
        store.first_node = np.empty(blocks * VECTOR_WORDS, np.int32)
        store.fresh = np.empty(threads * blocks * VECTOR_WORDS, np.int64)
        workers = []
        for state in states:
            parents, grandparents = LaneArray(store.state_words * TILE), LaneArray(store.state_words * TILE)
            workers.append(
                Worker(
                    state=state,
                    parents=parents,
                    parent_words=parents.memory.view(np.int64),
                    grandparents=grandparents,
                    grandparent_words=grandparents.memory.view(np.int64),
                    draws=np.zeros(MAX_LANES, np.int64),
                    queue=aligned_zeros(8 * blocks * MAX_LANES).view(np.int64),
                    answers=aligned_zeros(8 * blocks * MAX_LANES).view(np.int64),
                    like_nodes=aligned_zeros(4 * blocks * MAX_LANES).view(np.int32),
                    like_candidates=aligned_zeros(4 * blocks * MAX_LANES).view(np.int32),
                    places=aligned_zeros(8 * blocks * MAX_LANES).view(np.int64),
                )
            )
        self._batches, self._workers = batches, workers

    def _grow_table(self, nodes: int) -> None:
        """Doubles it in place. Shard `s` moves to where `2s` and `2s + 1` were, so the last go first."""
        store, effort, slots = self.store, self._effort, len(self.store.table)
        if 2 * slots > len(self._table_room):
            raise OutOfRoom
        self._claim(nodes, store.record_words, 2 * slots)
        shards = list(store.table.reshape(1 << SHARD_BITS, -1))
        first_shard, shards[0] = shards[0], shards[0].copy()
        first_shard[:] = 0
        store.table = self._table_room[: 2 * slots]
        store.table_bits += 1

        def move(wave: list[Int64s], threads: int, thread: int) -> None:
            for shard in wave[thread::threads]:
                effort.check()
                filled = np.zeros(2 * len(shard) // VECTOR_WORDS, np.uint8)
                KERNELS.call("rehash", store, OldShard(entries=shard, filled=filled))

        for bits in range(SHARD_BITS, -1, -1):
            wave = shards[1 << bits >> 1 : 1 << bits]
            threads = min(effort.threads, len(wave)) if slots > _SHARED_TABLE else 1
            effort.share(partial(move, wave, threads), threads)

    def _widen(self) -> None:
        store, old_words = self.store, self.store.record_words
        needed = -(-self.bits // 64)
        # A little to spare, since every record has to move.
        state_words = store.draw_words + needed + needed // 8
        self._claim(store.size, store.state_start + state_words, len(store.table))
        store.state_words, store.record_words = state_words, store.state_start + state_words
        step = max(1, _SLICE_WORDS // store.record_words)
        for end in range(store.size, 0, -step):
            self._effort.check()
            KERNELS.call("widen", store, old_words, max(0, end - step), end)
        self._batches = 0
