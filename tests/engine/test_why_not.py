import json

import pytest
from click.testing import CliRunner
from support.web import PUSH, game_text

from puzzlewright import loads
from puzzlewright.cli import main
from puzzlewright.debugger.why_not import why_not
from puzzlewright.errors import InputError

MARK = " (this one)"
WALL = "[ Wall ] -> [ Wall ]" + MARK


def with_line(level, rules, prelude=""):
    text = game_text(level, rules="\n".join(rules), prelude=prelude, win="")
    text = text.replace("* = Crate", "* = Crate\nThing = Crate or Wall")
    return text, next(number for number, line in enumerate(text.split("\n"), 1) if MARK in line)


def ask(level, move, *rules, prelude=""):
    """About the rule that carries the mark."""
    text, line = with_line(level, rules, prelude)
    play = loads(text).play(1, explain=True)
    before = play.board
    return why_not(line, play.press(move), before, play.start)


def failures(answer):
    assert answer.outcome == "missed"
    return [failure.text for failure in answer.failures]


@pytest.mark.parametrize(
    ("level", "move", "rule", "text"),
    [
        ("P.*", "R", PUSH, "`Crate` fails at 1,0: the cell holds background."),
        ("*.P", "L", PUSH, "`Crate` fails at 1,0: the cell holds background."),
        ("*/./P", "U", PUSH, "`Crate` fails at 0,1: the cell holds background."),
        ("*.P", "R", PUSH, "`[ Crate ]` fails at 3,0, which is off the board."),
        (
            "P*#",
            "R",
            "[ > Player | Crate | no Thing ] -> [ | Player | Crate ]",
            "`no Thing` fails at 2,0: the cell holds background and wall.",
        ),
        (
            ".PF",
            "R",
            "[ > Player | Thing ] -> [ > Player | > Thing ]",
            "`Thing` fails at 2,0: the cell holds background and flag.",
        ),
        (
            "P.",
            "R",
            "[ stationary Player ] -> [ ]",
            "`stationary Player` fails at 0,0: player is moving right.",
        ),
        (
            "P.",
            "R",
            "[ action Player ] -> [ ]",
            "`action Player` fails at 0,0: player is moving right, and the rule needs it acting.",
        ),
        (
            "F#*..P",
            "L",
            "[ > Player | ... | Crate | no Wall ] -> cancel",
            "`no Wall` fails at 1,0: the cell holds background and wall.",
        ),
        (
            "P.F",
            "R",
            "[ Player ] [ Flag Crate ] -> cancel",
            "`Crate` fails at 2,0: the cell holds background and flag.",
        ),
    ],
)
def test_the_nearest_miss_names_its_cell_and_term(level, move, rule, text):
    assert failures(ask(level, move, rule + MARK)) == [text]


def test_a_rule_is_judged_after_the_rules_above_it():
    answer = ask("P*.", "R", "[ Crate ] -> [ Wall ]", PUSH + MARK, "[ Wall ] -> [ Crate ]")
    assert failures(answer) == ["`Crate` fails at 1,0: the cell holds background and wall."]


def test_a_rule_is_judged_before_the_rules_below_it():
    answer = ask("P*.", "R", "right [ > Crate ] -> [ > Crate Flag ]" + MARK, PUSH)
    assert failures(answer) == ["`> Crate` fails at 1,0: crate is still, and the rule needs it moving right."]


def test_a_late_rule_is_judged_after_the_movement():
    rule = "late right [ Player | Flag ] -> [ Player | ]"
    assert failures(ask("PF.", "R", rule + MARK)) == ["`Flag` fails at 2,0: the cell holds background."]


@pytest.mark.parametrize(
    ("rules", "outcome"),
    [
        ([WALL, "[ Crate ] -> [ Wall ]"], "missed"),
        ([WALL, "+ [ Crate ] -> [ Wall ]"], "unchanged"),
        (["startloop", WALL, "[ Crate ] -> [ Wall ]", "endloop"], "unchanged"),
        ([WALL, "+ [ Crate ] -> [ Wall ]", "+ [ Wall ] -> [ Flag ]"], "missed"),
        (["[ Wall ] -> [ Flag ]", "+ [ Crate ] -> [ Wall ]", "+ [ Wall ] -> [ Wall ]" + MARK], "unchanged"),
        (
            [
                "startloop",
                "[ Wall ] -> [ Flag ]",
                WALL,
                "[ Crate ] -> [ Wall ]",
                "endloop",
            ],
            "missed",
        ),
        (
            [
                "startloop",
                WALL,
                "[ Wall ] -> [ Flag ]",
                "[ Crate ] -> [ Wall ]",
                "endloop",
            ],
            "unchanged",
        ),
        ([PUSH + MARK], "fired"),
        ([PUSH + MARK, "[ Crate ] -> cancel"], "undone"),
        (["rigid " + PUSH + MARK], "undone"),
        (["[ Crate Wall ] -> [ ]" + MARK], "not_run"),
    ],
)
def test_groups_and_loops_decide_which_boards_a_rule_sees(rules, outcome):
    assert ask("P*", "R", *rules).outcome == outcome


