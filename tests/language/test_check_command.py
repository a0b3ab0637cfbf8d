import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from support.sources import source

from puzzlewright.cli import main

ALL_OBJECTS = "pabcxy"
OFFICIAL = " (read as PuzzleScript)"


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *arguments, **options):
        (tmp_path / "game.txt").write_text(text, encoding="utf-8")
        return CliRunner().invoke(main, ["check", *arguments, "game.txt"], **options)

    return run


def test_a_clean_game(check):
    result = check(source(levels=ALL_OBJECTS))
    assert (result.exit_code, result.stdout) == (0, f"game.txt: no problems{OFFICIAL}\n")


def test_an_error_is_shown_with_its_place_and_line(check):
    result = check(source("[ Playr a ] -> [ b ]", levels=ALL_OBJECTS))
    assert result.exit_code == 1
    assert result.stdout.splitlines() == [
        "game.txt:39:3: error: `playr` is not defined, so it is skipped. Did you mean `player`?",
        "   39 | [ Playr a ] -> [ b ]",
        "      |   ^^^^^",
        f"game.txt: 1 error; the game runs all the same{OFFICIAL}",
    ]


def test_a_fatal_error_is_a_no(check):
    result = check(source("[a|b] -> [a]"))
    assert result.exit_code == 1
    assert result.stdout.endswith(f"the game cannot run{OFFICIAL}\n")


def test_warnings_alone_are_a_yes_and_json_has_a_row_for_each(check):
    result = check(source("[c] -> [a]", levels="pabxy"), "--json")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert [(row["game"], row["severity"], row["line"]) for row in rows] == [
        ("game.txt", "warning", 15),
        ("game.txt", "warning", 39),
    ]
    assert "`c` can never appear" in rows[0]["message"]


def test_an_unusable_file_does_not_stop_the_others(check):
    result = check(source(levels=ALL_OBJECTS), "missing.txt", "-", "add-man", input="")
    assert result.exit_code == 2
    assert result.stdout == f"add-man: no problems{OFFICIAL}\ngame.txt: no problems{OFFICIAL}\n"
    assert "missing.txt" in result.stderr
    assert "The file is empty" in result.stderr


def test_game_text_cannot_steer_the_terminal(check):
    result = check(source(prelude="\x1b]0;title\x07 \x9b2J \u202e"), color=True)
    assert "]0;title" in result.stdout
    assert not any(control in result.stdout for control in ("\x1b]", "\x07", "\x9b", "\u202e"))


def test_the_mark_lines_up_after_tabs_and_wide_characters(check):
    result = check(source("\t[猫 oops] -> [b]", legend="猫 = a", levels=ALL_OBJECTS))
    assert result.stdout.splitlines()[1:3] == ["   39 |  [猫 oops] -> [b]", "      |      ^^^^"]


def test_a_long_line_is_cut_around_the_mark(check):
    result = check(source("[" + "a|" * 500 + "oops" + "|a" * 500 + "] -> win", levels=ALL_OBJECTS * 200))
    excerpt, mark = result.stdout.splitlines()[1:3]
    assert len(excerpt) < 120
    assert excerpt.index("oops") == mark.index("^^^^")


def test_checking_loads_no_engine():
    script = (
        "import sys; from puzzlewright.cli import main; main(['check', 'add-man'], standalone_mode=False);"
        "print(sorted({'numpy', 'llvmlite', 'rich'} & set(sys.modules)))"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output.splitlines() == [f"add-man: no problems{OFFICIAL}", "[]"]


def test_it_says_when_it_read_the_dialect(check):
    result = check(source(prelude="title Big\nsprite_size 8", levels=ALL_OBJECTS))
    assert result.stdout == "game.txt: no problems (read as PuzzleScript Next, for `sprite_size` on line 2)\n"


def test_json_names_the_dialect_in_each_row_and_a_summary_has_a_row_for_each_game(check):
    text = source("[c] -> [a]", prelude="sprite_size 8", levels="pabxy")
    rows = [json.loads(line) for line in check(text, "--json").stdout.splitlines()]
    assert [row["dialect"] for row in rows] == ["PuzzleScript Next"] * 2
    result = check(text, "--json", "--summary", "add-man", "missing.txt")
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        {"game": "add-man", "dialect": "PuzzleScript", "runs": True, "errors": 0, "warnings": 0},
        {"game": "missing.txt", "dialect": None, "runs": False, "errors": 1, "warnings": 0},
        {"game": "game.txt", "dialect": "PuzzleScript Next", "runs": True, "errors": 0, "warnings": 2},
    ]
    assert check(text, "--summary").stdout.startswith("game.txt: 2 warnings (read as")
