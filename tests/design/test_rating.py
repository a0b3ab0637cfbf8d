"""Mechanics, actions and difficulty."""

import pytest
from support.crates import PULL, PUSH, crates, json_rows, line_of, run

import puzzlewright as pw
from puzzlewright import authoring
from puzzlewright.design.mechanics import find_mechanics, select_mechanics
from puzzlewright.design.needs import check_essential, check_needs, essential_many
from puzzlewright.design.rating import assess, rate

DIG = "[ > Player | Wall ] -> [ > Player | ]"
STRAIGHT_ON = "####### #.....# #o.*p.# #.....# #######"
AWAY_FIRST = "####### ###...# #op*..# ###...# #######"


def with_objects(source, *names):
    """Each on a layer of its own, and with no glyph."""
    source = source.replace("LEGEND", "".join(f"{name}\nred\n\n" for name in names) + "LEGEND")
    return source.replace("Player, Wall, Crate", "\n".join(["Player, Wall, Crate", *names]))


def difficulty(level, **options):
    return rate(pw.loads(crates(level, **options))).difficulty


def test_lines_that_work_together_are_one_mechanic():
    rules = [
        "(A crate slides until it is stopped)",
        "right [ stationary Crate Slide | no Wall ] -> [ > Crate | ]",
        "",
        "up [ > Player | Crate ] -> [ > Player | > Crate ]",
        "horizontal [ > Player | Crate ] -> [ > Player | > Crate ]",
        DIG,
        "",
        "right [ > Crate | ] -> [ > Crate | Slide ] again",
        "",
        "late [ Player ] -> [ Player Dust ]",
    ]
    source = with_objects(crates("p*o", rules="\n".join(rules)), "Slide", "Dust")
    first, game = line_of(source, rules[0]), pw.loads(source)
    found = {name: sorted(line - first for line in lines) for name, lines in find_mechanics(game).items()}
    assert found == {"slide": [1, 7], "push-crate": [3, 4], "player-wall": [5]}
    assert [*select_mechanics(game, [first + 7, "Push-Crate"])] == ["slide", "push-crate"]
    with pytest.raises(pw.InputError, match="The mechanics are slide"):
        select_mechanics(game, ["jump"])


def test_labels_are_the_mechanics_of_a_game_that_has_any():
    assert [*find_mechanics(pw.loads(crates("p*o", rules=f"{PUSH}\n{PULL} (label: pull)")))] == ["pull"]


def test_a_rule_that_only_sweeps_up_is_needed_and_not_essential():
    sweep = "late [ Crate Target | Wall ] -> [ Crate Target | ] (label: sweep)"
    game = pw.loads(crates("p*o#", "po*", rules=f"{PUSH} (label: push)\n{sweep}"))
    assert [check.needed for check in check_needs(game, 1, ["push", "sweep"])] == [True, True]
    assert [check.needed for check in check_essential(game, 1)] == [True, False]
    assert [check.needed for check in check_essential(game, 2)] == [False, False]
    assert essential_many(game, [game.board(1)], ["R"]) == [{"push": True, "sweep": False}]
    assert [*authoring.analyze(game).essential] == ["push"]


def test_a_limit_proves_nothing_essential():
    room = " ".join(["p" + "." * 9, *["." * 10, ".*.*.*.*.."] * 3, "#" * 10, "o" + "." * 9])
    hidden = "[ > Player | Crate | Crate | Crate | Crate | Crate | Crate | Wall ] -> [ Player | | | | | | | ]"
    game = pw.loads(crates(room, rules=f"{hidden}\n{DIG} (label: dig)\n{PUSH}", win="all Player on Target"))
    (check,) = check_essential(game, 1, pw.Limits(state_limit=100), moves="D" * 8)
    assert check.needed is None


