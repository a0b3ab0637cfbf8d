"""The story that `explain=True` tells of a turn."""

import pytest
from support.tiny import tiny

from puzzlewright.engine.trace import Blocked, Change, Fired, Moved, Note, RolledBack
from puzzlewright.language.rules import Movement

PUSH = "[> p | a] -> [> p | > a]"
RIGHT = Movement.RIGHT


def trace(game, move="T"):
    return game.load().play(explain=True).press(move)[0].trace


def notes(game, move="T"):
    return " / ".join(event.text for event in trace(game, move) if isinstance(event, Note))


def test_there_is_no_trace_unless_it_is_asked_for():
    assert tiny(PUSH, "pa.").load().play().press("R")[0].trace == ()


def test_a_push():
    game = tiny(PUSH, ".../pa.")
    assert trace(game, "R") == (
        Fired(game.line_of(0), RIGHT, ((0, 1), (1, 1)), (Change(1, 1, "right", True, True, 2, "a"),), ()),
        Moved(1, 1, RIGHT, ("a",)),
        Moved(0, 1, RIGHT, ("p",)),
    )


def test_a_blocked_movement():
    assert trace(tiny("", "p#"), "R") == (Blocked(0, 0, RIGHT, ("p",)),)


def test_each_tuple_is_told_in_the_order_of_its_write():
    fired = trace(tiny("[a] -> [b]", ".a/a."))
    assert [event.cells for event in fired] == [((0, 1),), ((1, 0),)]
    assert fired[0].changes == (Change(0, 1, "a", False, layer=2), Change(0, 1, "b", True, layer=2))


def test_the_cells_under_an_ellipsis_are_left_out():
    (fired,) = trace(tiny("left [a | ... | b] -> [a | ... | c]", "b..a"))
    assert fired.cells == ((3, 0), (0, 0))


def test_an_idle_rule_is_told_only_for_its_commands():
    (fired,) = trace(tiny("[a] -> [a]; [a] -> sfx0", "a"))
    assert (fired.changes, fired.commands) == ((), ("sfx0",))


def test_a_rigid_rollback_names_its_group():
    game = tiny(f"[b] -> [c]; rigid {PUSH}", "pa")
    assert RolledBack(game.line_of(1)) in trace(game, "R")


def test_the_look_ahead_is_not_told_as_if_it_happened():
    game = tiny("[b] -> [c]; [a] -> [b] again", "a")
    turns = game.load().play(explain=True).press("T")
    lines = [[event.line for event in turn.trace if isinstance(event, Fired)] for turn in turns]
    assert lines == [[game.line_of(1)], [game.line_of(0)]]


@pytest.mark.parametrize(
    ("rules", "note"),
    [
        ("[a] -> cancel", "cancelled by line {}"),
        ("[a] -> restart", "restarted by line {}"),
        ("[a] -> win", "won by the command on line {}"),
        ("[a] -> checkpoint", "checkpoint saved"),
        ("[a] -> again", "line {} says again, but the turn changed nothing"),
        ("[a] -> [b] again", "line {} says again, but another turn would change nothing"),
        ("[a] [a] -> [b] [a]", "the group at line {} did not settle in 200 rounds"),
    ],
)
def test_notes_say_why_a_turn_ended_as_it_did(rules, note):
    game = tiny(rules, "a")
    assert notes(game) == note.format(game.line_of(0))


def test_a_win_by_the_conditions_is_not_put_down_to_a_lost_command():
    assert notes(tiny("[a] -> restart win", "a", wins="some a")).endswith("the win conditions hold")


def test_a_stalled_turn_names_the_prelude_flag():
    assert "require_player_movement" in notes(tiny("", "p", prelude="require_player_movement"), "R")
