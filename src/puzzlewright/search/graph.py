"""The centre of every search: the nodes that it has seen, and the one way to see more."""

from functools import cached_property
from typing import Protocol

from puzzlewright.native.layout import Int32s
from puzzlewright.search.budget import MEGABYTE, MEMORY_LIMIT, Budget, LimitReached
from puzzlewright.search.library import KERNELS
from puzzlewright.search.memory import RoundCounter, StoreCounter
from puzzlewright.search.nodes import Nodes
from puzzlewright.search.problem import Problem
from puzzlewright.search.results import Finding
from puzzlewright.search.rounds import RoundMemory

_ROUND_BYTES = 2 * MEGABYTE
"""Of successors, on one thread. Several threads take longer rounds, since they meet three times in each."""
_ALONE_AT_ONCE = 8


class Search(Protocol):
    """Searches differ only in which nodes they ask their graph to expand next."""

    def step(self) -> Finding:
        """Does a little work, and returns all that it knows. Raises `LimitReached`."""

    def close(self) -> None:
        """Gives its memory back to the budget."""


class Graph:
    """Without edges, the round that finds a win stores nothing, and so must be the last."""

    def __init__(self, problem: Problem, budget: Budget, *, keeps_edges: bool = False) -> None:
        self.problem, self.budget = problem, budget
        self.nodes = Nodes(problem, budget, keeps_edges=keeps_edges)
        self.expanded = 0
        self.has_cut = False
        """A bound stopped some move, so nothing is known of where it leads."""
        self.endless: str | None = None
        """The first moves found that start a chain which never ends."""
        self._side_by_side = RoundMemory(problem, budget, self.nodes.store, problem.lanes)

    def __len__(self) -> int:
        return len(self.nodes)

    @property
    def round_size(self) -> int:
        """How many nodes it is best to expand at once."""
        budget, lanes = self.budget, self.problem.lanes
        batches = self._round_blocks // max(1, len(self.problem.keys))
        return lanes * int(max(1, min(batches, (budget.state_limit - budget.expanded) / lanes)))

    def expand(self, nodes: Int32s) -> str | None:
        """Tries every key on the nodes, and returns the first solution. New nodes are numbered on.

        Raises `LimitReached`. After `OutOfMemory` the graph is whole, and the nodes can be tried again.
        """
        self.budget.check_states()
        memory, keys = self._side_by_side, len(self.problem.keys)
        return self._expand(memory, nodes, self._round_blocks if keys > memory.chunk else len(nodes) * keys)

    def close(self) -> None:
        for part in (self.nodes, self._side_by_side, self._alone):
            part.close()

    @cached_property
    def _alone(self) -> RoundMemory:
        return RoundMemory(self.problem, self.budget, self.nodes.store, 1)

    @property
    def _round_blocks(self) -> int:
        budget, memory, threads = self.budget, self._side_by_side, self.budget.threads
        size = min(_ROUND_BYTES * (1 if threads == 1 else 4 * threads), budget.memory_limit // 16)
        return memory.chunk * int(max(threads, size // memory.chunk_bytes))

    def _expand(self, memory: RoundMemory, nodes: Int32s, at_once: int) -> str | None:
        """In rounds of `at_once` blocks."""
        blocks = -(-len(nodes) // memory.lanes) * len(self.problem.keys)
        solution, expanded = None, len(nodes)
        for first in range(0, blocks, max(1, at_once)):
            threads = self._play(memory, nodes, first, min(at_once, blocks - first))
            round = memory.round
            is_last = round.first_win >= 0 and round.stops_at_win
            if round.counters[RoundCounter.IS_OVERWORKED] and not is_last and memory is self._side_by_side:
                # The lanes share one bound on work, so each move gets another try with the bound to itself.
                return self._expand(self._alone, nodes, _ALONE_AT_ONCE * memory.chunk)
            self.has_cut |= bool(round.has_cut)
            if self.endless is None and round.first_endless >= 0:
                self.endless = self.nodes.path_through(round.first_endless)
            if solution is None and round.first_win >= 0:
                solution = self.nodes.path_through(round.first_win)
            if is_last:
                expanded = min(expanded, (round.winning_batch + 1) * memory.lanes)
                break
            self._store(memory, threads)
        self.expanded += expanded
        self.budget.expanded += expanded
        return solution

    def _play(self, memory: RoundMemory, nodes: Int32s, first_block: int, blocks: int) -> int:
        """Packs some of the nodes' successors in the round, and returns how many threads did so."""
        threads = min(self.budget.threads, max(1, blocks // memory.chunk // 2))
        most_new = min(len(nodes) * len(self.problem.keys), min(len(nodes), memory.lanes) * blocks)

        def play_share(thread: int) -> None:
            if KERNELS.call("expand", memory.round, memory.workspaces[thread]):
                raise IndexError("the engine went out of bounds")

        while True:
            memory.make_room(blocks, threads)
            self.nodes.make_room(most_new)
            round = memory.round
            round.nodes, round.node_count, round.counters[:] = nodes, len(nodes), 0
            round.first_block, round.most_blocks = first_block, blocks
            self.budget.in_parallel(play_share, threads)
            self.budget.check()
            if not self.nodes.is_too_narrow or round.counters[RoundCounter.HAS_WON]:
                break
            self.nodes.widen()
        KERNELS.call("survey", round)
        return threads

    def _store(self, memory: RoundMemory, threads: int) -> None:
        """Makes nodes of the round's new states."""
        round, nodes, budget = memory.round, self.nodes, self.budget
        before = len(nodes)

        def on_each_thread(kernel: str) -> None:
            budget.in_parallel(
                lambda at: KERNELS.call(kernel, round, memory.workspaces[at], at, threads), threads
            )

        on_each_thread("deduplicate")
        if nodes.store.counters[StoreCounter.IS_TABLE_FULL]:
            raise LimitReached(MEMORY_LIMIT)
        KERNELS.call("number_nodes", round, threads)
        on_each_thread("write_nodes")
        budget.states += len(nodes) - before
