"""Breadth-first search of many small boards of one size, in one graph.

A small level has too few states at each depth to fill the lanes, and takes less time to search than to set
up. So each board is a root of one graph, and every state carries its root's number, which keeps the boards
apart while their states share rounds. A root drops out when it wins or has too many states. Openings and
the replays of solutions run side by side too.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from puzzlewright.engine import Board, Game, count_moves, parse_moves
from puzzlewright.engine.chance import seeded_generator
from puzzlewright.engine.machine import KERNELS as ENGINE
from puzzlewright.engine.moves import key_code
from puzzlewright.native.layout import Int64s
from puzzlewright.search.budget import Budget, LimitReached
from puzzlewright.search.graph import Graph
from puzzlewright.search.library import KERNELS
from puzzlewright.search.memory import Layers, Playback, RootEnd
from puzzlewright.search.options import Query
from puzzlewright.search.portfolio import HEAD_START
from puzzlewright.search.problem import Problem
from puzzlewright.search.results import Result, Verdict

_MOST_STATES = 1 << 14
"""Past this, a board fills enough lanes alone."""


def solve_together(
    game: Game, boards: Sequence[Board], seed: str, query: Query, state_limit: int | None, budget: Budget
) -> list[Result | None]:
    """None for each board that needs a search of its own. Raises `LimitError` if they are too large to run.

    `state_limit` is for each board, and the budget for all of them.
    """
    problem, written = _common_problem(game, boards, seed, query)
    if not problem.keys or len(boards) > problem.lanes:
        return [None] * len(boards)
    opened = _play_back(problem, written, [""] * len(boards), budget)
    KERNELS.call("read_boards", opened)
    roots = np.column_stack([opened.state.draws[: len(boards)], opened.boards.reshape(written.shape)])
    graph = Graph(replace(problem, origin=roots[0, 1:].copy()), budget, roots=roots)
    ends = graph.root_ends
    ends[opened.won_after == 0] = RootEnd.GIVEN_UP
    ends[[lane for lane in range(len(boards)) if opened.failed >> lane & 1]] = RootEnd.GIVEN_UP
    # Within its head start the proof runs alone, so `solve` too would give a shortest solution as `any`.
    layers = _search(
        graph, min(HEAD_START if query.want == "any" else _MOST_STATES, state_limit or _MOST_STATES)
    )

    solutions = [graph.nodes.path_through(end) if end >= 0 else "" for end in ends.tolist()]
    budget.check()
    won_after = _play_back(problem, written, solutions, budget).won_after.tolist()
    seconds, verdict_seed = budget.seconds / len(boards), seed if game.uses_chance else None
    results: list[Result | None] = []
    for end, moves, won, size, depth in zip(
        ends.tolist(), solutions, won_after, layers.sizes.tolist(), layers.depths.tolist(), strict=True
    ):
        cost = size, size * len(problem.keys), seconds
        if won == count_moves(moves):
            results.append(Result(Verdict.SOLVED, moves, True, *cost, at_least=won, seed=verdict_seed))
        elif end == RootEnd.OPEN:
            results.append(
                Result(Verdict.UNSOLVABLE, None, False, *cost, at_least=depth + 2, seed=verdict_seed)
            )
        else:
            results.append(None)
    return results


def _common_problem(game: Game, boards: Sequence[Board], seed: str, query: Query) -> tuple[Problem, Int64s]:
    """Also each board's lasting planes, as it is written."""
    program, first = game.program(*boards), boards[0]
    planes, tables = program.planes, program.tables
    objects = planes.to_words([board.bitboards[thing] for board in boards for thing in planes.objects])
    objects = objects.reshape(len(boards), -1)
    written, size = np.zeros((len(boards), tables.lasting_slots // 64), np.int64), objects.shape[1]
    written[:, :size] = objects
    if tables.has_restart_planes:
        written[:, size : 2 * size] = objects ^ objects[0]
    return Problem(
        program, first, written[0], seeded_generator(seed), query.keys(game, first), query.never
    ), written


def _search(graph: Graph, most_nodes: int) -> Layers:
    """A root that is still open afterwards has no solution."""
    ends, store = graph.root_ends, graph.nodes.store
    sizes, depths = np.zeros((2, len(ends)), np.int64)
    chosen = np.empty(graph.round_size, np.int32)
    layers = Layers(root_ends=ends, sizes=sizes, depths=depths, most_nodes=most_nodes, chosen=chosen)
    first = 0
    with suppress(LimitReached):
        while first < (end := len(graph)):
            KERNELS.call("open_layer", store, layers, first, end)
            for part in range(first, end, len(chosen)):
                if count := KERNELS.call(
                    "choose_open_nodes", store, layers, part, min(part + len(chosen), end)
                ):
                    graph.expand(chosen[:count])
            first, layers.depth = end, layers.depth + 1
        return layers
    ends[ends == RootEnd.OPEN] = RootEnd.GIVEN_UP
    return layers


def _play_back(problem: Problem, boards: Int64s, solutions: Sequence[str], budget: Budget) -> Playback:
    codes = {key: key_code(key) for key in problem.keys}
    keys = [[*map(codes.__getitem__, parse_moves(moves))] for moves in solutions]
    lengths = [len(own) for own in keys]
    longest = max(lengths)
    playback = Playback(
        state=problem.empty_state(len(boards), budget.stop_flag),
        play_opening=ENGINE.address("play_opening"),
        play_move=ENGINE.address("play_move"),
        boards=boards.flatten(),
        lengths=np.array(lengths, np.int32),
        key_codes=np.array([own + [0] * (longest - len(own)) for own in keys], np.int32).T.flatten(),
        won_after=np.full(len(boards), -1, np.int32),
    )
    KERNELS.call("play_back", playback)
    return playback
