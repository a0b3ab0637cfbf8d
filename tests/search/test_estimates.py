"""The guess that orders a best-first search: unmet cells, plus their distances, plus the player's walk."""

import pytest
from support.tiny import tiny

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
