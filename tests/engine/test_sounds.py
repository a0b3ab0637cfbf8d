"""Which sounds a move plays, and in what order."""

from support.tiny import played

PUSH = "[> p | ab] -> [> p | > ab]"
EVENTS = "sfx0 10; sfx1 11; undo 12; restart 13; cancel 14; startlevel 15; endlevel 16"


def heard(sounds, rules, board, moves="T", **parts):
    """The sounds of the last move."""
    turns = played(rules, board, moves[:-1], sounds=sounds, **parts).press(moves[-1])
    return ", ".join(" ".join(sound) for turn in turns for sound in turn.sounds)


def test_the_kinds_come_in_a_fixed_order():
    sounds = "sfx0 1; c destroy 2; b create 3; p move 4; a cantmove 5"
    rules = "[c] -> [b] sfx0; [a] -> [up a]"
    assert heard(sounds, rules, "p.ac", "R") == "cantmove 5, move 4, create 3, destroy 2, sfx0 1"


def test_moves_sound_in_the_order_in_which_they_succeed():
    sounds = "p move 1; a move 2"
    assert heard(sounds, PUSH, "pa.", "R") == "move 2, move 1"
    assert heard("a move 2; p move 1", "[a] -> [right a]", "p.a.", "R") == "move 1, move 2"


def test_failures_sound_in_column_order():
    assert heard("a cantmove 1; b cantmove 2", "[ab] -> [right ab]", ".a/b#") == "cantmove 2, cantmove 1"


def test_a_movement_seed_plays_once_but_a_create_seed_for_each_entry():
    assert heard("p move 1; a move 1", PUSH, "pa./pa.", "R") == "move 1"
    assert heard("b create 1; ab create 1", "[a] -> [b]", "aa") == "create 1, create 1"


def test_a_sound_may_name_its_directions():
    sounds = "p move vertical 1; p move right 2; p action 3; p cantmove left 4"
    assert [heard(sounds, "", "p./..", key) for key in "DRXLU"] == [
        "move 1",
        "move 2",
        "action 3",
        "cantmove 4",
        "",
    ]


def test_rules_create_and_destroy_but_movement_does_not():
    sounds = "p create 1; p destroy 2"
    assert heard(sounds, "", "p.", "R") == ""
    assert heard(sounds, "[> p | ] -> [ | p]", "p.", "R") == "create 1, destroy 2"


def test_an_object_that_came_and_went_is_heard():
    assert heard("b create 1; b destroy 2", "[a] -> [b]; [b] -> [a]", "a") == "create 1, destroy 2"


def test_an_object_that_was_there_already_is_not_created():
    assert heard("a create 1; a destroy 2", "[t] -> [a]", "A") == ""


def test_sfx_play_once_each_in_the_order_queued():
    assert heard(EVENTS, "[a] -> sfx1; [a] -> sfx0 sfx1", "a") == "sfx1 11, sfx0 10"


def test_a_cancelled_turn_plays_only_its_own_rule_and_the_cancel_sound():
    rules = "[p] -> sfx0; late [p] -> cancel sfx1"
    assert heard(f"{EVENTS}; p move 1", rules, "p.", "R") == "sfx1 11, cancel 14"


def test_a_turn_stopped_by_require_player_movement_is_silent():
    sounds = f"{EVENTS}; p cantmove 1"
    assert heard(sounds, "[p] -> cancel sfx0", "p", "R", prelude="require_player_movement") == ""


def test_a_look_ahead_is_silent_unless_it_is_cancelled():
    assert heard(EVENTS, "[b] -> sfx0; [a] -> [b] again", "a") == ""
    assert heard(EVENTS, "[b] -> cancel; [a] -> [b] again", "a") == "cancel 14"


def test_a_rigid_rollback_forgets_all_but_the_failures():
    sounds = "a cantmove 1; a move 2; c create 3"
    assert heard(sounds, "rigid [a] -> [right a]; + [b] -> [c]", "ba.a") == "cantmove 1"


def test_in_a_cell_with_a_rigid_mark_only_marked_layers_fail_aloud():
    rules = "[x] -> [left x]; {} [a] -> [right a]"
    assert heard("x cantmove 1", rules.format(""), "2.") == "cantmove 1"
    assert heard("x cantmove 1", rules.format("rigid"), "2.") == ""


def test_the_abandoned_turn_still_sounds_after_a_restart_command():
    assert heard(f"{EVENTS}; p move 1", "late [p t] -> restart", "pt", "R") == "restart 13, move 1"


def test_the_start_turn_sounds_twice_after_a_restart_command():
    rules, prelude = "[a] -> [b]; late [p t] -> restart", "run_rules_on_level_start"
    assert heard("p move 1; b create 2", rules, "pta", "R", prelude=prelude) == "create 2, create 2"


def test_events():
    assert played("", "p", "", sounds=EVENTS).opening[0].sounds == (("startlevel", "15"),)
    assert heard(EVENTS, "", "p.", "RZ") == "undo 12"
    assert heard(EVENTS, "", "p.", "Z") == ""
    assert heard(EVENTS, "", "p.", "S") == "restart 13"
    assert heard(EVENTS, "[p] -> win", "p") == "endlevel 16"
