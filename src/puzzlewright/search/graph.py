"""The centre of every search: the nodes that it has seen, and the one way to see more.

`kernels/rounds.py` does the work. This gives it memory and threads when it pauses for them.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from puzzlewright.native.layout import Int32s, Int64s, Struct, zeros
from puzzlewright.search.budget import MEGABYTE, Budget, OutOfMemory
from puzzlewright.search.graph_memory import (
    COST_SHIFT,
    ENDINGS,
    LOW_HALF,
    MAX_NODES,
    Ending,
    Path,
    Pause,
    Tree,
)
from puzzlewright.search.library import KERNELS
from puzzlewright.search.nodes import ROOT, Nodes
from puzzlewright.search.problem import Problem
from puzzlewright.search.results import Finding, Reason
from puzzlewright.search.rounds import RoundMemory
from puzzlewright.search.threads import in_parallel
from puzzlewright.search.walk_memory import Walks

_ROUND_BYTES = 2 * MEGABYTE
"""Of successors, on one thread. Several threads take longer rounds, since they meet three times in each."""
NO_END = 1 << 62
_SAMPLE, _FEWEST_PLACES, _MOST_STEPS = 64, 4, 1.5
"""Of nodes; the places that each must reach, and the steps that each place may have."""
_KEPT_TABLE_BITS = 14
"""A graph that starts again does not spread a small search over the table of a large one."""
_BARE_ROOT = Tree(
    headers=zeros(1),
    prefixes=zeros(1),
    states=zeros(1),
    slot_of_bit=zeros(1),
    expanded=0,
    endings=zeros(ENDINGS),
    nodes=zeros(1),
)


class Graph:
    """Its root is the problem's origin. With `most_roots`, the caller plants them.

    Each node has its edges, or so many `columns` for the strategy. Without edges, the first win ends it.
    """

    def __init__(
        self,
        problem: Problem,
        budget: Budget,
        tree: Tree | None = None,
        *,
        columns: int = 0,
        keeps_edges: bool = False,
        walks: Walks | None = None,
        most_roots: int = 0,
        most_threads: int = NO_END,
    ) -> None:
        self.problem, self.budget, self._most_threads = problem, budget, most_threads
        self.nodes = Nodes(problem, budget, columns, keeps_edges, has_roots=most_roots > 0)
        self.memory = RoundMemory(problem, budget, self.nodes.store, most_roots or 1, walks)
        self.round = self.memory.round
        self.retries_alone = True
        """The lanes share one bound on work. Past it, each move is tried again with the bound to itself."""
        with self._closed_if_full():
            if most_roots:
                self.nodes.make_room(most_roots)
            else:
                self._graft(tree)
            self.memory.make_room(1, 1)

    def __len__(self) -> int:
        return len(self.nodes)

    @property
    def expanded(self) -> int:
        return self.round.expanded

    @property
    def work(self) -> int:
        """That the first thread has done, in units of a few nanoseconds. It is the same on any machine."""
        return self.memory.workspaces[0].work

    def run(self, kernel: str, *strategy: Struct, nodes: int = MAX_NODES, work: int = NO_END) -> bool:
        """Lets a strategy's kernel expand about this many nodes, or work so much. True if it has finished.

        Raises `LimitReached`. After `OutOfMemory` the graph is whole, and can be run again.
        """
        budget, round, workspaces = self.budget, self.round, self.memory.workspaces
        budget.check_states()
        round.pause_at = round.expanded + int(min(nodes, budget.state_limit - budget.expanded))
        round.pause_at_work = self.work + work
        self._size_rounds()
        while True:
            expanded, size = round.expanded, len(self)
            pause = KERNELS.call(kernel, *strategy, round, workspaces[0])
            expanded, size = round.expanded - expanded, len(self) - size
            budget.expanded += expanded
            budget.states += size
            if pause == Pause.FINISHED:
                return True
            budget.check()
            if pause == Pause.SHARE:
                in_parallel(
                    lambda at: KERNELS.call("take_share", round, workspaces[at], at), round.threads, budget
                )
            elif pause == Pause.NEEDS_ROOM:
                self.memory.make_room(round.block_count, round.threads)
                self.nodes.make_room(KERNELS.call("most_new_nodes", round))
            elif pause == Pause.TOO_NARROW:
                self.widen()
            elif pause == Pause.OVERWORKED and self.retries_alone:
                round.lanes, round.first_block = 1, 0
            else:
                return False

    def turn_to(self, problem: Problem, budget: Budget) -> None:
        """For a problem with the same keys and lanes, whose roots are yet to be planted."""
        self.problem, self.budget = problem, budget
        self.nodes.turn_to(problem, budget)
        self.memory.turn_to(problem, budget)

    def start_again(self, problem: Problem, budget: Budget) -> None:
        """Once it has finished: in the same memory, from another board of its program and keys."""
        store = self.nodes.store
        store.size = self.round.expanded = self.memory.workspaces[0].work = 0
        store.table.fill(0)
        store.table_bits = min(store.table_bits, _KEPT_TABLE_BITS)
        store.table = store.table[: 1 << store.table_bits]
        with self._closed_if_full():
            self.turn_to(problem, budget)
            self._graft(None)
            self.memory.make_room(1, 1)

    def expand(self, nodes: Int32s) -> str | None:
        """For a strategy in Python: tries every key on the nodes. Returns the best solution so far."""
        round = self.round
        self.memory.fit_picks(len(nodes))
        round.picked[: len(nodes)] = nodes
        round.picked_count, round.listed, round.listing = len(nodes), 0, 0
        self.run("play_picked")
        return self.moves_to(Ending.WON)

    def do_walks_pay(self) -> bool:
        """Before it is run, on some of its last nodes: most moves only walk, and walks lead far."""
        round, walks = self.round, self.round.walks
        count = min(len(self), _SAMPLE, len(round.picked))
        round.picked[:count], round.picked_count = np.linspace(len(self) // 2, len(self) - 1, count), count
        KERNELS.call("list_actions", round, self.memory.workspaces[0])
        round.picked_count = round.listing = 0
        return walks.places >= _FEWEST_PLACES * walks.nodes and walks.steps <= _MOST_STEPS * walks.places

    def widen(self) -> None:
        self.nodes.widen(len(self.nodes.slot_of_bit))
        self.round.workspace_count = 0
        self.memory.make_room(1, 1)

    def close(self) -> None:
        """Gives its memory back to the budget."""
        for owner in (self, self.nodes, self.memory):
            self.budget.release(owner)

    def cost_of(self, ending: Ending, root: int = ROOT) -> int:
        """The fewest moves found whose last ends so, or 0."""
        return int(self.round.endings[root * ENDINGS + ending]) >> COST_SHIFT

    def moves_to(self, ending: Ending, root: int = ROOT) -> str | None:
        header = int(self.round.endings[root * ENDINGS + ending])
        return self._trace(header) if header else None

    def path(self, node: int) -> str:
        """The moves by which a node was reached."""
        return "" if node == ROOT else self._trace(int(self.nodes.records[node, 0]))

    def finding(
        self, at_least: int, is_final: bool, root: int = ROOT, solution: str | None = None
    ) -> Finding:
        """For a strategy that has proved that no solution is shorter than `at_least`, if no move was cut."""
        solution, cut = solution or self.moves_to(Ending.WON, root), self.cost_of(Ending.CUT, root)
        reason = (Reason.DETOUR if self.problem.program.has_detours else Reason.CUT) if cut else None
        if is_final and solution is None and len(self.problem.throttle):
            reason = Reason.NOT_AT_HAND  # Another direction, and then undo, lifts the throttle.
        is_exhausted = is_final and solution is None and not reason
        route = self.moves_to(Ending.LEFT, root) if is_final and solution is None else None
        return Finding(solution, min(at_least, cut or at_least), is_final, is_exhausted, reason, route)

    def tree(self, members: Int64s, root: int, closed_below: int) -> Tree:
        """Some nodes, in order, with the root first. Those below `closed_below` have been expanded."""
        store, is_all = self.nodes.store, len(members) == len(self)
        records = self.nodes.records if is_all else self.nodes.records[members]

        def renumbered(headers: Int64s) -> Int64s:
            if is_all:
                return headers.copy()
            return headers & ~LOW_HALF | np.searchsorted(members, headers & LOW_HALF)

        prefixes, states = records[:, store.state_start], records[:, store.state_start + store.prefix_words :]
        return Tree(
            headers=renumbered(records[:, 0]),
            prefixes=(prefixes - prefixes[0]) * store.prefix_words,
            states=(states ^ states[0]).reshape(-1),
            slot_of_bit=self.nodes.slot_of_bit.copy(),
            expanded=int(np.searchsorted(members, closed_below)),
            endings=renumbered(self.round.endings[root * ENDINGS :][:ENDINGS]),
            nodes=zeros(len(members)),
        )

    @contextmanager
    def _closed_if_full(self) -> Iterator[None]:
        try:
            yield
        except OutOfMemory:
            self.close()
            raise

    def _graft(self, tree: Tree | None) -> None:
        bits = 0
        if tree:
            if not self.problem.program.tables.uses_chance:
                tree.prefixes &= ~LOW_HALF
            used = np.bitwise_or.reduce(tree.states.reshape(len(tree.headers), -1))
            bits = int(np.bitwise_count(used.view(np.uint64)).sum())
        self.nodes.widen(bits)
        self.nodes.make_room(len((tree or _BARE_ROOT).headers) + 1)
        KERNELS.call("graft", self.nodes.store, tree or _BARE_ROOT)
        self.round.endings[:] = tree.endings & ~LOW_HALF | tree.nodes[tree.endings & LOW_HALF] if tree else 0
        self.budget.states += len(self)

    def _size_rounds(self) -> None:
        budget, round = self.budget, self.round
        round.most_threads = threads = min(budget.threads, self._most_threads)
        size = min(_ROUND_BYTES * (1 if threads == 1 else 4 * threads), budget.memory_limit // 16)
        round.most_blocks = round.chunk * max(threads, size // self.memory.chunk_bytes)
        round.most_picked = round.most_lanes * max(1, round.most_blocks // len(round.key_codes))
        if not round.is_in_actions:
            self.memory.fit_picks(round.most_picked)

    def _trace(self, header: int) -> str:
        path = Path(keys=np.empty(1024, np.int32))
        while not KERNELS.call("trace", self.round, self.memory.workspaces[0], path, header):
            path = Path(keys=np.empty(4 * len(path.keys), np.int32))
        return "".join(map(self.problem.keys.__getitem__, path.keys[: path.length][::-1].tolist()))
