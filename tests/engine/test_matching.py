"""Which cells a rule matches, and in what order its matches are written."""

import pytest
from support.tiny import after, played

# The lone c allows one write, so the result shows which match came first.
FIRST_ONLY = "{} [a] [c] -> [b] []"


@pytest.mark.parametrize(
    ("cell", "result"),
    [
        ("a", "(a y)(a t y)b."),
        ("a t", "a(a t y)b."),
        ("a no t", "(a y)Ab."),
        ("ab", "(a y)(a t y)(b y)."),
        ("no ab", "aAby"),
        ("bt", "a(a t y)(b y)."),
        ("à", "a(a t y)b."),
        ("", "(a y)(a t y)(b y)y"),
        ("randomdir a", "aAb."),
    ],
)
def test_terms_of_a_cell(cell, result):
    kept = cell.replace("randomdir", "")
    assert after(f"[{cell}] -> [{kept} y]", "aAb.") == result


@pytest.mark.parametrize(
    ("modifier", "keys"),
    [
        ("", "UDLRXT"),
        ("left", "L"),
        ("action", "X"),
        ("stationary", "T"),
        ("moving", "UDLRX"),
        ("orthogonal", "UDLR"),
        ("horizontal", "LR"),
        ("vertical", "UD"),
    ],
)
def test_movements_that_a_term_asks_for(modifier, keys):
    assert "".join(key for key in "UDLRXT" if after(f"[{modifier} p] -> [q]", "p", key) == "q") == keys


def test_a_match_never_wraps_round_an_edge():
    assert after("[a | b] -> [c | c]", ".a/b.") == ".a/b."


def test_an_empty_cell_must_be_inside_the_level():
    assert after("right [a | ] -> [b | ]", "aa/aa") == "ba/ba"


@pytest.mark.parametrize("direction", ["left", "right", "horizontal"])
def test_horizontal_rules_go_in_row_order(direction):
    assert after(FIRST_ONLY.format(direction), ".a/ac") == ".b/a."


@pytest.mark.parametrize("direction", ["up", "down", ""])
def test_vertical_rules_go_in_column_order(direction):
    assert after(FIRST_ONLY.format(direction), ".a/ac") == ".a/b."


@pytest.mark.parametrize(
    ("direction", "board", "result"),
    [("right", "aaa", "bca"), ("left", "aaa", "cba"), ("down", "a/a/a", "b/c/a"), ("up", "a/a/a", "c/b/a")],
)
def test_every_direction_works_from_the_top_left(direction, board, result):
    assert after(f"{direction} [a | a] -> [b | c]", board) == result


def test_a_match_is_checked_again_before_it_is_written():
    assert after("right [a | a] -> [b | c]", "aaaaa") == "bcbca"


def test_a_match_made_by_a_write_waits_for_the_next_pass():
    rules = "right [a | no a no wall] -> [ | a]; + right [a | no a no wall] -> [a | wall]"
    assert after(rules, "a....") == ".a#.."


def test_an_ellipsis_may_span_no_cell():
    assert after("right [a | ... | b] -> [c | ... | c]", "ab") == "cc"


def test_the_shortest_gap_comes_first():
    assert after("right [a | ... | b] -> [c | ... | c]", "a.b.b") == "c.c.b"


def test_every_gap_that_fits_is_a_match():
    assert after("random right [p | ... | b] -> [p | ... | c]", "pbb", seed="abc") == "pbc"


def test_an_ellipsis_is_not_mirrored_but_its_starts_still_ascend():
    assert after("left [a | ... | b] -> [c | ... | c]", "bbaa") == "cccc"
    assert after("left [a | ... | b] -> [c | ... | q]", "bbaaa") == "qqcca"


def test_the_first_of_two_gaps_is_the_outer_loop():
    rule = "random right [p | ... | a | ... | b] -> [p | ... | c | ... | c]"
    # The seed picks the second of the four matches.
    assert after(rule, "paabb", seed="123") == "pcabc"


def test_the_first_bracket_varies_fastest():
    assert after("random [a] [b] -> [c] [c]", "aabb", seed="123") == "accb"


def test_brackets_may_land_on_one_cell_and_the_last_write_stands():
    assert after("[a] [a] -> [b] [c]", "a") == "c"


def test_a_write_that_looks_idle_undoes_an_earlier_bracket():
    assert after("[a] [a] -> [b] [a]", "a") == "a"


def test_a_rule_does_nothing_unless_every_bracket_matches():
    play = played("[a] [c] -> [b] [c] win", "a")
    assert play.board == play.game.board(1)
    assert not play.won


def test_commands_are_queued_though_nothing_changed():
    assert played("[a] -> [a] win", "a").won


def test_a_bracket_that_writes_nothing_is_checked_again_too():
    assert after("[a] [t no b] -> [b] [t no b]", "Aa") == "(b t)a"
