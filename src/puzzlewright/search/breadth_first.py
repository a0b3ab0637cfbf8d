"""Breadth-first search, which proves "shortest" and "unsolvable" in any game."""

from typing import NamedTuple

import numpy as np

from puzzlewright.engine import count_moves
from puzzlewright.engine.program import Program
from puzzlewright.native.layout import Int32s
from puzzlewright.search.budget import MEGABYTE
from puzzlewright.search.graph import NO_END, Graph
from puzzlewright.search.graph_memory import COST_SHIFT, ENDINGS, MAX_NODES, ROOT_SHIFT, Ending, Tree
from puzzlewright.search.kernels.layers import Layers
from puzzlewright.search.nodes import ROOT
from puzzlewright.search.results import Finding


class Begun(NamedTuple):
    """How far the search of one root came."""

    found: Finding = Finding()
    expanded: int = 0
    tree: Tree | None = None
    """To go on from, unless the finding is final."""
    program: Program | None = None
    """Whose slots the tree names."""
    is_set_aside: bool = False
    """It has outgrown a search that is quick to set up."""

    @property
    def megabytes(self) -> float:
        return (self.tree.states.nbytes + 20 * len(self.tree.nodes)) / MEGABYTE if self.tree else 0

    def moved(self, planes: Int32s) -> Tree:
        """The tree, for a program in which the planes are these."""
        assert self.tree and self.program
        span = self.program.tables.span
        plane, cell = np.divmod(self.tree.slot_of_bit, span)
        self.tree.slot_of_bit = np.where(planes[plane] < 0, -1, planes[plane] * span + cell).astype(np.int32)
        return self.tree


class BreadthFirst:
    """Nodes are numbered in the order of their depth, so the graph is its own queue.

    With edges it goes on past a win. `tree` is the one that the graph was given, if any.
    """

    def __init__(self, graph: Graph, tree: Tree | None = None) -> None:
        self.graph = graph
        self.figures = sizes, expanded, depths, set_aside_at = np.zeros(
            (4, len(graph.round.endings) // ENDINGS), np.int64
        )
        self.state = state = Layers(sizes=sizes, expanded=expanded, depths=depths, set_aside_at=set_aside_at)
        self.layers = [0]
        """With edges: the first node at each depth, and the end of those being expanded."""
        self.is_exhausted = False
        if tree and len(tree.headers) > 1:
            costs = graph.nodes.records[:, 0] >> COST_SHIFT
            state.picked = expanded[ROOT] = done = int(tree.nodes[: tree.expanded].max(initial=-1)) + 1
            state.depth = depths[ROOT] = int(costs[min(done, len(costs) - 1)])
            state.layer_end = sizes[ROOT] = int(np.searchsorted(costs, state.depth, "right"))

    def set_aside_past(self, nodes: int, state_limit: float) -> None:
        """A root that then begins a layer with more nodes, or with that many expanded, goes no further."""
        self.state.most_nodes, self.state.state_limit = nodes, int(min(state_limit, NO_END))

    def step(self, nodes: int = MAX_NODES) -> Finding:
        graph, state = self.graph, self.state
        has_finished = graph.run("breadth_first", state, nodes=nodes)
        self.is_exhausted = has_finished and not state.set_aside_at[ROOT]
        if graph.nodes.store.keeps_edges and self.layers[-1] != state.layer_end:
            self.layers.append(state.layer_end)
        found = graph.finding(state.depth + 1, self.is_exhausted)
        if found.solution is None or not graph.nodes.store.keeps_edges:
            return found
        # All the shortest solutions are there once the layer that won is over.
        length = count_moves(found.solution)
        return found._replace(
            at_least=min(found.at_least, length), is_final=has_finished or state.depth >= length
        )

    def begun(self, roots: list[int], has_finished: bool) -> list[Begun]:
        graph, store, begun = self.graph, self.graph.nodes.store, []
        members, starts = np.arange(len(graph)), [0, len(graph)]
        if store.root_count > 1:
            owners = (graph.nodes.records[:, store.state_start] >> ROOT_SHIFT).astype(np.int16)
            members, starts = np.argsort(owners, kind="stable"), [0, *np.bincount(owners).cumsum().tolist()]
        for root in roots:
            graph.budget.check()
            size, expanded, depth, set_aside_at = self.figures[:, root].tolist()
            # The engine's bound on chains learns from all lanes, so a cut may be another root's doing.
            if not size or (store.root_count > 1 and graph.cost_of(Ending.CUT, root)):
                begun.append(Begun())
            elif graph.cost_of(Ending.WON, root) or (has_finished and not set_aside_at):
                begun.append(Begun(graph.finding(depth + 1, True, root), expanded))
            else:
                closed_below = set_aside_at - 1 if set_aside_at else self.state.done
                tree = graph.tree(members[starts[root] : starts[root + 1]], root, closed_below)
                found = graph.finding(depth + 1, False, root)
                begun.append(Begun(found, tree.expanded, tree, graph.problem.program, bool(set_aside_at)))
        return begun
