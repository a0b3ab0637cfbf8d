"""A verdict claims only what holds for a player: for their moves, their seed and the official engine."""

import pytest
from support.tiny import tiny

import puzzlewright as pw
from puzzlewright.engine.replay import replay
from puzzlewright.search import Reason

PUSH = "[> p | a] -> [> p | > a]"
THROTTLED = "throttle_movement; realtime_interval 0.1; key_repeat_interval 0.15; noaction"


@pytest.mark.parametrize("want", ["any", "shortest", "all"])
def test_a_solution_waits_for_the_throttle(want):
    game = tiny("", "p..t", wins="some p on t", prelude=THROTTLED).load()
    for result in (pw.solve(game, want=want), *pw.solve_many(game, [1, 1], want=want)):
        assert result.length == 5 and replay(game, 1, result.moves).won
        assert (result.shortest, result.at_least, result.count) == (True, 5, None)


def test_a_count_is_given_only_if_each_solution_could_be_checked():
    game = tiny("", "p.#/.../#.t", wins="some p on t", prelude=THROTTLED).load()
    assert pw.solve(game, want="all", limit=1).count is None


def test_a_bound_on_forward_moves_says_nothing_of_restart():
    rules, prelude = (
        "[stationary p u] [a] -> [p u] []; late [p u] -> checkpoint",
        "run_rules_on_level_start; noaction",
    )
    result = pw.solve(tiny(rules, "pu........a", wins="no a", prelude=prelude).load())
    assert "S" in result.moves and result.at_least <= result.length


def test_a_run_that_the_throttle_forbids_is_no_solution():
    rules = "[vertical p] -> []; [left p] -> []; [stationary p no x] -> []"
    game = tiny(rules, "p..t", wins="some p on t", prelude=THROTTLED).load()
    result = pw.solve(game)
    assert (result.verdict, result.moves, result.reason) == ("unknown", None, Reason.NOT_AT_HAND)
    assert pw.explore(game).moves is None


def test_after_an_undo_a_verdict_holds_for_one_seed():
    """Only a move that changed the board can be undone, and a draw decides whether the bump did."""
    game = tiny(
        f"{PUSH}; [> p | wall] [xy] -> [p | wall] [random xy]", "x####/#tpa./#....", wins="all a on t"
    ).load()
    verdicts = set()
    for seed in "12345678":
        play = game.play(1, seed)
        for move in "RU":
            play.press(move)
        assert pw.solve_from(play).every_seed
        play.press("Z")
        result = pw.solve_from(play)
        assert (result.seed, result.every_seed) == (seed, False)
        verdicts.add(result.verdict)
    assert verdicts == {"solved", "unsolvable"}


def test_unsolvable_after_some_moves_says_that_it_is_only_the_way_on():
    play = tiny(PUSH, "pat.", wins="all a on t").load().play()
    assert pw.solve_from(play).note is None
    play = tiny(PUSH, "tpa./....", wins="all a on t").load().play()
    play.press("R")
    result = pw.solve_from(play)
    assert result.verdict == "unsolvable" and "undo or restart may help" in result.note


def test_a_win_that_the_official_engine_loses_is_named():
    game = tiny("late [p t] -> win message Done", "p.t").load()
    for result in (pw.solve(game), pw.solve_from(game.play()), *pw.solve_many(game, [1, 1])):
        assert result.moves == "RR" and "loses the `win`" in result.official
        assert "message Done" in game.definition.source.split("\n")[result.official_line - 1]
