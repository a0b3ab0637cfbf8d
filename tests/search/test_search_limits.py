"""Limits, threads, and how the searches share them."""

import json
import threading

import pytest
from support.crates import crates

import puzzlewright as pw
from puzzlewright.engine.replay import replay
from puzzlewright.search import portfolio
from puzzlewright.search.budget import Budget
from puzzlewright.search.problem import Problem
from puzzlewright.search.shortening import Shortening

# Far too many states to prove anything, but each crate need only be pushed straight down.
EASY_BUT_VAST = " ".join(["p" + "." * 12, ".*" * 6 + ".", *["." * 13] * 6, ".o" * 6 + "."])
# Nobody can get behind the last crate, which no proof of deadlocks sees.
HOPELESS_AND_VAST = EASY_BUT_VAST + " ############# o*.##########"
MIDDLING = "p...... .*.*.*. ....... ....... .o.o.o."


def game(level):
    return pw.loads(crates(level))


def wins(level, moves):
    return replay(game(level), 1, moves, "1").won


def test_any_solution_is_found_where_breadth_first_search_is_lost():
    result = pw.solve(game(EASY_BUT_VAST), want="any", time_limit=None, memory_limit=200)
    assert wins(EASY_BUT_VAST, result.moves)
    assert (result.shortest, result.reason) == (False, None)
    assert pw.solve(game(EASY_BUT_VAST), strategy="bfs", time_limit=None, memory_limit=50).moves is None


def test_a_proof_that_does_not_fit_leaves_the_heuristic_solution():
    result = pw.solve(game(EASY_BUT_VAST), time_limit=None, memory_limit=60)
    assert wins(EASY_BUT_VAST, result.moves)
    assert (result.verdict, result.shortest, result.reason) == ("solved", False, "memory limit")
    assert 10 < result.at_least < len(result.moves)


@pytest.mark.parametrize(
    ("limits", "reason"),
    [
        ({"time_limit": 0.2}, "time limit"),
        ({"time_limit": None, "memory_limit": 30}, "memory limit"),
        ({"time_limit": None, "memory_limit": 0.001}, "memory limit"),
    ],
)
@pytest.mark.parametrize("want", ["any", "shortest", "all"])
def test_a_limit_gives_unknown_and_is_named(want, limits, reason):
    result = pw.solve(game(HOPELESS_AND_VAST), want=want, **limits)
    assert (result.verdict, result.reason, result.count) == ("unknown", reason, None)


def test_a_stop_reaches_the_laying_out_of_a_level():
    stop, unprepared = threading.Event(), game("p*o")
    stop.set()
    assert pw.solve(unprepared, stop=stop).at_least == 0
    assert pw.explore(unprepared, stop=stop).states == 0
    assert pw.solve(unprepared).moves == "R"


def test_stopping_keeps_the_best_so_far():
    stop, seen = threading.Event(), []

    def watch(progress):
        if progress.best:
            seen.append(len(progress.best))
            stop.set()

    result = pw.solve(game(EASY_BUT_VAST), time_limit=None, stop=stop, progress=watch)
    assert result.reason == "interrupted" and len(result.moves) <= seen[0]


@pytest.mark.parametrize(
    ("level", "want"), [(MIDDLING, "shortest"), (MIDDLING, "all"), (EASY_BUT_VAST, "any")]
)
def test_the_answer_is_the_same_on_any_number_of_threads(level, want):
    counts = iter(range(1 << 62))
    choices = (1, 2, 5, lambda: 1 + next(counts) % 3)
    results = [pw.solve(game(level), want=want, time_limit=None, threads=threads) for threads in choices]
    assert len({(result.moves, result.count, result.solutions) for result in results}) == 1
    assert results[0].moves


def test_a_proved_solution_is_the_same_with_and_without_heuristic_search(monkeypatch):
    monkeypatch.setattr(portfolio, "_SETTING_UP_SECONDS", -0.01)
    beside_a_guess = pw.solve(game(MIDDLING)).moves
    monkeypatch.setattr(portfolio, "_SETTING_UP_SECONDS", 1000)
    assert pw.solve(game(MIDDLING)).moves == beside_a_guess


def test_shortening_takes_out_a_detour():
    search = Shortening(Problem.from_play(game("p.*.o ..... .....").play()), Budget(pw.Limits()), "DDRRLUURR")
    while not (found := search.step()).is_final:
        pass
    assert found.solution == "RRR"


def test_a_state_limit_stops_at_the_same_point_every_time():
    results = [pw.solve(game(HOPELESS_AND_VAST), state_limit=20_000, threads=1) for _ in range(2)]
    assert [result.reason for result in results] == ["state limit"] * 2
    assert 20_000 <= results[0].expanded == results[1].expanded < 22_000


@pytest.mark.parametrize(
    ("limits", "reason"), [({"time_limit": 1}, "time limit"), ({"memory_limit": 20}, "memory limit")]
)
def test_listing_solutions_obeys_the_limits(limits, reason):
    room = " ".join(["p" + "." * 19, *["." * 20] * 18, "." * 17 + ".*o"])
    result = pw.solve(game(room), want="all", limit=0, **limits)
    assert (result.shortest, result.reason) == (True, reason)
    assert 0 < len(result.solutions) < result.count


def test_limits_come_as_one_value_or_one_by_one():
    limits = pw.Limits(state_limit=1, threads=1)
    assert pw.solve(game("p..*o"), limits=limits).reason == "state limit"
    assert pw.solve(game("p..*o"), limits=limits, state_limit=None).moves == "RRR"


@pytest.mark.slow
def test_no_known_solution_is_contradicted(shared):
    for line in (shared / "corpus/bench.jsonl").read_text().splitlines():
        case = json.loads(line)
        if case["known"] is not None:
            result = pw.solve(pw.load(shared / "corpus/games" / case["file"]), case["level"], time_limit=0.1)
            assert result.verdict != "unsolvable" and result.at_least <= len(case["known"]), case