def test_an_action_is_a_walk_and_the_move_that_ends_it():
    game = pw.loads(crates("p..*.o"))
    assert [end for end, _ in assess(game, 1, "RRRR").acts] == [2, 3]
    assert assess(pw.loads(crates("p...o", win="all Player on Target")), 1, "RRRR").actions == 1
    with pytest.raises(pw.InputError, match="do not win"):
        assess(game, 1, "RRR")


@pytest.mark.parametrize(
    "rules",
    [
        "late [ Player ] -> [ Player Mark ]",
        "late [ Mark ] -> [ ]\nlate [ Player ] -> [ Player Mark ]\n[ > Player Mark | Wall ] -> cancel",
    ],
    ids=["footprints", "a shadow that a rule reads"],
)
def test_what_goes_with_the_player_is_part_of_the_walk(rules):
    game = pw.loads(with_objects(crates("#p...*o", rules=f"{PUSH}\n{rules}"), "Mark"))
    assert assess(game, 1, "RRRR").actions == 1


def test_a_level_with_an_idea_is_harder_than_a_long_one():
    assert difficulty("p*" + "." * 30 + "o") == 0
    assert difficulty(AWAY_FIRST) > difficulty(STRAIGHT_ON) > 0


def test_a_longer_walk_does_not_raise_it():
    def with_corridor(length):
        rows = ["####", "...#", "*..#", "...#", "####"]
        starts = ["#" * (length + 2)] * 2 + ["p" + "." * length + "o"] + ["#" * (length + 2)] * 2
        return difficulty(" ".join(start + row for start, row in zip(starts, rows, strict=True)))

    assert with_corridor(40) == with_corridor(15) == with_corridor(0) > 0


def test_clutter_does_not_raise_it():
    plain = "####### #.....# ###...# #op*..# ###...# #######"
    assert difficulty(plain.replace("#.....#", "#.*...#")) <= difficulty(plain.replace("#.....#", "#.#...#"))


def test_the_key_move_is_the_one_that_looks_like_going_back():
    # Pushing the crate up looks right, but strands it on the edge.
    rating = rate(pw.loads(crates("#...# o#.*. ..... ..p..")))
    assert [(key.index, key.move, key.cell, key.start) for key in rating.key_moves] == [(4, "D", (3, 1), 0)]


def test_mechanics_are_listed_in_the_order_in_which_they_act():
    game = pw.loads(crates("p##*.o", rules=f"{PUSH} (label: push)\n{DIG} (label: dig)"))
    assert rate(game).order == ("dig", "push")


def test_a_known_solution_is_rated_when_a_limit_stops_the_search():
    game = pw.loads(crates(AWAY_FIRST))
    whole = rate(game)
    rating = rate(game, moves=whole.moves, state_limit=1)
    assert (rating.shortest, rating.difficulty) == (False, whole.difficulty)
    assert rate(game, state_limit=1).difficulty is None


def test_the_command(tmp_path):
    (tmp_path / "game.txt").write_text(source := crates("p.*o", "po*"))
    result = run("rate", tmp_path / "game.txt", "--json")
    won, lost = json_rows(result)
    assert (result.exit_code, won["moves"], won["shortest"], won["actions"]) == (1, "RR", True, 1)
    assert (won["difficulty"], won["essential"]) == (0, {"push-crate": [line_of(source, PUSH)]})
    assert (lost["verdict"], lost["difficulty"], lost["essential"]) == ("unsolvable", None, {})
    (tmp_path / "other.txt").write_text("OBJECTS\n\nRULES\n[")
    result = run("rate", tmp_path / "game.txt", tmp_path / "other.txt", "--level", 1)
    assert (result.exit_code, "push-crate (new)" in result.stdout, "error:" in result.stdout) == (
        1,
        True,
        True,
    )


def test_the_curve_keeps_a_name_as_text():
    rating = rate(pw.loads(crates("p*o")))
    drawing = authoring.curve_svg({1: rating, 2: None}, ["<b>"])
    assert ("<b>" in drawing, drawing.count("data-level"), drawing.count("<circle")) == (False, 2, 2)
