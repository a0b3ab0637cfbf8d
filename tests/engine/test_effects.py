"""What a play knows without `explain`: the rules that fired or never settled, and the move count."""

import pytest
from support.tiny import played, show, tiny


def fired(rules, board, move="T", **parts):
    """For each turn, the indexes of the rules."""
    game = tiny(rules, board, **parts)
    return [sorted(line - game.line_of(0) for line in turn.fired) for turn in game.load().play().press(move)]


def test_a_rule_fires_if_it_changes_something_or_queues_a_command():
    assert fired("[a] -> [b]; [b] -> [b]; [c] -> [a]; [b] -> message hello", "a") == [[0, 3]]


def test_each_turn_of_a_chain_has_its_own_and_the_look_ahead_has_none():
    assert fired("[b] -> [c] again; [a] -> [b] again; [c] -> sfx0", "a", sounds="sfx0 1") == [[1], [0, 2]]


def test_nothing_fires_in_a_cancelled_turn_or_a_rolled_back_attempt():
    assert fired("[a] -> [b]; [b] -> cancel", "a") == [[]]
    assert fired("rigid [a] -> [right a]; [right a] -> [right a x]; [b] -> [c]", "ba") == [[2]]


def test_a_group_that_never_settles_is_named_each_time():
    game = tiny("[c] -> [c x]; [a] -> [b] again; + [b] -> [a]", "ac")
    first, *_ = game.load().play().press("T")
    assert first.unsettled == (game.line_of(1),) * 2
    assert played("[a] -> [b]", "a", "").press("T")[0].unsettled == ()


@pytest.mark.parametrize(
    ("moves", "count"),
    [("RR", 2), ("LTR", 1), ("RRZ", 1), ("RS", 0), ("RSZ", 1), ("RRRRS", 3), ("RRRRZZ", 2)],
)
def test_the_move_count_follows_undo_restart_and_checkpoints(moves, count):
    assert played("late [p t] -> checkpoint", "p..t.", moves).count == count


def test_a_snapshot_can_be_restored_many_times():
    play = played("", "p..", "R")
    snapshot = play.snapshot()
    for _ in range(2):
        play.press("R")
        play.restore(snapshot)
        assert (show(play.board), play.moves, [*map(show, play.undo_boards)]) == (".p.", "R", ["p.."])
