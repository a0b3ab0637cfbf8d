"""The states that a search has seen: their records, and the table in which they are looked up."""

from functools import partial

import numpy as np

from puzzlewright.native.layout import VECTOR_WORDS, Int32s, Int64s, zeros
from puzzlewright.native.memory import commit, reserve
from puzzlewright.search.budget import MEGABYTE, Budget, OutOfMemory
from puzzlewright.search.graph_memory import (
    MAX_NODES,
    SHARD_BITS,
    Codebook,
    NodeStore,
    Rehashing,
    StoreCounter,
)
from puzzlewright.search.library import KERNELS
from puzzlewright.search.problem import Problem
from puzzlewright.search.threads import in_parallel

ROOT = 0

_FIRST_TABLE_BITS = 13
_SHARED_TABLE = 1 << 18
"""A table with more slots than this is worth moving on several threads."""
_USUAL_LOAD, _MOST_LOAD = 0.6, 0.85
_SPARE_BYTES = MEGABYTE
"""Records are given this much room ahead, and an eighth more, so that kernels seldom pause for it."""
_SLICE_WORDS = 1 << 24
"""Long jobs are done in slices of this much, with a look at the clock between them."""


def _reserve_words(size: int) -> Int64s:
    """Address space of `size` bytes, or of less if the system refuses. What grows in it need not move."""
    while True:
        try:
            return reserve(max(size, MEGABYTE) // 8 * 8).view(np.int64)
        except MemoryError:
            if size <= MEGABYTE:
                raise
            size //= 4


def _codebook(problem: Problem) -> Codebook:
    slots = problem.program.tables.lasting_slots
    return Codebook(origin=problem.origin, bit_of_slot=zeros(slots), slot_of_bit=zeros(slots))


class Nodes:
    """Empty at first. They are numbered from 0, as they are found."""

    def __init__(
        self, problem: Problem, budget: Budget, columns: int, keeps_edges: bool, has_roots: bool
    ) -> None:
        self._budget = budget
        tables, records = problem.program.tables, _reserve_words(budget.memory_limit)
        self._table_room = _reserve_words(budget.memory_limit // 2)
        state_start = 1 + -(-(len(problem.keys) if keeps_edges else columns) // 2)
        prefix_words = int(tables.uses_chance or has_roots or len(problem.throttle) > 0)
        self.store = NodeStore(
            codebook=_codebook(problem),
            counters=np.zeros(len(StoreCounter), np.int64),
            key_count=len(problem.keys),
            records=records,
            columns=records.view(np.int32),
            keeps_edges=keeps_edges,
            state_start=state_start,
            prefix_words=prefix_words,
            state_words=prefix_words + 1,
            record_words=state_start + prefix_words + 1,
            table=self._table_room[: 1 << _FIRST_TABLE_BITS],
            table_bits=_FIRST_TABLE_BITS,
        )

    def __len__(self) -> int:
        return self.store.size

    @property
    def records(self) -> Int64s:
        """A row for each node."""
        return self.store.records[: len(self) * self.store.record_words].reshape(len(self), -1)

    @property
    def states(self) -> Int64s:
        """For each node, the bits of the codebook."""
        return self.records[:, self.store.state_start + self.store.prefix_words :]

    @property
    def edges(self) -> Int32s:
        """For each node and key, a node or an `Edge`."""
        return self.records.view(np.int32)[:, 2 : 2 + self.store.key_count]

    @property
    def slot_of_bit(self) -> Int32s:
        return self.store.codebook.slot_of_bit[: self.store.counters[StoreCounter.BITS]]

    def turn_to(self, problem: Problem, budget: Budget) -> None:
        """For a problem with as many keys, whose roots are yet to be planted."""
        self.store.codebook, self.store.counters[StoreCounter.BITS] = _codebook(problem), 0
        self._budget = budget

    def make_room(self, more: int) -> None:
        """Raises `OutOfMemory`, and leaves the nodes whole, unless that many more will fit."""
        store, most = self.store, len(self) + more
        if store.counters[StoreCounter.IS_TABLE_FULL]:
            raise OutOfMemory
        try:
            while most > _USUAL_LOAD * len(store.table):
                self._grow_table(most)
            ample = most + most // 8 + _SPARE_BYTES // (8 * store.record_words)
            self._claim(min(ample, int(_USUAL_LOAD * len(store.table))), store.record_words, len(store.table))
        except OutOfMemory:
            if most > _MOST_LOAD * len(store.table):
                raise
            self._claim(most, store.record_words, len(store.table))

    def widen(self, bits: int) -> None:
        """Gives the records room for a codebook of this many bits."""
        store, old_words, needed = self.store, self.store.record_words, -(-bits // 64)
        # A little to spare, since every record has to move.
        state_words = store.prefix_words + max(1, needed + needed // 8)
        self._claim(store.size, store.state_start + state_words, len(store.table))
        store.state_words, store.record_words = state_words, store.state_start + state_words
        step = max(1, _SLICE_WORDS // store.record_words)
        for end in range(store.size, 0, -step):
            if end < store.size:
                self._budget.check()
            KERNELS.call("widen", store, old_words, max(0, end - step), end)

    def _claim(self, nodes: int, record_words: int, table_slots: int) -> None:
        if nodes > MAX_NODES or nodes * record_words > len(self.store.records):
            raise OutOfMemory
        self._budget.claim(self, 8 * (nodes * record_words + table_slots))
        try:
            commit(self.store.records, 8 * nodes * record_words)
            commit(self._table_room, 8 * table_slots)
        except MemoryError:
            raise OutOfMemory from None
        self.store.room = nodes

    def _grow_table(self, nodes: int) -> None:
        """Doubles it in place, the last shards first. Those of one wave do not land on each other."""
        store, budget, slots = self.store, self._budget, len(self.store.table)
        if 2 * slots > len(self._table_room):
            raise OutOfMemory
        self._claim(nodes, store.record_words, 2 * slots)
        store.table = self._table_room[: 2 * slots]
        store.table_bits += 1
        size = slots >> SHARD_BITS

        def move(shards: list[tuple[int, int]], threads: int, thread: int) -> None:
            room = Rehashing(
                first_shard=np.empty(size, np.int64), filled=np.empty(2 * size // VECTOR_WORDS, np.uint8)
            )
            for first, end in shards[thread::threads]:
                KERNELS.call("rehash", store, room, first, end)
                if slots > _SHARED_TABLE:
                    budget.check()

        if slots <= _SHARED_TABLE:
            return move([(0, 1 << SHARD_BITS)], 1, 0)
        for bits in range(SHARD_BITS, -1, -1):
            wave = [(shard, shard + 1) for shard in range(1 << bits >> 1, 1 << bits)]
            threads = min(budget.threads, len(wave))
            in_parallel(partial(move, wave, threads), threads, budget)
        return None
