"""The solver's kernels for a page, which runs them on one thread, in memory of a fixed size."""

from puzzlewright.engine.kernels.boards import load_board
from puzzlewright.engine.kernels.chain import play_move
from puzzlewright.native.kernel import kernel
from puzzlewright.native.layout import Constant, Int32s, Int64s, Struct
from puzzlewright.search.frontier_memory import Frontier
from puzzlewright.search.graph_memory import Ending, Path, Round, Workspace
from puzzlewright.search.kernels.frontier import best_first
from puzzlewright.search.kernels.layers import Layers, breadth_first
from puzzlewright.search.kernels.records import widen
from puzzlewright.search.kernels.rounds import trace


class PageSearch(Struct):
    """The page fills in `position`, `start` and the state's generator."""

    round: Round
    workspace: Workspace
    layers: Layers
    frontier: Frontier
    path: Path
    position: Int64s
    start: Int64s
    """Both are in the planes of the play."""
    search_planes: Int32s
    """For each plane of the play, that of the search, or -1 for decoration."""
    max_state_words: Constant
    max_nodes: Constant
    action_round_size: Constant
    """0 if the level has no walks to guess."""


@kernel
def _translate(search: PageSearch, played: Int64s, searched: Int64s) -> None:
    words = search.workspace.state.tables.words
    for index in range(len(played)):
        if (plane := search.search_planes[index // words]) >= 0:
            # Look-alikes never share a cell. XOR also merges the restart planes, which are differences.
            searched[plane * words + index % words] ^= played[index]


@kernel
def begin_search(search: PageSearch) -> None:
    store, state = search.round.store, search.workspace.state
    _translate(search, search.position, store.codebook.origin)
    _translate(search, search.start, state.start)
    state.active = state.lanes
    load_board(state)
    # The root differs from the origin in nothing, so its state and its hash are all zeros.
    store.table[0] = 1


@kernel
def search_on(search: PageSearch, is_breadth_first: int) -> int:
    """Returns a `Pause`."""
    round, store = search.round, search.round.store
    store.room = min(search.max_nodes, len(store.records) // (store.record_words + 1))
    search.workspace.work = 0
    if is_breadth_first:
        return breadth_first(search.layers, round, search.workspace)
    return best_first(search.frontier, round, search.workspace)


@kernel
def has_ending(search: PageSearch, ending: int) -> int:
    """A win's keys are then in the path, unless they do not fit."""
    header = search.round.endings[ending]
    return bool(header) and (
        ending != Ending.WON.value or trace(search.round, search.workspace, search.path, header)
    )


ENTRY_POINTS = (begin_search, search_on, has_ending, widen, play_move)
