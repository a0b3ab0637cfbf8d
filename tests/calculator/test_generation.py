import json
from itertools import islice

import pytest
from support.calculator_model import brute_force
from support.crates import run

from puzzlewright import calculator


def rows(*arguments):
    result = run("calc", "--json", "--generate", *arguments)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_every_solution_of_a_level_needs_all_of_its_moves_and_buttons():
    levels = list(islice(calculator.generate(), 20))
    assert len(set(levels)) == 20
    for level in levels:
        solutions = brute_force(level, False)
        assert 1 <= len(solutions) <= 3
        for tokens in solutions:
            assert (len(tokens), set(tokens)) == (level.moves, {button.token for button in level.buttons})


@pytest.mark.parametrize("labels", ["+2 x3 <<", "+2 +3", "Store +2 Reverse", "[+]1 +2 x3", "DELETE Store x7"])
def test_given_buttons_and_moves_are_kept(labels):
    for row in rows(2, "--buttons", labels, "--moves", 5):
        level = calculator.parse_level(row["input"])
        assert (level.buttons, level.moves, row["shortest"]) == (calculator.parse_buttons(labels), 5, 5)
        kinds = {button.name for button in level.buttons}
        assert all({token[:3] for token in tokens} == kinds for tokens in row["solutions"])


def test_a_seed_decides_the_levels():
    assert rows(2) == rows(2, "--seed", "1") != rows(2, "--seed", "2")


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--buttons", "+1", "--start=0", "--moves=2"], 1, "only 1 level"),
        (["--buttons", "x1", "--moves=1"], 1, "no level"),
        (["--buttons", "+1 +2 +3", "--moves=2"], 2, "at least 3"),
        (["--moves=11"], 2, "at most 10"),
        (["--goal=5"], 2, "chooses the goals"),
    ],
)
def test_says_when_it_cannot(arguments, status, cause):
    result = run("calc", "--generate=2", *arguments)
    assert result.exit_code == status and cause in result.stderr
