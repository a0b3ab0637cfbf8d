from pathlib import Path

import pytest
from support.crates import json_rows, run

from puzzlewright.errors import InputError
from puzzlewright.games import bundled, locate


def test_games_lists_each_bundled_game():
    rows = {row["name"]: row for row in json_rows(run("games", "--json"))}
    assert rows.keys() == bundled().keys()
    assert rows["add-man"] == {
        "name": "add-man",
        "title": "Add Man",
        "path": str(locate("add-man")),
        "levels": 15,
    }


def test_a_file_comes_before_a_bundled_name_and_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("add-man").mkdir()
    assert locate("add-man") == bundled()["add-man"]
    Path("add-man").rmdir()
    Path("add-man").touch()
    assert locate("add-man") == Path("add-man")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("addman", "did you mean 'add-man'"),
        ("cave", "did you mean 'cave.txt'"),
        (".", "is a folder"),
        ("", "no file"),
    ],
)
def test_a_wrong_name_gets_advice(tmp_path, monkeypatch, name, message):
    monkeypatch.chdir(tmp_path)
    Path("cave.txt").touch()
    with pytest.raises(InputError, match=message):
        locate(name)
