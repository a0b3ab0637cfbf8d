"""Input, the resolution of movements, and rigid groups."""

import pytest
from support.tiny import after, played

PUSH = "[> p | abc] -> [> p | > abc]"


@pytest.mark.parametrize(
    ("key", "result"),
    [("U", ".p./.../..."), ("D", ".../.../.p."), ("L", ".../p../..."), ("R", ".../..p/...")],
)
def test_a_key_moves_the_player(key, result):
    assert after("", ".../.p./...", key) == result


@pytest.mark.parametrize("key", "UDLRXT")
def test_nothing_leaves_the_level(key):
    assert after("", "p", key) == "p"


def test_only_an_object_of_the_same_layer_blocks():
    assert after("", "pxt#", "RRR") == ".xP#"


def test_every_member_of_a_property_is_a_player():
    assert after("", "p.x.1.", "R", player="p or x") == ".p.x.1"


def test_an_aggregate_is_a_player_only_where_it_is_whole():
    assert after("", "p.x.1.", "R", player="p and x") == "p.x..1"


def test_a_pushed_object_stops_at_a_wall():
    assert after(PUSH, "pa.#", "RR") == ".pa#"


@pytest.mark.parametrize(("key", "board", "result"), [("R", "ppp.", ".ppp"), ("L", ".ppp", "ppp.")])
def test_a_train_advances(key, board, result):
    assert after("", board, key) == result


def test_a_swap_is_blocked():
    assert after("right [a | b] -> [> a | < b]", "ab") == "ab"


def test_a_ring_is_blocked():
    rules = "[a] -> [right a]; [b] -> [down b]; [c] -> [left c]; [q] -> [up q]"
    assert after(rules, "ab/qc") == "ab/qc"


@pytest.mark.parametrize(
    ("board", "result"),
    [
        (".b./atq/.c.", ".b./.Aq/.c."),
        (".b./.tq/.c.", ".../.(b t)q/.c."),
        (".../.tq/.c.", ".../.Cq/..."),
    ],
)
def test_a_contested_cell_goes_to_the_left_then_above_then_below(board, result):
    assert after("[abc | t] -> [> abc | t]; [q | t] -> [> q | t]", board) == result


def test_a_cell_freed_in_mid_sweep_goes_to_the_next_mover_in_the_sweep():
    rules = "[a] -> [right a]; [b] -> [up b]; [c] -> [left c]"
    assert after(rules, ".../abc") == ".b./ac."


def test_a_failed_movement_does_not_outlive_its_turn():
    assert after("late [wall] -> []", "p#", "RT") == "p."


class TestRequirePlayerMovement:
    @staticmethod
    def after(rules, board, moves):
        return after(rules, board, moves, prelude="require_player_movement")

    def test_a_turn_in_which_the_player_stays_is_taken_back(self):
        assert self.after("[a] -> [b]", "p.a", "L") == "p.a"
        assert self.after("[a] -> [b]", "p.a", "X") == "p.a"
        assert self.after("[a] -> [b]", "p.a", "R") == ".pb"

    def test_one_player_leaving_its_cell_is_enough(self):
        assert self.after("[a] -> [b]", "p#p.a", "R") == "p#.pb"

    def test_destroying_the_player_counts_as_moving_it(self):
        assert self.after("[action p] -> [a]", "p", "X") == "a"

    def test_it_does_not_hold_for_a_tick_or_a_level_with_no_player(self):
        assert self.after("[a] -> [b]", "pa", "T") == "pb"
        assert self.after("[a] -> [b]", "a", "R") == "b"

    def test_no_command_acts(self):
        assert not played("[p] -> win", "p", "R", prelude="require_player_movement").won


class TestRigid:
    BLOCK = "rigid [> p | a] -> [> p | > a]; + rigid [moving a | a] -> [moving a | moving a]"

    def test_a_body_moves_as_one(self):
        assert after(self.BLOCK, "pa./.a.", "R") == ".pa/..a"

    def test_a_body_stays_whole_when_one_part_is_blocked(self):
        assert after(self.BLOCK, "pa./.a#", "R") == "pa./.a#"
        assert after(self.BLOCK.replace("rigid", ""), "pa./.a#", "R") == ".pa/.a#"

    def test_the_whole_group_is_banned_with_its_commands(self):
        rules = "rigid [a] -> [right a] win; + [b] -> [c]; [q] -> [x]"
        play = played(rules, "bqa")
        assert not play.won
        assert after(rules, "bqa") == "bxa"

    def test_another_rigid_group_still_acts(self):
        assert after("rigid [a] -> [right a]; rigid [b] -> [right b]", "b.a.a") == ".ba.a"

    def test_a_ban_lasts_one_turn(self):
        assert after("rigid [a] -> [right a]; late [wall] -> []", "a#", "TT") == ".a"

    def test_a_mark_stays_whatever_later_rules_do(self):
        assert after("rigid [a] -> [right b]; [b] -> [left c]", "a.") == "a."

    def test_only_the_first_group_to_mark_a_layer_is_banned_at_first(self):
        assert after("rigid [a] -> [right b]; rigid [ab] -> [left ab]; [a] -> [right a]", "a.") == ".a"

    def test_marks_on_one_layer_combine_and_may_name_a_third_group(self):
        rules = "rigid [a] -> [right a]; rigid [a x] -> [right a right x]; rigid [q] -> [stationary c]"
        # 1 | 2 bans the third group, and x, which is free to go, leaves a behind.
        assert after(rules, "2#q") == "a(wall x)q"
