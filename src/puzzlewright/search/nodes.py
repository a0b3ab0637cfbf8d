"""The states that a search has seen: their records, and the table in which they are looked up."""

from functools import partial

import numpy as np

from puzzlewright.native.layout import VECTOR_WORDS, Int32s, Int64s
from puzzlewright.native.memory import commit, reserve
from puzzlewright.search.budget import MEGABYTE, Budget, OutOfMemory
from puzzlewright.search.library import KERNELS
from puzzlewright.search.memory import (
    DEPTH_SHIFT,
    KEY_SHIFT,
    LOW_HALF,
    MAX_NODES,
    SHARD_BITS,
    Codebook,
    Edge,
    NodeStore,
    OldShard,
    StoreCounter,
)
from puzzlewright.search.problem import Problem

ROOT = 0

_FIRST_TABLE_BITS = 16
_SHARED_TABLE = 1 << 18
"""A table with more slots than this is worth moving on several threads."""
_USUAL_LOAD, _MOST_LOAD = 0.6, 0.85
_SLICE_WORDS = 1 << 24
"""Long jobs are done in slices of this much, with a look at the clock between them."""


def reserve_words(size: int) -> Int64s:
    """Address space of `size` bytes, or of less if the system refuses. What grows in it need not move."""
    while True:
        try:
            return reserve(max(size, MEGABYTE) // 8 * 8).view(np.int64)
        except MemoryError:
            if size <= MEGABYTE:
                raise
            size //= 4


class Nodes:
    """Numbered from 0, which is the problem's origin. With `has_roots`, the caller adds the first ones."""

    def __init__(
        self, problem: Problem, budget: Budget, *, keeps_edges: bool, has_roots: bool = False
    ) -> None:
        self._keys, self._budget = problem.keys, budget
        self.root_count = 1
        slots, records = problem.program.tables.lasting_slots, reserve_words(budget.memory_limit)
        self._table_room = reserve_words(budget.memory_limit // 2)
        state_start = 1 + (-(-len(self._keys) // 2) if keeps_edges else 0)
        prefix_words = int(problem.program.tables.uses_chance or has_roots)
        self.store = store = NodeStore(
            codebook=Codebook(
                origin=problem.origin,
                bit_of_slot=np.zeros(slots, np.int32),
                slot_of_bit=np.empty(slots, np.int32),
            ),
            counters=np.zeros(len(StoreCounter), np.int64),
            key_count=len(self._keys),
            size=1,
            records=records,
            edges=records.view(np.int32),
            keeps_edges=keeps_edges,
            state_start=state_start,
            prefix_words=prefix_words,
            state_words=prefix_words + 1,
            record_words=state_start + prefix_words + 1,
            table=self._table_room[: 1 << _FIRST_TABLE_BITS],
            table_bits=_FIRST_TABLE_BITS,
        )
        # The root differs from the origin in nothing, so its state and its hash are all zeros.
        self._claim(1, store.record_words, len(store.table))
        store.table[0] = ROOT + 1
        self._halves()[:, 2 : 2 * state_start] = Edge.UNKNOWN

    def __len__(self) -> int:
        return self.store.size

    @property
    def edges(self) -> Int32s:
        """For each node and key, a node or an `Edge`."""
        return self._halves()[:, 2 : 2 + len(self._keys)]

    @property
    def is_too_narrow(self) -> bool:
        """The codebook has outgrown the records."""
        return self._bits > 64 * (self.store.state_words - self.store.prefix_words)

    def path(self, node: int) -> str:
        """The moves by which a node was first reached."""
        if node < self.root_count:
            return ""
        return self.path_through(int(self.store.records[node * self.store.record_words]))

    def path_through(self, move: int) -> str:
        """The path to a move's node, and then its key. A record begins with the move that made it."""
        records, words, keys = self.store.records.data, self.store.record_words, []
        while True:
            keys.append(self._keys[(move & (1 << DEPTH_SHIFT) - 1) >> KEY_SHIFT])
            if move & LOW_HALF < self.root_count:
                return "".join(reversed(keys))
            move = records[(move & LOW_HALF) * words]

    def make_room(self, more: int) -> None:
        """Raises `OutOfMemory`, and leaves the nodes whole, unless that many more will fit."""
        store, most = self.store, len(self) + more
        try:
            while most > _USUAL_LOAD * len(store.table):
                self._grow_table(most)
        except OutOfMemory:
            if most > _MOST_LOAD * len(store.table):
                raise
        self._claim(most, store.record_words, len(store.table))

    def widen(self) -> None:
        """Gives the records room for the whole codebook."""
        store, old_words = self.store, self.store.record_words
        needed = -(-self._bits // 64)
        # A little to spare, since every record has to move.
        state_words = store.prefix_words + needed + needed // 8
        self._claim(store.size, store.state_start + state_words, len(store.table))
        store.state_words, store.record_words = state_words, store.state_start + state_words
        step = max(1, _SLICE_WORDS // store.record_words)
        for end in range(store.size, 0, -step):
            self._budget.check()
            KERNELS.call("widen", store, old_words, max(0, end - step), end)

    def close(self) -> None:
        self._budget.release(self)

    @property
    def _bits(self) -> int:
        return int(self.store.counters[StoreCounter.BITS])

    def _halves(self) -> Int32s:
        return self.store.edges[: 2 * len(self) * self.store.record_words].reshape(len(self), -1)

    def _claim(self, nodes: int, record_words: int, table_slots: int) -> None:
        if nodes > MAX_NODES or nodes * record_words > len(self.store.records):
            raise OutOfMemory
        self._budget.claim(self, 8 * (nodes * record_words + table_slots))
        try:
            commit(self.store.records, 8 * nodes * record_words)
            commit(self._table_room, 8 * table_slots)
        except MemoryError:
            raise OutOfMemory from None

    def _grow_table(self, nodes: int) -> None:
        """Doubles it in place. Shard `s` moves to where `2s` and `2s + 1` were, so the last go first."""
        store, budget, slots = self.store, self._budget, len(self.store.table)
        if 2 * slots > len(self._table_room):
            raise OutOfMemory
        self._claim(nodes, store.record_words, 2 * slots)
        shards = list(store.table.reshape(1 << SHARD_BITS, -1))
        first_shard, shards[0] = shards[0], shards[0].copy()
        first_shard[:] = 0
        store.table = self._table_room[: 2 * slots]
        store.table_bits += 1

        def move(wave: list[Int64s], threads: int, thread: int) -> None:
            old = OldShard(entries=wave[0], filled=np.empty(2 * len(wave[0]) // VECTOR_WORDS, np.uint8))
            for shard in wave[thread::threads]:
                if slots > _SHARED_TABLE:
                    budget.check()
                old.entries = shard
                KERNELS.call("rehash", store, old)

        for bits in range(SHARD_BITS, -1, -1):
            wave = shards[1 << bits >> 1 : 1 << bits]
            threads = min(budget.threads, len(wave)) if slots > _SHARED_TABLE else 1
            budget.in_parallel(partial(move, wave, threads), threads)
