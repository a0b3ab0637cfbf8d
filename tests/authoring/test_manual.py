"""The manual's examples are run as they stand."""

import re
from pathlib import Path

import click
import pytest
from support.crates import run

from puzzlewright.authoring import parse_solutions
from puzzlewright.cli import COMMANDS, main

DOCS = Path(__file__).parents[2] / "docs"


def test_the_walk_through(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    game = Path("cellar.txt")
    page = (DOCS / "authoring.md").read_text(encoding="utf-8")
    for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if kind == "puzzlescript":
            game.write_text(block)
        elif kind == "diff":
            lines = block.splitlines(keepends=True)
            old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
            game.write_text(game.read_text().replace(old, new))
        elif kind == "console":
            command, shown = block.split("\n", 1)
            assert run(*command.split()[2:]).stdout.startswith(shown.removesuffix("...\n"))
        elif kind == "text":
            assert parse_solutions(block).records[0].trail in Path("cellar.solutions").read_text()
        elif kind == "python":
            exec(block, {})
    assert "2 ok DLLURR None" in capsys.readouterr().out


@pytest.mark.parametrize("name", COMMANDS)
def test_every_flag_is_in_the_command_reference(name):
    page = (DOCS / "commands.md").read_text(encoding="utf-8")
    sections = dict(section.split("\n", 1) for section in page.split("\n## "))
    parameters = main.get_command(click.Context(main), name).params
    flags = [flag for option in parameters for flag in option.opts if flag.startswith("--")]
    assert [flag for flag in flags if f"`{flag}" not in sections[name] + sections["What they share"]] == []
