"""Groups, loops, the late phase, and their caps."""

from support.tiny import after

STEP = "right [a | no a] -> [ | a]"
# Each run of these two groups takes the a one cell to the right.
ONE_STEP = "right [a | no a] -> [ | b]; [b] -> [a]"


def position_of_a(rules, width=450):
    return after(rules, "a".ljust(width, ".")).index("a")


def test_a_group_repeats_until_nothing_changes():
    assert after(STEP, "a....") == "....a"


def test_groups_run_once_in_source_order():
    assert after("[b] -> [c]; [a] -> [b]", "a") == "b"
    assert after("[a] -> [b]; [b] -> [c]", "a") == "c"


def test_plus_joins_rules_into_one_group():
    assert after("[b] -> [c]; + [a] -> [b]", "a") == "c"


def test_a_group_stops_after_200_passes_and_the_turn_goes_on():
    assert position_of_a(STEP) == 200
    assert position_of_a(f"{STEP}; {STEP}") == 400


def test_a_write_that_is_undone_at_once_still_counts_as_a_change():
    # Only a loop that never settles skips the last rule.
    assert after("startloop; [p] [p] -> [q] [p]; endloop; [a] -> [b]", "pa") == "pa"


def test_a_command_is_not_a_change():
    assert after("startloop; [p] -> [p] checkpoint; endloop; [a] -> [b]", "pa") == "pb"


def test_a_loop_repeats_its_groups_until_none_changes_anything():
    assert after(ONE_STEP, "a...") == ".a.."
    assert after(f"startloop; {ONE_STEP}; endloop", "a...") == "...a"


def test_a_loop_stops_after_200_jumps_and_skips_the_rest_of_its_phase():
    assert position_of_a(f"startloop; {ONE_STEP}; endloop; [a] -> []") == 201


def test_the_late_phase_runs_after_a_capped_loop_and_has_its_own_count():
    late = "startloop; late right [a | no a] -> [ | b]; late [b] -> [a]; endloop"
    assert position_of_a(f"startloop; {ONE_STEP}; endloop; {late}") == 402


def test_the_loops_of_a_phase_share_one_count_of_jumps():
    back = "startloop; left [a | no a] -> [ | b]; [b] -> [a]; endloop"
    assert position_of_a(f"startloop; {ONE_STEP}; endloop; {back}", width=151) == 99


def test_late_rules_see_the_board_after_movement():
    assert after("late [p t] -> [q t]", "pt", "R") == ".(q t)"
    assert after("[p t] -> [q t]", "pt", "R") == ".P"


def test_late_rules_run_last_wherever_they_are_written():
    assert after("late [b] -> [c]; [a] -> [b]", "a") == "c"
