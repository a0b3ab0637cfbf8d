import json
import os
import re
import signal
import subprocess
import sys

import pytest
from support.crates import PUSH, crates, json_rows, run
from support.solving import EASY, STUCK, VAST, solving, write_game

from puzzlewright.batch import tasks

ROOM = "p.... ..... ...*o"
"""Its six shortest solutions go two down and two right, in any order, and then push."""


@pytest.fixture
def game(tmp_path):
    return lambda *levels, **parts: write_game(tmp_path / "game.txt", *levels, **parts)


def test_a_row_has_the_documented_fields(game):
    path = game(EASY)
    result = run("solve", path, "--json")
    (row,) = json_rows(result)
    assert result.exit_code == 0
    assert row.pop("seconds") > 0
    assert row.pop("generated") >= row.pop("expanded") > 0
    assert row == {
        "game": str(path),
        "level": 1,
        "verdict": "solved",
        "moves": "RR",
        "shortest": True,
        "at_least": 2,
    }


def test_rows_come_in_level_order_though_the_first_ends_last(game):
    result = run(
        "solve", game(VAST, STUCK, EASY), "--json", "--strategy=bfs", "--time-limit=1", "--threads=2"
    )
    rows = json_rows(result)
    assert [(row["level"], row["verdict"]) for row in rows] == [
        (1, "unknown"),
        (2, "unsolvable"),
        (3, "solved"),
    ]
    assert rows[0]["reason"] == "time limit"
    assert result.exit_code == 1


def test_the_table_says_how_far_an_unknown_level_got(game):
    table = run("solve", game(VAST, STUCK, EASY), "--strategy=bfs", "--memory-limit=40").stdout
    assert re.search(r"1  unknown .* memory limit; none in \d+ moves? or fewer", table)
    assert re.search(r"2  unsolvable .*\n +3  shortest +2 .* RR\n", table)
    assert table.endswith("3 levels: 1 solved (1 proved shortest), 1 unsolvable, 1 unknown\n")


def test_levels_can_be_chosen(game):
    path = game(EASY, STUCK, EASY)
    assert [row["level"] for row in json_rows(run("solve", path, "--json", "--level=3", "--level=1"))] == [
        1,
        3,
    ]
    refusal = run("solve", path, "--level=4")
    assert (refusal.exit_code, refusal.stdout) == (2, "")
    assert "the game has 3 levels" in refusal.stderr


def test_levels_can_be_ranges(game):
    path = game(*[EASY] * 5)
    assert [row["level"] for row in json_rows(run("solve", path, "--json", "--level=5,2-3"))] == [2, 3, 5]
    for levels, cause in [("3-2", "backwards"), ("0-2", "from 1"), ("2-", "range"), ("2-9", "has 5 levels")]:
        refusal = run("solve", path, "--level", levels)
        assert refusal.exit_code == 2 and cause in refusal.stderr


def test_all_counts_every_shortest_solution_and_lists_up_to_the_limit(game):
    path = game(ROOM, STUCK)
    room, stuck = json_rows(run("solve", path, "--json", "--all", "--limit=2"))
    assert (room["count"], len(set(room["solutions"]))) == (6, 2)
    assert (stuck["count"], stuck["solutions"]) == (0, [])
    assert len(json_rows(run("solve", path, "--json", "--all", "--limit=0"))[0]["solutions"]) == 6
    assert (
        "6 shortest solutions, of which 4 are not listed" in run("solve", path, "--all", "--limit=2").stdout
    )


def test_any_gives_a_solution_and_excludes_all(game):
    assert json_rows(run("solve", game(ROOM), "--json", "--any"))[0]["verdict"] == "solved"
    assert run("solve", game(ROOM), "--any", "--all").exit_code == 2


def test_a_verdict_in_a_game_of_chance_names_its_seed(game):
    path = game(
        "p.... .*... ....o", rules=f"{PUSH}\n[ action Player ] [ Crate ] -> [ Player ] [ randomdir Crate ]"
    )
    assert json_rows(run("solve", path, "--json", "--seed=abc"))[0]["seed"] == "abc"
    assert "holds for the seed 'abc'" in run("solve", path, "--seed=abc").stdout


