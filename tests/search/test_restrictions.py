"""Searching without some rules, or without some keys."""

import pytest
from support.tiny import tiny

import puzzlewright as pw

PUSH = "[> p | a] -> [> p | > a]"


def never(rules, board, index, *, wins="some p on t", prelude="", **options):
    game = tiny(rules, board, wins=wins, prelude=prelude)
    return pw.solve(game.load(), never=game.line_of(index), **options)


def test_a_way_around_a_rule_is_found():
    result = never(PUSH, "pat./....", 0)
    assert (result.moves, result.shortest) == ("DRRU", True)


def test_a_rule_is_proved_needed():
    assert never(PUSH, "pat.", 0).verdict == "unsolvable"


def test_the_rule_stays_in_the_game():
    # Without the rule, the player would walk across.
    assert never("[> p | u] -> [p | u]", "put", 0).verdict == "unsolvable"


def test_a_winning_move_may_not_use_the_rule():
    assert never("[action p] -> win", "p.", 0, wins="").verdict == "unsolvable"


def test_a_late_turn_of_a_chain_counts():
    assert never("[x] -> [y]; [action p] -> [p x] again", "p.", 0, wins="some y").verdict == "unsolvable"


@pytest.mark.parametrize(
    "rules",
    [
        "[p] -> [p] sfx0",
        "rigid [> p] [a] -> [> p] [> a]",
        "[stationary p] -> [action p]; late [p] -> again",
    ],
    ids=["a match that changes nothing", "an attempt that is rolled back", "a turn that is only foreseen"],
)
def test_what_leaves_no_trace_does_not_count(rules):
    assert never(rules, "p.t/.a#", 0).moves == "RR"


def test_the_opening_is_not_a_move():
    assert never("[a] -> []", "pat", 0, prelude="run_rules_on_level_start").moves == "RR"


def test_without_a_key():
    game = tiny("[action p] -> win", "p.t", wins="some p on t").load()
    assert pw.solve(game, without_keys="x").moves == "RR"
    assert pw.solve(game, without_keys="XR").verdict == "unsolvable"
    assert pw.solve(game, without_keys="UDLRX").verdict == "unsolvable"


@pytest.mark.parametrize(("rule", "message"), [(1, "Line 1 is not a rule"), ("drift", "no labels")])
def test_an_unknown_rule_is_refused(rule, message):
    with pytest.raises(pw.InputError, match=message):
        pw.solve(tiny(PUSH, "pt").load(), never=[rule])


def test_the_levels_of_tide_that_need_its_drift(shared):
    game = pw.load(shared / "faults/tide.txt")
    verdicts = [pw.solve(game, level, never=range(125, 134)).verdict for level in range(1, 6)]
    assert verdicts == ["unsolvable", "solved", "solved", "solved", "unsolvable"]
