"""The guess that orders a best-first search: unmet cells, plus their distances, plus the player's walk."""

import pytest
from support.tiny import tiny

import puzzlewright as pw
from puzzlewright.env.shaping import Distances

PUSH = "[> p | a] -> [> p | > a]"


@pytest.mark.parametrize(
    ("rules", "wins", "board", "expected"),
    [
        pytest.param("", "some p on t", "p..t", 1 + 3, id="a walk"),
        pytest.param("", "some p on t", "p#t/...", 1 + 4, id="round a wall"),
        pytest.param("", "some p on t", "P..", 0, id="met"),
        pytest.param(PUSH, "all t on a", "p.a..t", 1 + 3 + 2, id="a push"),
        pytest.param(PUSH, "all t on a", "pa.t/.a.t", 2 + 4 + 1, id="each place has a traveller of its own"),
        pytest.param(PUSH, "all t on a", "apt", 1 + (2 + 12) + 1, id="no room to push"),
        pytest.param("[> p | a] -> [> p | ]", "no a", "p.aa", 2 + 2, id="things to remove"),
        pytest.param("late [p t] -> win", "", "p...t", 1 + 4, id="a rule that says win"),
    ],
)
def test_the_estimate(rules, wins, board, expected):
    assert Distances().of(tiny(rules, board, wins=wins).load().play()) == expected


@pytest.mark.parametrize(
    ("name", "level", "expected"),
    [
        ("add-man", 1, [9, 9, 9, 9, 9, 9, 9, 8, 7, 7, 6, 5, 5]),
        ("add-man", 5, [33, 33, 33, 33, 33, 32, 31, 24, 23, 23, 22, 23, 23]),
        ("add-man", 9, [14, 14, 15, 28, 28, 29, 30, 31, 32, 32, 32, 31, 30]),
        ("swap-box", 1, [8, 7, 6, 6, 6, 7, 8, 9, 9, 8, 8, 7, 6]),
        ("swap-box", 30, [7, 7, 7, 8, 8, 7, 8, 7, 10, 9, 9, 9, 9]),
        ("swap-box", 42, [8, 8, 8, 7, 66, 66, 66, 66, 66, 66, 66, 66, 66]),
    ],
)
def test_the_shaped_reward_keeps_its_released_values(name, level, expected):
    play, distances = pw.load(name).play(level), Distances()
    found = [distances.of(play)]
    for move in "RRUULLDDRDRU":
        play.press(move)
        found.append(distances.of(play))
    assert found == expected