def test_after_solves_on_from_some_moves(game):
    path = game("p*..o", "p*o")
    assert [row["moves"] for row in json_rows(run("solve", path, "--json", "--after=r"))] == ["RR", ""]
    table = run("solve", game("p*o.."), "--after", "L R")
    assert "game.txt, after LR\n" in table.stdout
    assert json_rows(run("solve", game(".p*. o..."), "--json", "--after=R"))[0]["verdict"] == "unsolvable"
    assert "no way on without undo or restart" in run("solve", game(".p*. o..."), "--after=R").stdout
    refusal = run("solve", path, "--after=RQ")
    assert refusal.exit_code == 2 and "--after: 'Q' is not a move" in refusal.stderr


def test_rules_and_keys_can_be_forbidden(game):
    path = game("p*.o", rules=f"{PUSH}\n[ action Player ] -> win (label: magic)")
    line = 1 + path.read_text().split("\n").index(PUSH)

    def moves(*flags):
        return json_rows(run("solve", path, "--json", *flags))[0]["moves"]

    assert [moves(), moves("--never=magic"), moves("--without-key=x")] == ["X", "RR", "RR"]
    assert moves("--never=magic", f"--never={line}") is None
    refusal = run("solve", path, "--never=magik")
    assert (refusal.exit_code, refusal.stdout) == (2, "")


def test_a_row_says_what_stands_in_the_way_of_publishing(game):
    path = game("p*.o", rules="[ action Player ] -> win message Done\n[ Nothing ] -> [ ]")
    (row,) = json_rows(run("solve", path, "--json"))
    assert "win message" in path.read_text().split("\n")[row["official_line"] - 1]
    table = run("solve", path).stdout
    assert row["official"] in table and f"the game has {row['errors']} compile error" in table


def test_every_listed_solution_is_held_to_the_official_engine(game):
    rules = "[ action Player ] -> win message Done\n[ up Player ] -> win"
    (row,) = json_rows(run("solve", game("p*.o", rules=rules), "--json", "--all"))
    assert (row["moves"], row["solutions"]) == ("U", ["U", "X"])
    assert row["official"].startswith("in the solution X, the official engine loses the `win`")


def test_reads_a_game_from_standard_input():
    assert json_rows(run("solve", "-", "--json", input=crates(EASY)))[0]["moves"] == "RR"


def test_a_game_that_cannot_run_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("milk, eggs")
    for name in ("notes.txt", "missing.txt"):
        result = run("solve", tmp_path / name, "--json")
        assert (result.exit_code, result.stdout) == (2, "")


def test_a_fault_in_one_search_costs_only_its_row(game, monkeypatch):
    def solve(game, level, **options):
        return 1 / 0 if level == 1 else real(game, level, **options)

    real = tasks.solve
    monkeypatch.setattr(tasks, "solve", solve)
    first, second = json_rows(run("solve", game(EASY, EASY), "--json"))
    assert (first["verdict"], first["reason"], second["moves"]) == ("unknown", "crash", "RR")
    assert "ZeroDivisionError" in first["error"]


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_keeps_the_finished_levels(game, name):
    with solving(game(EASY, VAST, VAST, VAST), "--json", "--threads=2", "--time-limit=600") as process:
        assert json.loads(process.stdout.readline())["moves"] == "RR"
        process.send_signal(getattr(signal, name))
        rest, notices = process.communicate(timeout=60)
    assert {json.loads(line)["reason"] for line in rest.splitlines()} <= {"interrupted"}
    assert (process.returncode, notices) == (1, "Interrupted.\n")


def test_one_level_needs_no_heavy_import(game):
    command = [sys.executable, "-X", "importtime", "-m", "puzzlewright", "solve", game(EASY)]
    imported = set(re.findall(r"\| +(\w+)", subprocess.run(command, capture_output=True, text=True).stderr))
    assert "numpy" in imported
    assert not imported & {"pydantic", "distributed", "gymnasium", "PIL"}
