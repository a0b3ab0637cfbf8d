"""Runaway turns and chains end in a `LimitError` that leaves the play as it was."""

import pytest
from support.tiny import COUNTER, played, show, tiny

from puzzlewright.engine import machine, trace
from puzzlewright.engine.kernels.chain import LONG_CHAIN, SHORT_CHAIN
from puzzlewright.engine.trace import Fired, Note
from puzzlewright.errors import LimitError
from puzzlewright.language.rules import Movement


@pytest.fixture
def little_work(monkeypatch):
    monkeypatch.setattr(machine, "MAX_WORK", 1_000_000)


@pytest.fixture
def short_chains(monkeypatch):
    monkeypatch.setattr(machine, "MAX_CHAIN_TURNS", 100)


def square(side, glyph):
    return "/".join([f"p{glyph * (side - 1)}", *[glyph * side] * (side - 1)])


def state_of(play):
    return play.board, play.moves, play.won, play.again, play.checkpoint


@pytest.mark.parametrize(
    "rule",
    [
        pytest.param(f"[action p] {'[a] ' * 9} -> [action p] [b] {'[a] ' * 8}", id="brackets"),
        pytest.param(
            f"random [action p] {'[a] ' * 9} -> [action p] [b] {'[a] ' * 8}", id="tuples to draw from"
        ),
        pytest.param(
            "[action p] [a | ... | a | ... | a] -> [action p] [a | ... | a | ... | a t]", id="ellipses"
        ),
        pytest.param("startloop; [action p] [a] -> [action p] [randomdir a]; endloop", id="a restless loop"),
    ],
)
def test_a_runaway_turn_is_refused_and_changes_nothing(little_work, rule):
    play = played(f"{rule}; [right p] -> [p x]", square(40, "a"), "R")
    before = state_of(play)
    with pytest.raises(LimitError, match="level 1 needs more work"):
        play.press("X")
    assert state_of(play) == before
    play.press("T")
    assert play.board == before[0]
    play.press("Z")
    assert play.board == play.game.board(1)


def test_a_runaway_chain_is_taken_back_with_its_checkpoints_and_draws(short_chains):
    rules = f"[action p] -> [q]; random [q] -> checkpoint; {COUNTER}; [up p] [a] -> [up p] [random xy]"
    play, untouched = (played(rules, "p" + "a" * 20, "") for _ in range(2))
    with pytest.raises(LimitError, match="past 100 turns"):
        play.press("X")
    assert state_of(play) == state_of(untouched)
    for move in "UZS":
        assert play.press(move) == untouched.press(move)


def test_a_failed_restart_keeps_the_move_that_it_undid(short_chains):
    rules = f"[action p] -> [q] checkpoint; {COUNTER}"
    play = played(rules, "p" + "a" * 20, "", prelude="run_rules_on_level_start")
    play.begin("X")
    before = state_of(play)
    with pytest.raises(LimitError):
        play.press("S")
    assert state_of(play) == before
    play.press("Z")
    assert show(play.board) == "p" + "a" * 20


def test_a_chain_with_a_long_period_is_still_proved_endless():
    assert played(COUNTER, "q" + "a" * 8).again


def test_a_chain_that_draws_numbers_is_never_called_endless(short_chains):
    with pytest.raises(LimitError):
        played(f"random [q] -> [q]; {COUNTER}", "qa")


def test_a_runaway_opening_is_refused(short_chains):
    with pytest.raises(LimitError):
        played(COUNTER, "q" + "a" * 20, "", prelude="run_rules_on_level_start")


def test_a_rule_that_writes_nothing_does_not_walk_its_tuples(little_work):
    assert played(f"{'[a] ' * 12} -> win", square(40, "a")).won


def test_a_rule_that_has_used_up_a_bracket_leaves_its_other_tuples(little_work):
    play = played(f"[action p] {'[no q] ' * 6} -> [q] {'[no q] ' * 6}", square(40, "a"), "X")
    assert not any("p" in cell for row in play.board.rows for cell in row)


def test_the_largest_level_plays():
    play = played("[> p | a] -> [> p | > a]", square(500, ".").replace(".", "a", 1), "RRD")
    assert [row[:4] for row in show(play.board).split("/")[:2]] == ["...a", "..p."]


def test_a_long_trace_is_cut_short_but_the_move_is_not(monkeypatch):
    monkeypatch.setattr(trace, "MAX_TOLD_ENTRIES", 100)
    game = tiny("[b] -> [c] sfx0; [a] -> [b] again", "a" * 200, sounds="sfx0 1", wins="no ab").load()
    first, second = game.play(explain=True).press("T")
    assert 0 < sum(isinstance(event, Fired) for event in first.trace) < 100
    assert all(isinstance(event, Note) for event in second.trace)
    assert "too long" in second.trace[0].text
    assert (show(second.board), second.won, second.sounds) == ("c" * 200, True, (("sfx0", "1"),))


def test_a_search_soon_gives_up_on_a_chain_that_draws_for_ever():
    blinking = "[q x] -> [wall]; [q] -> [q x]; [wall] -> [q]"
    play = tiny(f"[action p] -> [q]; {blinking}; random [q] -> [q] again", "p").load().play()
    state = machine.new_state(play.program, 1, shares_generator=True)
    turns = []
    for _ in range(2):
        machine.load_bitboards(state, play.position.bitboards, 1)
        machine.KERNELS.call("press_alone", state, Movement.ACTION)
        machine.KERNELS.call("play_move", state)
        turns.append((state.cut, state.chain_turns))
    assert turns == [(1, LONG_CHAIN), (1, SHORT_CHAIN)]
