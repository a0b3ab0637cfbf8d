from pathlib import Path

import pytest
from support.crates import run

from puzzlewright.authoring import starter
from puzzlewright.errors import InputError


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    (tmp_path / "games").mkdir()
    monkeypatch.chdir(tmp_path / "games")
    return tmp_path


def test_the_workflow_is_at_the_root_and_names_the_game_from_there(repository):
    assert run("new", "ice/deep cave").exit_code == 0
    workflow = (repository / ".github/workflows/deep cave.yml").read_text()
    assert "puzzlewright test 'games/ice/deep cave.txt'" in workflow
    assert sorted(path.name for path in Path("ice").iterdir()) == ["deep cave.solutions", "deep cave.txt"]


def test_a_failure_leaves_nothing_behind(repository, monkeypatch):
    def replace_file(path, content):
        if path.suffix == ".yml":
            raise InputError("the disk is full")
        path.write_bytes(content)

    before = sorted(repository.rglob("*"))
    assert run("new", "${{ secrets.KEY }}/cave").exit_code == 2
    monkeypatch.setattr(starter, "replace_file", replace_file)
    assert "the disk is full" in run("new", "ice/cave").stderr
    assert sorted(repository.rglob("*")) == before