def test_a_random_group_may_choose_another_rule():
    rules = ["random [ Flag ] -> [ Target ]", "+ [ Crate ] -> [ Wall ]"]
    answers = [ask("PF*", "R", rules[0] + MARK, rules[1]), ask("PF*", "R", rules[0], rules[1] + MARK)]
    assert {answer.outcome for answer in answers} == {"fired", "not_chosen"}


def test_the_again_turns_count():
    answer = ask("P*", "R", "[ Wall ] -> [ Flag ]" + MARK, "[ Crate ] -> [ Wall ] again")
    assert (answer.outcome, answer.text) == ("fired", "It fired at 1,0 in again turn 1.")


def test_the_rules_that_run_after_a_restart_see_the_restarted_board():
    rules = ["[ Crate ] -> [ Crate ]" + MARK, "[ Crate ] -> [ Wall ]"]
    assert ask("P*", "S", *rules, prelude="run_rules_on_level_start").outcome == "unchanged"
    assert ask("P*", "S", *rules).text == "No rule ran."


@pytest.mark.parametrize(
    ("rules", "outcome"),
    [
        ([PUSH, "subroutine later", WALL], "not_run"),
        (["[ Player ] -> gosub later", "[ Crate ] -> [ Wall ]", "subroutine later", WALL], "missed"),
        (
            [
                "[ Crate ] -> [ Wall ]",
                "[ Player ] -> gosub later",
                "[ Wall ] -> [ ]",
                "subroutine later",
                WALL,
            ],
            "unchanged",
        ),
        ([WALL, "[ Player ] -> gosub later", "subroutine later", "[ Crate ] -> [ Wall ]"], "missed"),
        (["[ Player ] -> gosub later", WALL, "subroutine later", "[ Crate ] -> [ Wall ]"], "unchanged"),
        ([WALL, "+ once [ Crate ] -> [ Wall ]"], "missed"),
    ],
)
def test_subroutines_and_once_decide_it_too(rules, outcome):
    assert ask("P*", "R", *rules, prelude="sprite_size 5").outcome == outcome


def test_a_match_beyond_the_local_radius_is_not_called_idle():
    assert "local_radius" in ask("P...*", "L", "[ Crate ] -> [ Wall ]" + MARK, prelude="local_radius 1").text


def test_a_click_is_part_of_the_board_that_a_rule_sees():
    answer = ask("P*#", "(1,0)", "[ Flag Wall ] -> [ ]" + MARK, prelude="mouse_left Flag")
    assert failures(answer) == ["`Wall` fails at 1,0: the cell holds background, flag and crate."]
    answer = ask("P*#", "(1,0)", "[ rclick Crate ] -> [ ]" + MARK, prelude="mouse_clicks")
    assert failures(answer)[0].endswith("crate is clicked, and the rule needs it right-clicked.")


@pytest.mark.parametrize(("direction", "level"), [("left", "**P"), ("up", "*/*/P"), ("right", "P**")])
def test_a_term_is_not_mistaken_for_a_wider_one_in_the_next_cell(direction, level):
    answer = ask(level, "X", f"{direction} [ Wall | Thing ] -> [ Wall | ]" + MARK)
    assert [failure.term for failure in answer.failures] == ["Wall"]


def test_replay_answers_for_each_line_of_a_label(tmp_path):
    text, line = with_line("P*.#", ["(label: push)", "left " + PUSH + MARK, "right " + PUSH])
    (tmp_path / "game.txt").write_text(text)
    call = ["replay", str(tmp_path / "game.txt"), "--why-not", "push", "--moves", "R", "--json"]
    answers = json.loads(CliRunner().invoke(main, call).stdout)["why_not_lines"]
    assert [(each["line"], each["outcome"]) for each in answers] == [(line, "missed"), (line + 1, "fired")]


def test_a_line_without_a_rule_is_refused():
    with pytest.raises(InputError, match="holds no rule; the nearest is on line"):
        ask("P*", "R", "()" + MARK, PUSH)


def test_replay_tells_about_its_last_move(tmp_path):
    text, line = with_line("P*.#", [PUSH + MARK])
    (tmp_path / "game.txt").write_text(text)
    call = ["replay", str(tmp_path / "game.txt"), "--why-not", str(line)]
    assert "It fired at 0,0 1,0." in CliRunner().invoke(main, [*call, "--moves", "R"]).stdout
    answer = json.loads(CliRunner().invoke(main, [*call, "--moves", "RX", "--json"]).stdout)["why_not"]
    assert [(failure["x"], failure["term"]) for failure in answer["failures"]] == [(1, "> Player")]
    assert CliRunner().invoke(main, call).exit_code == 2
