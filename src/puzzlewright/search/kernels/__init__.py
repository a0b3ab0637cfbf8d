"""A round of search, in steps that threads share.

1. `expand`: threads take batches of nodes, play each key in all lanes, and pack the boards that result.
2. `deduplicate`: each thread looks up, in order, the candidates whose hash is in its shards of the table.
3. `number_nodes`: one thread numbers the new ones, in the order of the candidates.
4. `write_nodes`: threads write the new records, and put the numbers in the table.

So nodes get the same numbers, and a search gives the same answer, with any number of threads. States
are compared whole; a hash only says where to look. The one lock is a spin lock around the codebook.
"""

from puzzlewright.search.kernels.expansion import expand
from puzzlewright.search.kernels.frontier import (
    admit,
    begin_admission,
    choose_nodes,
    entries_needed,
    score_nodes,
)
from puzzlewright.search.kernels.lane_estimates import estimate_lanes
from puzzlewright.search.kernels.paths import find_nearest_win, spread_wins
from puzzlewright.search.kernels.playback import replay
from puzzlewright.search.kernels.records import number_nodes, survey, widen, write_nodes
from puzzlewright.search.kernels.roots import plant_roots, search_roots
from puzzlewright.search.kernels.visited import deduplicate, rehash

ENTRY_POINTS = (
    expand,
    survey,
    deduplicate,
    number_nodes,
    write_nodes,
    rehash,
    widen,
    plant_roots,
    search_roots,
    replay,
    spread_wins,
    find_nearest_win,
    begin_admission,
    score_nodes,
    entries_needed,
    admit,
    choose_nodes,
    estimate_lanes,
)
