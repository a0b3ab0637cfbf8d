"""Holds the page's `Play` to Python's."""

import contextlib
import random

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st
from support.dialect_games import invent_dialect_game
from support.games import seeded, tiny_games
from support.recordings import digest
from support.sources import source
from support.tiny import COUNTER, tiny

import puzzlewright as pw
from puzzlewright.engine import machine, parse_moves
from puzzlewright.errors import LimitError

FIELDS = ("move", "changed", "cancelled", "restarted", "checkpoint", "won", "again", "status")


@pytest.fixture(autouse=True)
def low_bounds(monkeypatch):
    monkeypatch.setattr(machine, "MAX_WORK", 1_000_000)
    monkeypatch.setattr(machine, "MAX_CHAIN_TURNS", 100)


def outcome(play, turns):
    turns = [
        {name: getattr(turn, name) for name in FIELDS}
        | {"messages": [*turn.messages], "sounds": [sound._asdict() for sound in turn.sounds]}
        | {"exit": turn.exit and turn.exit._asdict(), "motions": []}
        for turn in turns
    ]
    return {"board": digest(play.board), "turns": turns} | {
        name: getattr(play, name) for name in ("won", "count", "status")
    }


def assert_plays_alike(node, game, moves, seed="1"):
    play = game.play(seed=seed)
    expected = [
        outcome(play, play.opening),
        *(outcome(play, play.press(move)) for move in parse_moves(moves)),
    ]
    node.load(game)
    found = node.call("replay", 0, moves, {"seed": seed})["outcomes"]
    assert [{name: own[name] for name in expected[0]} for own in found] == expected


@seeded(150)
@given(tiny_games(), st.text("UDLRXTZS", max_size=12), st.sampled_from(["1", "", "é☃😀"]))
def test_every_turn_is_as_in_python(node, game, moves, seed):
    try:
        assert_plays_alike(node, game.load(), moves, seed)
    except LimitError:
        reject()


def test_every_turn_of_the_dialect_is_as_in_python(node):
    compared = 0
    for seed in range(120):
        keys = [*"UDLRXZZS", "(0,0)", "(1,2)", "(3,1:down)", "(2,2:up)", "[2,1]", "(9,0)"]
        with contextlib.suppress(LimitError, pw.CompileError):
            moves = "".join(random.Random(seed).choices(keys, k=14))
            assert_plays_alike(node, pw.loads(invent_dialect_game(seed)), moves)
            compared += 1
    assert compared > 60


def test_messages_and_event_sounds_are_as_in_python(node):
    sounds = "sfx0 10; undo 12; restart 13; cancel 14; startlevel 15; endlevel 16; p move 17"
    rules = "[up p] -> cancel sfx0; [action p] -> sfx1 message hello; late [p t] -> win"
    assert_plays_alike(node, tiny(rules, "p.t", sounds=sounds).load(), "UXRZRSRR")


def test_a_checkpoint_outlasts_an_edit_unless_it_no_longer_fits(node):
    rule = "late [p t] -> checkpoint"
    node.load(tiny(rule, "pt.a").load())
    first = node.call("replay", 0, "RR")
    saved = {"checkpoint": first["checkpoint"]}
    node.load(tiny(rule, "ptba").load())
    opening, _, restarted = node.call("replay", 0, "RS", saved)["outcomes"]
    assert opening["board"] == restarted["board"] == first["outcomes"][1]["board"]
    assert restarted["count"] == 1
    for board in ("pt.b", "pt.a."):
        node.load(tiny(rule, board).load())
        assert node.call("replay", 0, "", saved)["checkpoint"] is None


def test_undo_and_restart_act_in_the_middle_of_a_chain(node):
    node.load(tiny(f"[action p] -> [q] again; {COUNTER}", "paaa").load())
    replay = node.call("replay", 0, "X..RZ.X.SZ", {}, "step")
    assert replay["steps"] == "X..ZX.SZ"
    assert replay["outcomes"][-1]["board"] == replay["outcomes"][0]["board"]


def test_the_line_holds_the_moves_that_stand(node):
    node.load(tiny("", "p..").load())
    assert [own["line"] for own in node.call("replay", 0, "RURZSZ")["outcomes"]] == (
        ["", "R", "R", "RR", "R", "", "R"]
    )


def test_a_runaway_move_is_refused_and_changes_nothing(node):
    node.load(tiny(f"[action p] -> [q]; {COUNTER}", "p" + "a" * 20).load())
    opening, refused = node.call("replay", 0, "X")["outcomes"]
    assert refused == {"board": opening["board"], "error": "An again chain went on past 100 turns."}


def test_a_turn_lists_what_to_animate(node):
    rules = "[> player | a] -> [> player | > a] again\n[stationary player] [b] -> [player] [c]"
    node.load(pw.loads(source(rules, prelude="tween_length 0.1", levels="pa.b")))
    names = [thing.name for thing in pw.loads(source()).definition.objects]
    turns = [turn for outcome in node.call("replay", 0, "RU")["outcomes"] for turn in outcome["turns"]]
    assert [
        [(each["verb"], each["movement"], names[each["object"]], each["cell"]) for each in turn["motions"]]
        for turn in turns
    ] == [
        [],
        [("move", "right", "a", 2), ("move", "right", "player", 1)],
        [("destroy", None, "b", 3), ("create", None, "c", 3)],
        [("cantmove", "up", "player", 1)],
    ]


def test_play_comes_back_from_a_link(node):
    rules = "[stationary player] -> [b]\n[> player | a] -> [> player | ] link"
    game = pw.loads(source(rules, levels="link a Cave\npa\n\nlevel Cave\np"))
    node.load(game)
    _, left, back = node.call("replay", 0, "R<", {}, "step")["outcomes"]
    assert left["turns"][0]["exit"] == {"by": "link", "screen": 1}
    assert back["board"] == digest(game.parse_board(".b"))
