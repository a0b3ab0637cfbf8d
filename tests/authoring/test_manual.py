"""The manual's examples are run as they stand."""

import re
from pathlib import Path

import click
import pytest
from support.crates import run

from puzzlewright.authoring import parse_solutions
from puzzlewright.cli import COMMANDS, main

DOCS = Path(__file__).parents[2] / "docs"


def check_command(block):
    command, shown = block.split("\n", 1)
    pattern = "(?:.*\n)*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
    assert re.fullmatch(pattern, run(*command.split()[2:]).stdout), command


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("authoring.md", ""),
        ("testing.md", "2 bypassed RRRURD None True"),
        ("rating.md", "8.0 ['swap', 'swap-push'] [(4, 2)]"),
    ],
)
def test_the_walk_through(name, printed, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    game, solutions = Path("cellar.txt"), Path("cellar.solutions")
    page = (DOCS / name).read_text(encoding="utf-8")
    for kind, block in re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if kind == "puzzlescript":
            game.write_text(f"{game.read_text()}\n{block}")
        elif kind == "diff":
            lines = block.splitlines(keepends=True)
            old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
            (file,) = [file for file in (game, solutions) if old in file.read_text()]
            file.write_text(file.read_text().replace(old, new))
        elif kind == "console":
            check_command(block)
        elif kind == "text":
            assert parse_solutions(block).records[0].trail in solutions.read_text()
        elif kind == "python":
            exec(block, {})
    assert printed in capsys.readouterr().out


@pytest.mark.parametrize("name", COMMANDS)
def test_every_flag_is_in_the_command_reference(name):
    page = (DOCS / "commands.md").read_text(encoding="utf-8")
    sections = dict(section.split("\n", 1) for section in page.split("\n## "))
    parameters = main.get_command(click.Context(main), name).params
    flags = [flag for option in parameters for flag in option.opts if flag.startswith("--")]
    assert [flag for flag in flags if f"`{flag}" not in sections[name] + sections["What they share"]] == []
