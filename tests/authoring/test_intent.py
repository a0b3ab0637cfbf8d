"""`test` holds a level to what its author meant, however the rules are edited."""

import pytest
from support.crates import PULL, PUSH, crates, json_rows, line_of, run

import puzzlewright as pw
from puzzlewright import authoring

DIG = "[ > Player | Wall ] -> [ > Player | ]"
KICK = "[ > Player | Crate | Wall ] -> [ > Player | > Crate | ]"
WALLED = "p*#o"


@pytest.fixture
def game(tmp_path):
    return tmp_path / "game.txt"


def held(game, *flags):
    result = run("test", game, "--json", *flags)
    return result.exit_code, json_rows(result)


def records(game):
    return authoring.read_solutions(authoring.solutions_path(game)).records


def test_nothing_checked_is_no_pass(game, tmp_path):
    game.write_text(crates("p*o", "p*.o"))
    assert held(game)[0] == 1
    assert run("test", game, "--solutions", tmp_path / "mistyped").exit_code == 2
    authoring.solutions_path(game).write_text("")
    assert held(game)[0] == 1
    assert held(game, "--update", "--level", 1)[0] == 0
    assert (held(game)[0], held(game, "--level", 2)[0]) == (0, 1)


def test_recording_one_level_does_not_accept_that_another_is_gone(game):
    game.write_text(crates("p*o", "p*.o .... ...."))
    held(game, "--update")
    game.write_text(crates("p*o"))
    authoring.record_solution(authoring.solutions_path(game), pw.load(game), 1, "R")
    assert [row["status"] for row in held(game)[1]] == ["ok", "missing"]


def test_a_need_follows_its_rule_when_lines_move(game):
    game.write_text(source := crates("p#*o", rules=f"{DIG}\n{PUSH}"))
    line = line_of(source, DIG)
    authoring.solutions_path(game).write_text(f"level 1: RR\nneeds {line}")
    assert f"line {line} is now {DIG}" in run("test", game).stdout
    assert held(game, "--update")[0] == 0

    game.write_text(crates("p#*o", rules=f"{PUSH}\n{DIG.upper()} (moved)"))
    assert f"needs {line + 1}" in run("test", game, "--update").stdout
    assert records(game)[0].needs == (str(line + 1),)

    hop = "[ > Player | Wall ] -> [ | Player ]"
    game.write_text(crates("p#*o", rules=f"{hop}\n{PUSH}\n{DIG}"))
    exit_code, (row,) = held(game)
    assert (exit_code, row["status"], row["bypasses"][str(line + 2)]) == (1, "bypassed", "RR")


@pytest.mark.parametrize("need", ["shove", "9999"])
def test_a_stale_need_fails_its_level_and_no_other(game, need):
    game.write_text(crates("p*o", "p*.o", rules=f"{PUSH} (label: push)"))
    authoring.solutions_path(game).write_text(f"level 1: R\nneeds {need}")
    exit_code, rows = held(game, "--update")
    assert (exit_code, [row["status"] for row in rows], rows[0]["stale"]) == (1, ["unknown", "new"], [need])
    assert [(record.moves, record.needs) for record in records(game)] == [("R", (need,)), ("RR", ())]


def test_a_label_may_cover_a_rule_that_cannot_fire(game):
    dead = "[ > Player | Crate no Crate ] -> [ > Player | ]"
    game.write_text(crates("p*o", rules=f"(label: push)\n{PUSH}\n{dead}"))
    authoring.solutions_path(game).write_text("level 1: R\nneeds push")
    assert held(game)[0] == 0
    assert authoring.analyze(pw.load(game)).needs == ("push",)


def test_a_bypass_is_caught_with_no_typing(game):
    game.write_text(crates(WALLED, rules=f"(kick)\n{KICK}\n\n{PUSH}"))
    held(game, "--update")
    assert records(game)[0].essential == ("kick", "push-crate")

    game.write_text(crates("p*#o.. ...... ......", rules=f"(a good boot)\n{KICK}\n\n{PUSH}"))
    assert held(game)[1][0]["essential"] == ["good-boot", "push-crate"]
    game.write_text(crates("...... p*#o.. ...... ......", rules=f"(a good boot)\n{KICK}\n\n{PUSH}"))
    for flags in ([], ["--update"]):
        exit_code, (row,) = held(game, *flags)
        assert (exit_code, row["status"], [*row["bypasses"]]) == (1, "bypassed", ["good-boot"])
    assert held(game, "--update", "--accept-bypass")[0] == held(game)[0] == 0
    assert records(game)[0].essential == ("push-crate",)


def test_an_essential_mechanic_outlasts_the_first_label(game):
    game.write_text(crates("p*o"))
    held(game, "--update")
    game.write_text(crates("p*o", rules=f"{PUSH}\n{PULL} (label: pull)"))
    assert held(game)[1][0]["essential"] == ["push-crate"]
    game.write_text(crates("p*o", rules=f"{PUSH} (label: shove)\n{PULL} (label: pull)"))
    assert held(game, "--update")[0] == 0
    assert records(game)[0].essential == ("shove",)


def test_an_essential_mechanic_that_is_gone_fails_until_it_is_accepted(game):
    game.write_text(crates("p#*o", rules=f"{DIG} (label: dig)\n{PUSH}"))
    held(game, "--update")
    game.write_text(crates("p.*o"))
    exit_code, (row,) = held(game)
    assert (exit_code, row["stale"]) == (1, ["dig"])
    assert held(game, "--update")[0] == held(game)[0] == 0


def test_a_game_of_chance_says_for_which_seed(game):
    game.write_text(
        crates("p*o.", rules=f"{PUSH}\nrandom [ Crate Target | no Crate ] -> [ Crate Target | Wall ]")
    )
    assert held(game, "--update")[1][0]["seed"] == "1"
    for command in ("test", "rate", "analyze"):
        assert "holds for " in run(command, game).stdout


def test_a_record_that_no_person_could_press_does_not_win():
    prelude = "realtime_interval 0.6\nkey_repeat_interval 0.8\nthrottle_movement"
    game = pw.loads(crates("p*.o", prelude=prelude))
    assert authoring.verify(game, 1, authoring.Record(1, "RR")).fails
    assert not authoring.verify(game, 1, authoring.Record(1, "RTR")).astray
