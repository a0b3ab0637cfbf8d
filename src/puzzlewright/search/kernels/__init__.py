"""A round of search, in steps that threads share without locks.

1. `expand`: threads take batches of nodes, play each key in all lanes, and pack the boards that result.
2. `sift`: each thread looks up, in order, the candidates whose hash falls in its shards of the table.
3. `tally`: one thread numbers the new ones, in the order of the candidates.
4. `file`: threads write the new records, and put the numbers in the table.

So nodes get the same numbers, and a search gives the same answer, with any number of threads. States
are compared whole; a hash only says where to look.
"""

from puzzlewright.search.kernels.expansion import expand
from puzzlewright.search.kernels.frontier import admit, begin_admission, choose_nodes, score_nodes
from puzzlewright.search.kernels.lane_estimates import estimate_lanes
from puzzlewright.search.kernels.paths import find_nearest_win, spread_wins
from puzzlewright.search.kernels.records import file, survey, tally, widen
from puzzlewright.search.kernels.visited import rehash, sift

ENTRY_POINTS = (
    expand,
    survey,
    sift,
    tally,
    file,
    rehash,
    widen,
    spread_wins,
    find_nearest_win,
    begin_admission,
    score_nodes,
    admit,
    choose_nodes,
    estimate_lanes,
)
