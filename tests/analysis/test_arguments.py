"""Each argument, held to the real moves of generated levels and of levels that aim at one of its steps."""

from collections import Counter

import pytest
from support.proof_checks import FalseProof, check_game, check_level
from support.pushing_games import PUSH, aimed_game
from support.tiny import show, tiny

import puzzlewright as pw
from puzzlewright.search.pruning import find_deadlocks, simplify

PUSH_BOTH = "[> p | ab] -> [> p | > ab]"


def test_no_argument_is_false_of_a_generated_level():
    tested = Counter()
    for seed in range(400):
        for result, board in check_game(seed, levels=4):
            assert not isinstance(result, FalseProof), (result, seed, aimed_game(seed).rules, show(board))
            tested.update(result)
    claims = ("simplified", "look-alikes", "dead beside winnable", "tight bound", "walks", "A*")
    assert min(tested[claim] for claim in claims) > 100, tested


@pytest.mark.parametrize(
    ("rules", "wins", "board", "length"),
    [
        pytest.param(
            f"{PUSH_BOTH}; late [u] -> [u no b]", "no ab", "pb.u", 2, id="`no` clears one of two look-alikes"
        ),
        pytest.param(
            f"{PUSH_BOTH}; late [u] -> [u no a]", "all t on ab", "pbut/a...", 2, id="`no` spares the other"
        ),
        pytest.param(
            f"{PUSH_BOTH}; late [u a] [u no bc] -> [u b] [u no b]",
            "no ab",
            "pa.u",
            2,
            id="a bracket clears what an earlier one placed",
        ),
        pytest.param(
            f"{PUSH}; [action p] [u no ab] [u no abc no p] -> [p] [u b] [u a]; [b] -> []",
            "all t on a",
            "a.../.put",
            2,
            id="a bracket replaces what an earlier one placed",
        ),
        pytest.param(
            "[> p | a] [> p | a] -> [> p | > a] [> p | a]",
            "all t on a",
            "pa.t",
            2,
            id="a bracket keeps the movement that an earlier one gave",
        ),
    ],
)
def test_a_write_is_judged_by_all_that_it_can_do(rules, wins, board, length):
    game = tiny(f"{rules}; late [p] -> [p x]", board, wins=wins).load()
    check_level(game, [game.board(1)])
    assert pw.solve(game, want="all").length == length


@pytest.mark.parametrize(
    ("rules", "wins", "board"),
    [
        pytest.param(
            f"{PUSH}; [t bc] [t bc] -> [t] [t right bc]",
            "all a on u",
            "paC.u",
            id="a bracket gives a movement to a cell that an earlier one emptied",
        ),
        pytest.param(
            "right [stationary c] [a | stationary c] -> [down c] [ | a]",
            "all t on a",
            "pac/..t",
            id="a crate takes over the movement that an earlier bracket gave",
        ),
        pytest.param(
            "[c] -> [down c]; right [a | c] -> [ | a]",
            "all t on a",
            "pac/..t",
            id="a crate takes over a movement",
        ),
        pytest.param(
            "[c] -> [down c]; [c] -> [b]; right [a | b] -> [ | a]",
            "all t on a",
            "pac/..t",
            id="a movement is handed on twice",
        ),
        pytest.param(
            "[action p | ab | t no a] -> [p | | t a]",
            "all t on a",
            "pbt/.A.",
            id="what goes may not have been a crate",
        ),
        pytest.param(
            f"{PUSH}; [right p] -> [down p]; {PUSH}",
            "all t on a",
            "pat/a../t..",
            id="a rule turns the player, who pushes twice",
        ),
        pytest.param(
            f"{PUSH_BOTH}; [u] -> [u random ab]",
            "some p on t",
            "pu./t..",
            id="a draw among look-alikes stops what was there",
        ),
    ],
)
def test_a_rare_way_to_move_is_allowed_for(rules, wins, board):
    game = tiny(rules, board, wins=wins).load()
    check_level(game, [game.board(1)])
    assert pw.solve(game, want="all").verdict == "solved"


@pytest.mark.parametrize(
    ("rules", "board"),
    [
        pytest.param(f"{PUSH}; [> a | a] -> [> a | > a]", ".aa./p..t", id="the obstacle is pushed on"),
        pytest.param(f"{PUSH}; [> ab | wall] -> [> ab | ]", ".a#./p..t", id="a property asks for the push"),
        pytest.param(f"{PUSH}; [> a] -> [v a]", ".a#./p..t", id="the push is turned aside"),
        pytest.param("[> p | a] -> [> p | v a]", ".a#./p..t", id="it pushes across the rule"),
        pytest.param("[< p | a] -> [< p | < a]", ".pa#/...t", id="the player makes room"),
        pytest.param("[> p | x] -> [> p | > x]", ".x#./p..t", id="the obstacle is on another layer"),
        pytest.param(
            "[> p | a] -> [p | > a] again; [a | wall] -> [a | ]", ".a#./p..t", id="it has a command"
        ),
    ],
)
def test_a_push_against_an_obstacle_may_have_an_effect(rules, board):
    game = tiny(rules, board, wins="all t on a").load()
    check_level(game, [game.board(1)])


def test_a_draw_of_the_object_that_is_placed_can_stop_it():
    game = tiny(f"{PUSH}; [a] -> [a random ax]", "pa.t", wins="all t on a").load()
    assert len({pw.solve(game, seed=seed, prune=False).length for seed in "12345678"}) > 1
    assert simplify(game.program(game.board(1))) is None


def test_objects_that_no_rule_tells_apart_are_one():
    game = tiny(
        f"{PUSH_BOTH}; late [a u] -> [b u]; late [p] -> [p x]", "pau.t/.b...", wins="all t on ab"
    ).load()
    board = game.board(1)
    assert show(simplify(game.program(board)).board(board)) == "pa..t/.a..."


def test_undo_and_restart_are_not_covered():
    game = tiny(PUSH, "a.../.p../...t", wins="all t on a").load()
    board = game.board(1)
    assert find_deadlocks(game.program(board), [board], game.keys)
    for key in (pw.Move.UNDO, pw.Move.RESTART):
        assert find_deadlocks(game.program(board), [board], (*game.keys, key)) is None
