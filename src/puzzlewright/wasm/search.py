"""Sets up the search that a page runs for hints: the solver's own structs, with every size fixed."""

from dataclasses import replace

import numpy as np

from puzzlewright.engine import Board, Game
from puzzlewright.engine.program import Program
from puzzlewright.engine.state import GENERATOR_BYTES, RUNS_PER_MATCH, Journal, State
from puzzlewright.language.rules import members
from puzzlewright.native.layout import MAX_LANES, VECTOR_BYTES, Int32s, LaneArray
from puzzlewright.search.best_first import new_frontier
from puzzlewright.search.budget import MEGABYTE, Budget, OutOfMemory
from puzzlewright.search.frontier_memory import Buckets, Frontier, Score
from puzzlewright.search.heuristic import new_heuristic
from puzzlewright.search.limits import Limits
from puzzlewright.search.memory import TILE, Codebook, NodeStore, Round, Workspace
from puzzlewright.search.nodes import Nodes
from puzzlewright.search.problem import Problem
from puzzlewright.search.pruning.deadlocks import find_deadlocks
from puzzlewright.search.pruning.decoration import undecorated
from puzzlewright.search.rounds import RoundMemory
from puzzlewright.wasm.image import Blobs, Image, write_image
from puzzlewright.wasm.memory import PageSearch

MAX_BYTES = 220 * MEGABYTE
"""In all. A level that would need more gets no search."""
MAX_STATES = 2_500_000

_TABLE_BITS = 22
_RECORD_BYTES = 64 * MEGABYTE
_QUEUE_BYTES = 50 * MEGABYTE
_BOARD_BYTES = _MATCH_BYTES = _TILE_BYTES = 8 * MEGABYTE
_MAX_DRAWS = 1 << 18
_MAX_MOVES = 1 << 16
_MOST_VARIANTS_TO_PRUNE = 2000
"""With more, a player would wait for the proofs each time that a level opens."""
_PLAY_MOVE = 1
"""Its index in the table of functions, where `machine.js` puts it."""
_BLANK = (State, Journal, NodeStore, Codebook, Round, Workspace, Frontier, Buckets, PageSearch)


def _shrink(state: State) -> None:
    """A move that needs more than this is cut, as one past the bound on work is."""
    stride = state.match_lanes.stride
    matches = min(len(state.match_lanes), _MATCH_BYTES // (stride + 4 * RUNS_PER_MATCH))
    state.match_lanes = LaneArray(matches, stride)
    state.match_cells = state.match_cells[: RUNS_PER_MATCH * matches]
    state.tape = state.tape[:_MAX_DRAWS]


def _search_planes(played: Program, searched: Program) -> Int32s:
    if searched is played:
        return np.arange(played.tables.plane_count, dtype=np.int32)
    plain, planes = undecorated(played), np.full(played.tables.plane_count, -1, np.int32)
    assert plain
    for alike in plain.look_alikes:
        sources = np.array([played.planes.of_fact[thing] for thing in members(alike)])
        planes[sources] = target = searched.planes.of_fact[next(members(alike))]
        if searched.tables.has_restart_planes:
            planes[sources + played.tables.object_planes] = target + searched.tables.object_planes
    return planes


def _new_search(played: Program, problem: Problem, halvings: int) -> PageSearch:
    """The room for states is halved so many times."""
    budget = Budget(Limits(memory_limit=MAX_BYTES / MEGABYTE, threads=1))
    store = Nodes(problem, budget, keeps_edges=False).store
    store.records = store.records[: _RECORD_BYTES // 8 >> halvings]
    store.edges = store.records.view(np.int32)
    store.table, store.table_bits = np.empty(1 << _TABLE_BITS - halvings, np.int64), _TABLE_BITS - halvings

    lanes = min(MAX_LANES, 8 * max(1, _BOARD_BYTES // max(problem.slots, 1)))
    memory = RoundMemory(problem, budget, store, lanes)
    # The round gets room for the widest records that the search may come to.
    first_words = store.state_words
    most_words = max(first_words, _TILE_BYTES // (memory.chunk * TILE * VECTOR_BYTES))
    store.state_words = most_words = min(most_words, store.prefix_words + len(problem.origin))
    memory.make_room(memory.chunk, threads=1)
    store.state_words = first_words
    round, (workspace,) = memory.round, memory.workspaces
    _shrink(workspace.state)
    workspace.state.start = np.zeros_like(workspace.state.start)

    heuristic = new_heuristic(problem.program, problem.start, for_search=True)
    frontier = new_frontier(problem, heuristic, budget, most_chosen=lanes)
    frontier.buckets.entries = frontier.buckets.entries[: _QUEUE_BYTES // 4 >> halvings]
    frontier.scores = frontier.scores[: lanes * memory.chunk * len(Score)]
    frontier.is_taken, frontier.census_ranks = np.empty((2, MAX_STATES >> halvings), np.uint8)
    round.nodes, round.node_count, round.play_move = frontier.chosen, lanes, _PLAY_MOVE
    search_planes = _search_planes(played, problem.program)
    for constant in (
        search_planes,
        round.key_codes,
        frontier.watch_of_plane,
        frontier.class_of_plane,
        frontier.buckets.lowest,
    ):
        constant.setflags(write=False)
    return PageSearch(
        state=workspace.state,
        store=store,
        round=round,
        workspace=workspace,
        frontier=frontier,
        heuristic=heuristic,
        deadlocks=workspace.deadlocks,
        position=np.zeros(played.tables.lasting_slots // 64, np.int64),
        start=np.zeros(played.tables.object_planes * played.tables.words, np.int64),
        search_planes=search_planes,
        origin=problem.origin,
        max_state_words=most_words,
        path=np.empty(_MAX_MOVES, np.int32),
    )


def search_image(game: Game, board: Board, blobs: Blobs) -> Image | None:
    """For any position of the level. None if it does not fit in `MAX_BYTES`."""
    program = game.program(board)
    origin = np.zeros(program.tables.lasting_slots // 64, np.int64)
    origin[: program.tables.object_planes * program.tables.words] = program.planes.from_board(board)
    problem = Problem(program, board, origin, bytes(GENERATOR_BYTES), game.keys_for(board))
    if len(program.variants) <= _MOST_VARIANTS_TO_PRUNE:
        # Other rules are a second set of tables to ship, which pays only where draws make the states endless.
        if program.tables.uses_chance and (plain := undecorated(program)):
            problem = plain.problem(problem)
        problem = replace(problem, deadlocks=find_deadlocks(problem))
    problem = replace(problem, origin=np.zeros_like(problem.origin))
    # A large level leaves less room for states.
    for halvings in (0, 1, 3):
        try:
            search = _new_search(program, problem, halvings)
        except OutOfMemory:
            break
        if write_image(search, Blobs(), _BLANK)["size"] <= MAX_BYTES:
            return write_image(search, blobs, _BLANK)
    return None
