"""Seeded chance: what draws a number, and what it picks."""

from itertools import islice

import pytest
from support.model import draws
from support.tiny import after, tiny

SEEDS = [str(number) for number in range(12)]
# Action turns one t of many into u, which shows the next draw.
PROBE = "random [action p] [t] -> [p] [u]"
TARGETS = 200


def picks(seed, options, count=1):
    return "".join(options[int(draw * len(options))] for draw in islice(draws(seed), count))


def draws_made(rules, board, moves="T", seed="abc", **parts):
    result = after(f"{rules}; {PROBE}", "t" * TARGETS + "p#" + board, moves + "X", seed=seed, **parts)
    return [int(draw * TARGETS) for draw in islice(draws(seed), 12)].index(result.index("u"))


def test_the_model_draws_the_numbers_of_the_official_engine():
    assert list(islice(draws("abc"), 2)) == [0.8031898237176163, 0.4499039314197765]
    assert list(islice(draws("123"), 2)) == [0.32789227433882223, 0.9810392268795954]


@pytest.mark.parametrize("seed", ["1", "abc", "0.5", "é", "Āā", "日本", "🎲", "long" * 100])
def test_any_text_is_a_seed(seed):
    assert after("[q] -> [random abc]", "q" * 20, seed=seed) == picks(seed, "abc", 20)


def test_a_number_is_the_seed_that_it_spells():
    assert after("[q] -> [random abc]", "q" * 20, seed=123) == picks("123", "abc", 20)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_terms_draw_one_object_from_their_union_in_id_order(seed):
    assert after("[q] -> [random xy random tu]", "q", seed=seed) == picks(seed, "tuxy")


@pytest.mark.parametrize("seed", SEEDS)
def test_randomdir_draws_among_up_down_left_right(seed):
    results = [".a./.../...", ".../.../.a.", ".../a../...", ".../..a/..."]
    assert after("[stationary a] -> [randomdir a]", ".../.a./...", seed=seed) == picks(seed, results)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_group_writes_one_tuple_in_the_order_of_its_rules(seed):
    rules = "random [b] -> [c]; + [a] -> [a]; + [a] -> [q]"
    assert after(rules, "abb", seed=seed) == picks(seed, ["acb", "abc", "abb", "qbb"])


@pytest.mark.parametrize(
    ("rules", "board", "count"),
    [
        pytest.param("random [a] -> [b]", "c", 0, id="no tuple"),
        pytest.param("random [a] -> [b]", "a", 1, id="a single tuple"),
        pytest.param("random [q] -> [random ab]", "q", 2, id="the group, then the write"),
        pytest.param("[q] -> [randomdir a randomdir x random tu]; [tu a] -> [a]", "q", 3, id="each die"),
        pytest.param("right [q | q] -> [random ab | c]", "qqq", 1, id="a skipped tuple"),
    ],
)
def test_number_of_draws(rules, board, count):
    assert draws_made(rules, board) == count


ON_RIGHT = "random [right p] -> [right p]"


@pytest.mark.parametrize(
    ("rules", "moves", "count"),
    [
        pytest.param(f"[right p] -> cancel; {ON_RIGHT}", "R", 1, id="cancel"),
        pytest.param(f"{ON_RIGHT}; [right p] [a] -> [p] [b]", "RZ", 1, id="undo"),
        pytest.param(ON_RIGHT, "RS", 1, id="restart"),
        pytest.param(f"{ON_RIGHT}; rigid [right p] -> [right p]", "R", 2, id="rigid"),
        pytest.param("random [b] -> [c]; [a] -> [b] again", "T", 2, id="the look-ahead"),
    ],
)
def test_nothing_rewinds_the_generator(rules, moves, count):
    assert draws_made(rules, "a", moves) == count


def test_a_change_before_a_loop_makes_its_body_run_once_more():
    loop = "startloop; random [right p] -> [right p]; endloop"
    assert draws_made(loop, "a", "R") == 1
    assert draws_made(f"[a] -> [b]; {loop}", "a", "R") == 2


def test_a_late_randomdir_moves_in_the_next_turn():
    rule, board = "late [q] -> [randomdir a]", ".../.q./..."
    assert after(rule, board, "T", seed="abc") == ".../.a./..."
    assert after(rule, board, "TT", seed="abc") == ".../..a/..."


def test_a_restore_erases_the_movement_of_a_late_randomdir():
    rules = "late [q] -> [randomdir a]; [action p] -> cancel"
    assert after(rules, "p../.q./...", "TXT", seed="abc") == "p../.a./..."


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("[a] -> [b]", False),
        ("random [a] -> [b]", True),
        ("late [q] -> [random ab]", True),
        ("[a] -> [randomdir a]", True),
    ],
)
def test_a_game_knows_whether_it_uses_chance(rule, expected):
    assert tiny(rule, "p").load().uses_chance is expected
