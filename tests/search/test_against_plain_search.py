"""Holds every search, with all of the engine's shortcuts, against plain breadth-first search."""

import pytest
from hypothesis import assume, given, reject
from support.games import seeded, tiny_games
from support.plain_search import plain_search

import puzzlewright as pw
from puzzlewright.engine import machine
from puzzlewright.errors import LimitError
from puzzlewright.search.best_first import BestFirst
from puzzlewright.search.budget import Budget
from puzzlewright.search.problem import Problem
from puzzlewright.search.set_ups import ESTIMATES
from puzzlewright.search.shortening import Shortening

GAMES = tiny_games(widths=(3, 5), heights=(2, 4), most_rules=4)
MOST_STATES = 150


@pytest.fixture(autouse=True)
def low_bounds(monkeypatch):
    """So that a runaway game is given up at once."""
    monkeypatch.setattr(machine, "MAX_WORK", 1_000_000)
    monkeypatch.setattr(machine, "MAX_CHAIN_TURNS", 200)


def truth_of(tiny):
    try:
        truth = plain_search(tiny.source, MOST_STATES)
    except LimitError:
        reject()
    assume(truth)
    return truth


def finished(search):
    while not (found := search.step()).is_final:
        pass
    assume(found.solution or found.is_exhausted)
    return found


@seeded(300)
@given(GAMES)
def test_verdict_length_and_count(tiny):
    truth, game = truth_of(tiny), tiny.load()
    result = pw.solve(game, want="all", limit=3, threads=1)
    assume(result.reason is None)
    assert result.verdict == ("unsolvable" if truth.shortest is None else "solved")
    assert (len(result.moves) if result.shortest else None, result.count) == truth
    assert len(set(result.solutions)) == min(3, truth.count)
    for moves in result.solutions:
        play = game.play()
        for move in moves:
            play.press(move)
        assert play.won and len(moves) == truth.shortest


@seeded(200)
@given(GAMES)
def test_the_heuristic_searches_lose_no_solution(tiny):
    truth, play = truth_of(tiny), tiny.load().play()
    assume(not play.won and not play.again)
    # Chance can make the states endless, and only breadth-first search is sure to end then.
    assume(truth.shortest is None or not play.game.uses_chance)
    problem, budget = Problem.from_play(play), Budget(pw.Limits(20, 500, 1))
    found = finished(BestFirst(problem, budget, ESTIMATES)).solution
    assert (found is None) == (truth.shortest is None)
    if found:
        assert play.is_won_by(pw.parse_moves(found))
        shortening = Shortening(problem, budget, found)
        while len((shorter := shortening.step()).solution) > truth.shortest:
            assert not shorter.is_final
        assert play.is_won_by(pw.parse_moves(shorter.solution))
