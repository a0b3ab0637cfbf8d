"""The lower bound on the moves left. `test_arguments.py` holds it to exact distances."""

from itertools import permutations
from random import Random

import numpy as np
import pytest
from support.proof_checks import Machine, check_level
from support.pushing_games import PUSH
from support.tiny import tiny

from puzzlewright.analysis.bounds import Pairing
from puzzlewright.native.layout import Table
from puzzlewright.search.pruning import find_bound
from puzzlewright.search.pruning.memory import DEAD, AssignmentRow, new_bound

TWO_BY_THREE = "......../.a..t.../.pa..t../........"
SLIDE = "right [stationary a u] -> [> a u] again"


@pytest.mark.parametrize(
    ("rules", "wins", "board", "moves"),
    [
        pytest.param(PUSH, "all t on a", TWO_BY_THREE, 6, id="one push at a time"),
        pytest.param(PUSH, "all a on t", "pa.t.t", 2, id="a goal to spare"),
        pytest.param(PUSH, "all t on a", "pa.a.t", 2, id="a crate to spare"),
        pytest.param(PUSH, "some a on t", "pa..t.t", 3, id="any one will do"),
        pytest.param(PUSH, "all a on t", "paa.t.t", 7, id="two want one goal"),
        pytest.param(PUSH, "all a on t", "...../.a.../p.#../...t./.....", 4, id="round a corner"),
        pytest.param(PUSH, "all a on t", ".a.a.t./..p..../...t...", DEAD, id="no matching"),
        pytest.param(PUSH, "some p on t", "p#t/.#./...", 6, id="the player walks round a wall"),
        pytest.param(f"{PUSH}; late [a u] -> [u]", "no a", "pa.a.u.", 6, id="to where they are removed"),
        pytest.param(PUSH, "all t on a", "pa..t/pa..t", 3, id="two players"),
        pytest.param(f"{PUSH}; [< p | a] -> [< p | < a]", "all t on a", TWO_BY_THREE, 3, id="push and pull"),
        pytest.param(f"{PUSH}; [> a | a] -> [> a | > a]", "all t on a", "paa..tt", 4, id="a train"),
        pytest.param("[> p] [a] -> [> p] [> a]", "all t on a", "a..t/a..t/p...", 3, id="all move at once"),
        pytest.param(f"{PUSH}; {SLIDE}", "all t on a", "pa.uuu.t", 3, id="a slide is free"),
        pytest.param(f"{PUSH}; [a | u no a] -> [ | a u]", "all t on a", "pa..u.t", 4, id="so is a rewrite"),
    ],
)
def test_the_bound_of_a_start(rules, wins, board, moves):
    game = tiny(rules, board, wins=wins).load()
    start = game.board(1)
    engine = Machine(game.program(start), game.keys, ())
    assert engine.bounds(engine.begin(start)[None], find_bound(engine.program, [start], game.keys)) == [moves]
    check_level(game, [start])


@pytest.mark.parametrize("pairing", [Pairing.EACH_TOKEN, Pairing.EACH_TARGET])
def test_the_matching_is_the_cheapest_of_all(pairing):
    game, random = tiny(PUSH, "p.").load(), Random(1)
    engine = Machine(game.program(game.board(1)), game.keys, ())
    for _ in range(300):
        tokens, targets = random.randint(0, 6), random.randint(0, 6)
        costs = np.array(random.choices([*range(9), DEAD, DEAD], k=tokens * targets), np.int32)
        bound = new_bound(
            1, Table([AssignmentRow(0, 1, pairing, targets, 0, 1)]), np.zeros(1, np.int32), costs
        )
        rows = (
            costs.reshape(tokens, targets)
            if pairing is Pairing.EACH_TOKEN
            else costs.reshape(tokens, targets).T
        )
        sums = (
            sum(map(int, map(np.take, rows, order)))
            for order in permutations(range(rows.shape[1]), len(rows))
        )
        position = np.zeros((1, engine.size), np.int64)
        position[0, 0] = (1 << tokens) - 1
        assert engine.bounds(position, bound) == [min([*sums, DEAD])]
