"""Which moves a person has."""

import pytest
from click.testing import CliRunner
from support.sources import source
from support.tiny import tiny

import puzzlewright as pw
from puzzlewright.cli import main
from puzzlewright.engine import Refusal
from puzzlewright.engine.replay import replay


def first_refusal(game, moves):
    return game.play().first_refusal(pw.parse_moves(moves))


def throttled(tick, repeat, rules=""):
    prelude = f"throttle_movement; key_repeat_interval {repeat}; realtime_interval {tick}"
    return tiny(rules, "p.......a", prelude=prelude).load()


@pytest.mark.parametrize(
    ("prelude", "moves"),
    [("", "UDLRX"), ("noaction", "UDLR"), ("realtime_interval 1", "UDLRXT")],
)
def test_the_prelude_gives_and_takes_keys(prelude, moves):
    assert "".join(tiny("", "p", prelude=prelude).load().play().available_moves()) == moves


def test_ticks_come_only_while_real_time_runs():
    rules = "[action player] -> realtime_interval 1"
    game = pw.loads(source(rules, prelude="//\nruntime_metadata_twiddling", levels="p."))
    assert first_refusal(game, "RT") == (1, Refusal.NO_KEY)
    assert first_refusal(game, "XT") is None
    assert game.may_refuse(game.board(1))


def test_a_click_must_be_on_screen():
    game = pw.loads(source("", prelude="mouse_left a\nflickscreen 2x1", levels="p..."))
    assert "".join(game.play().available_moves()) == "UDLRX(0,0)(1,0)"
    assert first_refusal(game, "R(2,0)") == (1, Refusal.OFF_SCREEN)
    assert first_refusal(game, "RR(3,0)") is None
    assert first_refusal(game, "RRZ(3,0)") == (3, Refusal.OFF_SCREEN)


@pytest.mark.parametrize(
    ("tick", "repeat", "moves", "refused"),
    [
        (0.6, 0.8, "RR", 1),
        (0.6, 0.8, "RXR", 2),
        (0.6, 0.8, "RUR", None),
        # Presses at 0, 0.8 and 1.6 s fall between ticks; that at 2.4 s has a second tick before it.
        (0.6, 0.8, "RTRTRTR", 6),
        (0.6, 0.8, "RTRTRTTR", None),
        (0.2, 0.2, "RTRTRTR", None),
        (0.3, 0.1, "RRRTRRRR", 7),
        (0.1, 0.35, "RTTR", 3),
        (0, 0.8, "RRR", None),
    ],
)
def test_a_throttled_direction_waits_for_ticks(tick, repeat, moves, refused):
    found = first_refusal(throttled(tick, repeat), moves)
    assert found == (refused and (refused, Refusal.THROTTLED))


def test_a_message_stops_the_clock():
    assert first_refusal(throttled(0.6, 0.8, "[right p] -> message Wait"), "RRR") is None


def test_a_replay_stops_at_the_first_move_that_a_person_could_not_make():
    played = replay(throttled(0.6, 0.8), 1, "RTRRT")
    assert (played.moves, played.obstacle) == ("RTR", Refusal.THROTTLED)


def test_the_replay_command_plays_such_a_move_but_says_so(tmp_path):
    (tmp_path / "game.txt").write_text(throttled(0.6, 0.8).definition.source, encoding="utf-8")
    result = CliRunner().invoke(main, ["replay", str(tmp_path / "game.txt"), "--moves", "RRR"])
    assert result.stderr.count("A person could not play this: move 2 repeats a direction") == 1
    assert "Not won after 3 moves" in result.stdout
