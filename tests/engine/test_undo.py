"""Undo, restart and checkpoints."""

import pytest
from support.tiny import after, played, show, tiny

import puzzlewright as pw
from puzzlewright.errors import InputError

FALL = "right [stationary a | no a] -> [> a | ] again"
SAVE_ON_T = "late [p t] -> checkpoint"


@pytest.mark.parametrize(
    ("moves", "result"),
    [
        ("Z", "p.."),
        ("RRZ", ".p."),
        ("RRZZZ", "p.."),
        pytest.param("RRRRZ", ".p.", id="a move that changed nothing is not on the stack"),
        ("RRS", "p.."),
        ("RRSZ", "..p"),
        pytest.param("RRSSZ", "..p", id="boards equal to the present one are skipped"),
    ],
)
def test_undo_and_restart(moves, result):
    assert after("", "p..", moves) == result


def test_the_prelude_can_turn_either_key_off():
    assert after("", "p.", "RZ", prelude="noundo") == ".p"
    assert after("", "p.", "RS", prelude="norestart") == ".p"


def test_norestart_does_not_stop_the_command():
    assert after("late [p t] -> restart", "p.t", "RR", prelude="norestart") == "p.t"


def test_one_undo_takes_back_a_move_with_its_chain_and_the_ticks_after_it():
    assert after(FALL, "a../p..", "RZ") == "a../p.."
    assert after("[a] -> [right a]", "a.../p...", "RTTZ") == "a.../p..."


def test_a_restart_command_can_be_undone():
    assert after("late [p t] -> restart", "p.t", "RRZ") == ".pt"


def test_neither_key_tests_the_win_conditions():
    assert not played("", "P.", "RZ", wins="some p on t").won
    assert not played("", "P.", "RS", wins="some p on t").won


def test_a_restart_goes_back_to_the_checkpoint():
    assert after(SAVE_ON_T, "pt..", "RRS") == ".P.."
    assert after(f"{SAVE_ON_T}; [action p] -> restart", "pt..", "RRX") == ".P.."


def test_undo_leaves_the_checkpoint():
    assert after(SAVE_ON_T, "pt..", "RZS") == ".P.."


def test_a_cancelled_turn_saves_no_checkpoint():
    assert played("[p] -> checkpoint cancel", "p.", "R").checkpoint is None


def test_a_play_goes_on_from_a_saved_checkpoint_without_running_rules():
    rules, prelude = f"{SAVE_ON_T}; [a] -> [right a]", "run_rules_on_level_start"
    saved = played(rules, "pt.../a....", "RR", prelude=prelude).checkpoint
    play = tiny(rules, "pt.../a....", prelude=prelude).load().play(checkpoint=saved)
    assert show(play.board) == ".P.../..a.."
    play.press("R")
    play.press("S")
    assert show(play.board) == ".P.../...a."


def test_a_checkpoint_from_elsewhere_is_refused():
    game = tiny("", "p.").load()
    for board in (tiny("", "p..").load().board(1), pw.load("add-man").board(1)):
        with pytest.raises(InputError, match="checkpoint"):
            game.play(checkpoint=board)


class TestWhileAgainIsPending:
    @pytest.fixture
    def play(self):
        play = played(f"[action p] [b] -> [p] [a]; {FALL}", "p.../b...", "R")
        play.begin("X")
        assert (show(play.board), play.again) == (".p../.a..", True)
        return play

    def test_other_keys_are_discarded(self, play):
        assert [play.press(key) for key in "UDLRXT"] == [()] * 6
        assert play.moves == "RX"

    def test_undo_drops_the_chain(self, play):
        play.press("Z")
        assert (show(play.board), play.again) == (".p../b...", False)

    def test_restart_first_undoes_the_move(self, play):
        play.press("S")
        assert (show(play.board), play.again) == ("p.../b...", False)
        play.press("Z")
        assert show(play.board) == ".p../b..."
