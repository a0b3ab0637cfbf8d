"""The kernels of search. `rounds` grows a graph, and `layers`, `open_list` and `frontier` pick its nodes."""

from puzzlewright.search.kernels.frontier import best_first
from puzzlewright.search.kernels.lane_estimates import estimate_lanes
from puzzlewright.search.kernels.layers import breadth_first
from puzzlewright.search.kernels.open_list import a_star
from puzzlewright.search.kernels.paths import find_nearest_win, spread_wins
from puzzlewright.search.kernels.playback import replay
from puzzlewright.search.kernels.records import widen
from puzzlewright.search.kernels.roots import graft, plant_roots
from puzzlewright.search.kernels.rounds import most_new_nodes, play_picked, take_share, trace
from puzzlewright.search.kernels.visited import rehash
from puzzlewright.search.kernels.walks import list_actions

ENTRY_POINTS = (
    breadth_first,
    a_star,
    best_first,
    list_actions,
    play_picked,
    take_share,
    most_new_nodes,
    trace,
    rehash,
    widen,
    plant_roots,
    graft,
    replay,
    spread_wins,
    find_nearest_win,
    estimate_lanes,
)
