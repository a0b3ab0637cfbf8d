import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support.crates import json_rows, run
from support.solving import EASY, STUCK, VAST, stored_rows, wait_for, write_game

import puzzlewright as pw
from puzzlewright import authoring

OUTPUT = Path("levels.jsonl")


@pytest.fixture(autouse=True)
def games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_game(Path("games/a.txt"), EASY, STUCK)
    Path("games/b.txt").write_text("milk, eggs")
    Path("games/c.xsb").write_text("#####\n#@$.#\n#####")


def analyze(*arguments):
    return run("analyze", "--no-removals", "--threads=1", *arguments)


def test_rows_carry_their_boards_and_a_bad_game_costs_only_its_own():
    result = analyze("games", "-o", OUTPUT)
    easy, stuck, bad, sokoban = stored_rows(OUTPUT)
    assert result.exit_code == 0 and "  error: " in result.stdout
    assert [row["shortest"] for row in (easy, stuck, sokoban)] == [2, None, 1]
    assert (bad["level"], bad["reason"]) == (None, "unusable")
    game = pw.load(sokoban["game"])
    assert game.parse_board(sokoban["rows"]) == game.board(1)
    assert easy["board"][0][1] == ["background", "crate"]
    assert analyze("games/b.txt", "games/b.txt").exit_code == 2


def test_a_second_run_measures_only_what_is_missing(monkeypatch):
    whole = analyze("games", "--json").stdout
    analyze("games/a.txt", "--level=2", "-o", OUTPUT)
    measured, real = [], authoring.analyze
    monkeypatch.setattr(
        authoring, "analyze", lambda *given, **options: measured.append(given[1]) or real(*given, **options)
    )
    second = analyze("games", "--json", "-o", OUTPUT)
    assert (second.stdout, measured) == (whole, [1, 1])
    assert [row["level"] for row in stored_rows(OUTPUT)] == [row["level"] for row in json_rows(second)]


def test_the_figures_of_an_older_release_are_measured_again():
    analyze("games/a.txt", "-o", OUTPUT)
    rows = stored_rows(OUTPUT)
    false = [{name: row[name] for name in row if name != "release"} | {"shortest": 9} for row in rows]
    OUTPUT.write_text("".join(json.dumps(row) + "\n" for row in false))
    analyze("games/a.txt", "-o", OUTPUT)
    assert [row["shortest"] for row in stored_rows(OUTPUT)] == [2, None]


def test_the_files_of_other_questions_are_left_alone():
    analyze("games", "-o", OUTPUT)
    content = OUTPUT.read_bytes()
    assert "another command" in run("solve", "games", "-o", OUTPUT).stderr
    assert "removals False, not True" in run("analyze", "games", "-o", OUTPUT).stderr
    assert OUTPUT.read_bytes() == content
    assert "one game" in analyze("games", "-o", "report.html").stderr


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_a_killed_run_keeps_the_finished_levels_and_no_other():
    write_game(Path("games/a.txt"), EASY, VAST, EASY)
    command = [sys.executable, "-m", "puzzlewright", "analyze", "games", "-o", OUTPUT, "--threads=1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        wait_for(lambda: stored_rows(OUTPUT))
        process.send_signal(signal.SIGTERM)
        assert "to go on" in process.communicate(timeout=60)[1]
    assert (process.returncode, [row["level"] for row in stored_rows(OUTPUT)]) == (1, [1])
