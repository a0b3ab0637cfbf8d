from support.crates import crates

import puzzlewright as pw
from puzzlewright import design


def test_dead_cells_are_those_where_a_crate_loses_the_level():
    game = pw.loads(crates("p.... ..*o. ....."))
    rim = {(x, y) for x in range(5) for y in (0, 2)} | {(0, 1)}
    assert design.dead_cells(game, 1) == rim
    assert design.dead_cells(game, 1, pw.Limits(state_limit=1)) == set()
    assert design.dead_cells(game, game.parse_board("op*..")) == set()
