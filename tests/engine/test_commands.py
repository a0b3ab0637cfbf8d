"""The command queue, `again`, and winning."""

import pytest
from support.tiny import after, played, show, tiny

FALL = "right [stationary a | no a] -> [> a | ] again"
ON_START = "run_rules_on_level_start"


def messages(rules, board="a", **parts):
    turns = tiny(rules, board, **parts).load().play().press("T")
    return [message for turn in turns for message in turn.messages]


class TestQueue:
    def test_cancel_takes_the_turn_back(self):
        assert after("[a] -> [b]; late [p t] -> cancel", "pta", "R") == "pta"

    def test_cancel_beats_every_other_command(self):
        assert not played("[a] -> win; [a] -> cancel; [a] -> win", "a").won
        assert after("[left p] -> restart; [left p] -> cancel; [left p] -> restart", "p..", "RRL") == "..p"

    def test_restart_goes_back_to_the_level_as_written(self):
        assert after("late [p t] -> restart", "p.t", "RR") == "p.t"

    def test_a_win_beside_a_restart_is_lost(self):
        assert not played("[a] -> restart win", "a").won

    def test_the_conditions_are_tested_on_the_restarted_board(self):
        assert played("[a] -> [b] restart", "a", wins="some a").won

    def test_the_first_message_is_the_one_shown(self):
        assert messages("[a] -> message One (1); [a] -> message Two") == ["One (1)"]

    @pytest.mark.parametrize("command", ["cancel", "restart"])
    def test_only_a_message_on_the_same_rule_survives(self, command):
        assert messages(f"[a] -> message One; [a] -> {command}; [a] -> message Two") == []
        assert messages(f"[a] -> message One; [a] -> {command} message Two") == ["Two"]

    def test_a_message_does_not_block_a_win(self):
        assert played("[a] -> win message Well done", "a").won


class TestAgain:
    def test_a_move_includes_its_whole_chain(self):
        assert after(FALL, "a...") == "...a"

    def test_again_needs_a_change_of_objects(self):
        assert after("[stationary p] -> [q]; [action p] -> again", "p", "X") == "p"

    def test_an_again_turn_has_no_input(self):
        assert after(FALL, "a.../p...", "R") == "...a/.p.."

    def test_a_chain_can_win_half_way(self):
        play = played(FALL, "a.t..", wins="some a on t")
        assert (show(play.board), play.won, play.again) == ("..A..", True, False)

    def test_a_turn_that_would_only_win_is_played(self):
        assert played("[b] -> win; [a] -> [b] again", "a").won

    def test_a_turn_that_would_only_show_a_message_is_not(self):
        assert messages("[b] -> message Lost; [a] -> [b] again") == []

    def test_a_turn_that_would_be_cancelled_is_played_only_if_it_says_more(self):
        def turns(commands):
            return tiny(f"[b] -> {commands}; [a] -> [b] again", "a").load().play().press("T")

        assert [turn.cancelled for turn in turns("cancel")] == [False]
        assert [turn.cancelled for turn in turns("cancel message No")] == [False, True]

    def test_a_turn_that_would_restart_is_played(self):
        assert after("[b] -> restart; [a] -> [b] again", "a") == "a"

    def test_a_checkpoint_in_a_turn_that_is_not_played_takes_effect(self):
        assert after("[b] -> checkpoint; [a] -> [b] again", "a", "TS") == "b"


@pytest.mark.parametrize(
    ("conditions", "winning", "losing"),
    [
        ("no a", "b", "ba"),
        ("some a", "ba", "b"),
        ("any a", "ba", "b"),
        ("no a on t", "aC", "aA"),
        ("some a on t", "aA", "aC"),
        ("all a on t", "AAt", "Aa"),
        ("all a on t", "b", "a"),
        ("all t on abc", "AC", "AP"),
        ("some à", "A", "at"),
        ("all x on à", "a", "2"),
        ("no a; some b", "b", "ab"),
        ("no a; some b", "b", "c"),
    ],
)
def test_win_conditions(conditions, winning, losing):
    assert played("", winning, wins=conditions).won
    assert not played("", losing, wins=conditions).won


def test_all_without_on_always_holds():
    assert played("", "ab", wins="all a").won


def test_without_conditions_only_the_command_wins():
    assert not played("", "p.", "R").won


def test_moves_after_a_win_are_discarded():
    play = played("", "pt.", "RRZS", wins="some p on t")
    assert (show(play.board), play.moves, play.won) == (".P.", "R", True)


class TestLevelStart:
    def test_nothing_runs_and_nothing_is_won_before_the_first_turn(self):
        play = played("[a] -> [b]", "a", "", wins="some a")
        assert (show(play.board), play.won) == ("a", False)

    def test_the_flag_runs_one_turn_that_cannot_win(self):
        play = played("[a] -> [b] win", "a", "", prelude=ON_START, wins="some b")
        assert (show(play.board), play.won) == ("b", False)

    def test_its_again_turns_can_win(self):
        assert played(FALL, "a.t", "", prelude=ON_START, wins="some a on t").won

    def test_it_runs_again_at_a_restart(self):
        assert after("[b] -> [c]; [a] -> [b]", "a", "TS", prelude=ON_START) == "b"

    def test_a_restart_command_in_it_restarts_once(self):
        assert after("[b] -> [c]; [a] -> [b] restart", "a", "", prelude=ON_START) == "b"
