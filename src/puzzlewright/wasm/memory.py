"""The memory of a search in a page."""

from enum import IntEnum

from puzzlewright.engine.state import State
from puzzlewright.native.layout import Constant, Int32s, Int64s, Struct
from puzzlewright.search.frontier_memory import Frontier
from puzzlewright.search.heuristic_memory import Heuristic
from puzzlewright.search.memory import NodeStore, Round, Workspace
from puzzlewright.search.pruning.memory import Deadlocks


class RoundEnd(IntEnum):
    SEARCHING = 0
    SOLVED = 1
    EXHAUSTED = 2
    OUT_OF_MEMORY = 3
    TOO_NARROW = 4
    """The page must widen the records by a word. The same round is then played again."""


class PageSearch(Struct):
    """The page fills in `position`, `start` and the state's generator."""

    state: State
    store: NodeStore
    round: Round
    workspace: Workspace
    frontier: Frontier
    heuristic: Heuristic
    deadlocks: Deadlocks
    position: Int64s
    start: Int64s
    """Both are in the planes of the play."""
    search_planes: Int32s
    """For each plane of the play, that of the search, or -1 for decoration."""
    origin: Int64s
    is_breadth_first: Constant = 0
    max_state_words: Constant

    has_chosen: int = 0
    next_node: int = 0
    """The first that has not been expanded; or in best-first search, ranked."""
    layer_end: int = 0
    has_cut: int = 0
    path: Int32s
    """The keys of the solution, last first."""
    path_length: int = 0
