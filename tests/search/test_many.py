"""`solve_many`, held to plain search."""

import itertools
import subprocess
import sys
import threading
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.crates import crates
from support.games import seeded, tiny_games
from support.plain_search import search_plainly
from support.solving import VAST

import puzzlewright as pw
from puzzlewright.engine import machine
from puzzlewright.search import many, shared_search, solve_batches
from puzzlewright.search.graph import Graph
from puzzlewright.search.portfolio import FEW_STATES


@pytest.fixture(scope="module")
def game():
    return pw.loads(crates("p*o"))


def corridor(game, steps):
    return game.parse_board("p" + "." * steps + "*o" + "." * (8 - steps))


def shuffles(game, random, count):
    """Of the level's cells, in two shapes, and some with fewer objects."""
    board = game.board(1)
    for index in range(count):
        cells = random.choices(board.cells, k=len(board.cells))
        shape = (board.width, board.height) if index % 3 else (board.height, board.width)
        yield pw.Board.from_cells(game.definition, *shape, cells)


@seeded(30)
@given(tiny_games(widths=(3, 5), heights=(2, 3), most_rules=4), st.integers(0, 1 << 16))
def test_the_answers_are_those_of_plain_search(tiny, seed):
    game, truths = tiny.load(), {}
    plain = pw.Game(game.definition, shortcuts=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(machine, "MAX_WORK", 200_000)
        patch.setattr(machine, "MAX_CHAIN_TURNS", 200)
        for board in shuffles(game, Random(seed), 5):
            with suppress(pw.LimitError):
                if truth := search_plainly(plain.play(board), 60):
                    truths[board] = truth.shortest
        results = list(pw.solve_many(game, truths, without_keys="ZS"))
    expected = [("unsolvable", None, False) if n is None else ("solved", n, True) for n in truths.values()]
    assert [(result.verdict, result.length, result.shortest) for result in results] == expected


@pytest.mark.parametrize("company", [[], ["p*o"], ["*po", "p.*o"]])
def test_a_hard_board_goes_on_from_where_it_was(game, company, monkeypatch):
    """It has no solution, so each of its states is expanded, and once."""
    rows = ["p......", ".*.*.*.", ".......", "#######", "*.o####"]
    hard = game.parse_board(rows)
    boards = [hard, *(game.parse_board([row.ljust(7, "."), *["." * 7] * 4]) for row in company)]
    states, graphs, new_graph = pw.explore(game, hard).states, [], Graph.__init__
    monkeypatch.setattr(
        Graph, "__init__", lambda graph, *a, **k: graphs.append(graph) or new_graph(graph, *a, **k)
    )
    first, *others = pw.solve_many(game, boards, strategy="bfs", prune=False, threads=1)
    assert (first.verdict, first.expanded) == ("unsolvable", states) and states > FEW_STATES
    assert sum(graph.expanded for graph in graphs) == states + sum(other.expanded for other in others)


def test_batches_are_read_as_their_results_are_taken(game):
    read = []

    def batches():
        for steps in range(4):
            read.append(steps)
            yield [corridor(game, steps), corridor(game, 8)], 6

    for steps, results in enumerate(solve_batches(game, batches(), threads=1)):
        assert read == list(range(steps + 1))
        assert [(result.moves, result.reason) for result in results] == [
            ("R" * (steps + 1), None),
            (None, "state limit"),
        ]


@pytest.mark.parametrize("threads", [1, 3])
def test_results_come_in_order(game, threads):
    steps = [index * index % 9 for index in range(1500)]
    results = pw.solve_many(game, (corridor(game, count) for count in steps), threads=threads)
    assert [result.moves for result in results] == ["R" * (count + 1) for count in steps]


def test_small_boards_need_no_search_of_their_own(game, monkeypatch):
    monkeypatch.delattr(many, "solve_alone")
    boards = [game.parse_board(rows) for rows in ("p*o.", "*po.", "p.*o", "p*o.")]
    assert [result.moves for result in pw.solve_many(game, boards)] == ["R", None, "RR", "R"]


def test_the_state_limit_is_for_each_board(game, monkeypatch):
    monkeypatch.delattr(many, "solve_alone")
    results = pw.solve_many(game, [corridor(game, 2), corridor(game, 8)], state_limit=4)
    assert [(result.reason, result.at_least) for result in results] == [(None, 3), ("state limit", 5)]


def test_levels_and_boards_of_any_size(game):
    boards = [1, game.parse_board("p.\n*.\no."), corridor(game, 2)]
    assert [result.moves for result in pw.solve_many(game, boards)] == ["R", "D", "RRR"]
    assert [result.count for result in pw.solve_many(game, boards, want="all")] == [1, 1, 1]


def test_a_hard_board_costs_the_others_nothing(game):
    hard = game.parse_board(VAST.split())
    easy = game.parse_board([row.ljust(20, ".") for row in ["p*o", *[""] * 15]])
    results = list(pw.solve_many(game, [easy, hard, easy], strategy="bfs", state_limit=30_000))
    assert [(result.moves, result.reason) for result in results] == [
        ("R", None),
        (None, "state limit"),
        ("R", None),
    ]


def test_an_endless_iterator_is_read_only_a_little_ahead(game):
    counter, board = itertools.count(), corridor(game, 1)
    results = pw.solve_many(game, (board for _ in counter), threads=2)
    assert {result.moves for result in itertools.islice(results, 3000)} == {"RR"}
    results.close()
    assert next(counter) < 25_000


def test_a_bad_board_comes_after_the_results_before_it(game):
    results = pw.solve_many(game, [1, 1, "p*o"])
    assert [next(results).moves, next(results).moves] == ["R", "R"]
    with pytest.raises(pw.InputError):
        next(results)


def test_a_stop_reaches_every_board(game):
    stop = threading.Event()
    stop.set()
    assert [result.reason for result in pw.solve_many(game, [1, 1, 1], stop=stop)] == ["interrupted"] * 3


def test_restrictions_hold_in_company(game):
    boards = [corridor(game, 1), game.parse_board("o*.p" + "." * 7)]
    assert [result.moves for result in pw.solve_many(game, boards, without_keys="R")] == [None, "LL"]


def test_a_script_that_leaves_results_unread_exits_at_once():
    script = (
        f"import time, puzzlewright as pw; game = pw.loads({crates('p*o', VAST)!r})\n"
        "results = pw.solve_many(game, [1, 2], threads=2, time_limit=None, strategy='bfs')\n"
        "print(next(results).moves); time.sleep(0.2)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=60).strip() == "R"


def test_the_memory_kept_from_other_levels_changes_no_answer():
    games = [pw.load("add-man"), pw.load("swap-box")]
    levels = [(game, level) for level in range(1, 7) for game in games]

    def answer(game, level):
        result = pw.solve(game, level, want="any", threads=1, state_limit=2000)
        return result.verdict, result.moves, result.at_least, result.expanded

    in_kept_memory = [answer(*level) for level in levels]
    for level, kept in zip(levels, in_kept_memory, strict=True):
        shared_search._kept.clear()
        assert answer(*level) == kept
