import random

import pytest

import puzzlewright as pw
from puzzlewright import authoring
from puzzlewright.games import locate

LENGTHS = [9, 11, 50, 60, 30, 31, 17, 47, 17, 46, 9, 27, 35, 26, 54]
SLOW = {10}
ORIGINAL_NAMES = {"zerogoal": "zeroslot", "onegoal": "oneslot"}


@pytest.fixture(scope="module")
def game():
    return pw.load("add-man")


def test_it_compiles_cleanly_and_credits_its_designer(game):
    assert not game.diagnostics
    assert len(game.levels) == len(LENGTHS)
    assert "Adam Gashlin" in game.definition.prelude.author


@pytest.mark.parametrize(
    "level", [pytest.param(level, marks=[pytest.mark.slow] * (level in SLOW)) for level in range(1, 16)]
)
def test_each_recorded_solution_is_proved_shortest(game, level):
    solutions = authoring.read_solutions(authoring.solutions_path(locate("add-man")))
    record = authoring.match(solutions, game.definition).by_level[level]
    outcome = authoring.verify(game, level, record, pw.Limits(time_limit=600))
    assert (outcome.status, len(outcome.moves)) == ("ok", LENGTHS[level - 1])


def test_it_plays_like_the_original(game, shared):
    original = pw.load(shared / "seeds/add_man_2.original.txt")
    keys = random.Random(1)
    for level in range(1, len(LENGTHS) + 1):
        ours, theirs = game.play(level), original.play(level)
        for move in keys.choices("UDLRS", weights=[30, 30, 30, 30, 1], k=600):
            ours.press(move)
            theirs.press(move)
            renamed = [
                [{ORIGINAL_NAMES.get(name, name) for name in cell} for cell in row]
                for row in theirs.board.rows
            ]
            assert [list(row) for row in ours.board.rows] == renamed
            assert ours.won == theirs.won
