"""Sets up the search that a page runs for hints: the solver's own structs, with every size fixed."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from puzzlewright.engine import Board, Game
from puzzlewright.engine.program import Program
from puzzlewright.engine.state import GENERATOR_BYTES, RUNS_PER_MATCH, Journal, State
from puzzlewright.errors import LimitError
from puzzlewright.native.layout import VECTOR_BYTES, Int32s, LaneArray
from puzzlewright.search.actions import walking_lines
from puzzlewright.search.best_first import BestFirst, SetUp
from puzzlewright.search.breadth_first import BreadthFirst
from puzzlewright.search.budget import MEGABYTE, Budget, LimitReached, OutOfMemory
from puzzlewright.search.frontier_memory import Frontier, Queues
from puzzlewright.search.graph import NO_END
from puzzlewright.search.graph_memory import TILE, Codebook, NodeStore, Path, Round, Workspace
from puzzlewright.search.limits import Limits
from puzzlewright.search.problem import Problem, plane_map
from puzzlewright.search.set_ups import ACTIONS, CONTENTS, ESTIMATES
from puzzlewright.search.walk_memory import Walks
from puzzlewright.search.walking import find_walks
from puzzlewright.wasm.image import Blobs, Image, write_image
from puzzlewright.wasm.kernels import PageSearch

MAX_BYTES = 220 * MEGABYTE
"""In all. A level that would need more gets no search."""
MAX_STATES = 2_500_000

_TABLE_BITS = 22
_RECORD_BYTES = 120 * MEGABYTE
_BOARD_BYTES = _MATCH_BYTES = _TILE_BYTES = 8 * MEGABYTE
_MAX_DRAWS = 1 << 18
_MAX_MOVES = 1 << 16
_TURN_WORK = 1 << 20
"""Between two looks at the clock."""
_MOST_VARIANTS_TO_PRUNE = 2000
"""With more, a player would wait for the proofs each time that a level opens."""
_TRIAL_NODES = 500
_ACTION_ROUND_SIZE = 64
_SET_UP = SetUp((*ESTIMATES.rankings[:2], ESTIMATES.rankings[-1], *CONTENTS.rankings[2:]))
"""A page has room for one set of nodes, so its queues are a mixture."""
_PLAY_MOVE = 1
"""Its index in the table of functions, where `machine.js` puts it."""
_BLANK = (State, Journal, NodeStore, Codebook, Round, Workspace, Frontier, Queues, Path, PageSearch)


def _shrink(state: State) -> None:
    """A move that needs more than this is cut, as one past the bound on work is."""
    stride = state.match_lanes.stride
    matches = min(len(state.match_lanes), _MATCH_BYTES // (stride + 4 * RUNS_PER_MATCH))
    state.match_lanes = LaneArray(matches, stride)
    state.match_cells = state.match_cells[: RUNS_PER_MATCH * matches]
    state.tape = state.tape[:_MAX_DRAWS]


def _new_budget() -> Budget:
    return Budget(Limits(memory_limit=MAX_BYTES / MEGABYTE, threads=1))


def _paying_walks(game: Game, board: Board, problem: Problem) -> Walks | None:
    """Guessed, and tried on the level's first nodes."""
    with suppress(LimitError, LimitReached):
        lines = (
            walking_lines(game.play(board))
            if len(problem.program.variants) <= _MOST_VARIANTS_TO_PRUNE
            else None
        )
        if lines is not None and (walks := find_walks(problem, lines)):
            trial = BestFirst(problem, _new_budget(), ACTIONS, walks)
            if not trial.step(_TRIAL_NODES, _TURN_WORK).is_final and trial.graph.do_walks_pay():
                return find_walks(problem, lines)
    return None


def _new_search(
    played: Program, problem: Problem, planes: Int32s, walks: Walks | None, halvings: int
) -> PageSearch:
    """The room for states is halved so many times."""
    search = BestFirst(problem, _new_budget(), _SET_UP, walks)
    graph, frontier, store, round = (
        search.graph,
        search.frontier,
        search.graph.nodes.store,
        search.graph.round,
    )
    # The round gets room for the widest records that the search may come to.
    first_words = store.state_words
    most_words = max(first_words, _TILE_BYTES // (round.chunk * TILE * VECTOR_BYTES))
    store.state_words = most_words = min(most_words, store.prefix_words + len(problem.origin))
    graph.memory.make_room(round.chunk, threads=1)
    store.state_words, (workspace,) = first_words, graph.memory.workspaces
    store.records = store.records[: _RECORD_BYTES // 8 >> halvings]
    store.columns = store.records.view(np.int32)
    store.table, store.table_bits = np.empty(1 << _TABLE_BITS - halvings, np.int64), _TABLE_BITS - halvings
    round.most_blocks, round.most_picked, round.play_move = round.chunk, problem.lanes, _PLAY_MOVE
    round.pause_at, round.pause_at_work = NO_END, _TURN_WORK
    _shrink(workspace.state)
    workspace.state.start = np.zeros_like(workspace.state.start)
    workspace.state.incoming = store.codebook.origin = np.zeros_like(problem.origin)
    for constant in (
        planes,
        round.key_codes,
        round.throttle,
        frontier.class_of_plane,
        frontier.queues.first_lists,
    ):
        constant.setflags(write=False)
    return PageSearch(
        round=round,
        workspace=workspace,
        layers=BreadthFirst(graph).state,
        frontier=frontier,
        path=Path(keys=np.empty(_MAX_MOVES, np.int32)),
        position=np.zeros(played.tables.lasting_slots // 64, np.int64),
        start=np.zeros(played.tables.object_planes * played.tables.words, np.int64),
        search_planes=planes,
        max_state_words=most_words,
        max_nodes=MAX_STATES >> halvings,
        action_round_size=_ACTION_ROUND_SIZE if walks else 0,
    )


def search_image(game: Game, board: Board, blobs: Blobs) -> Image | None:
    """For any position of the level. None if it does not fit in `MAX_BYTES`."""
    program = game.program(board)
    origin = np.zeros(program.tables.lasting_slots // 64, np.int64)
    origin[: program.tables.object_planes * program.tables.words] = program.planes.from_board(board)
    problem = Problem(program, board, origin, bytes(GENERATOR_BYTES), game.keys_for(board))
    planes = plane_map(program, program)
    if len(program.variants) <= _MOST_VARIANTS_TO_PRUNE:
        # Other rules are a second set of tables to ship, which pays only where draws make the states endless.
        if program.tables.uses_chance:
            problem, planes = problem.simplified()
        problem = problem.with_deadlocks()
    problem = replace(problem, most_board_bytes=_BOARD_BYTES).throttled(game.definition.prelude)
    walks = _paying_walks(game, board, problem)
    # A large level leaves less room for states.
    for halvings in (0, 1, 3):
        try:
            search = _new_search(program, problem, planes, walks, halvings)
        except OutOfMemory:
            break
        if write_image(search, Blobs(), _BLANK)["size"] <= MAX_BYTES:
            return write_image(search, blobs, _BLANK)
    return None
