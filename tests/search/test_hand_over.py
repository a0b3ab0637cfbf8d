"""A search moves its tree from graph to graph as it grows. With low thresholds, tiny levels go all the way.

The truth is one unpruned breadth-first graph, which `test_against_plain_search.py` holds to plain play.
"""

from collections import Counter
from random import Random

import pytest
from support.dialect_games import invent_dialect_game
from support.games import invent
from support.pushing_games import aimed_game, shuffled_boards, sparkling_game

import puzzlewright as pw
from puzzlewright.engine import machine
from puzzlewright.search import graph, portfolio, problem, proof, shared_search, shortening, variety
from puzzlewright.search.a_star import AStar

GAMES = 70
MOST_STATES = 2000
MAKERS = [
    *[lambda seed: aimed_game(seed).source] * 5,
    lambda seed: invent(seed, widths=(3, 5), heights=(2, 4), most_rules=4).source,
    lambda seed: sparkling_game(seed).source,
    invent_dialect_game,
]
SCHEDULE = variety.schedule


def at_once(entrant):
    """It joins from the start, and the runs of one that restarts are short."""
    set_ups = (
        each._replace(work=500 * (1 + run)) if each.work < graph.NO_END else each
        for run, each in enumerate(entrant.set_ups)
    )
    return entrant._replace(joins_at=0, set_ups=set_ups)


def lower_thresholds(monkeypatch, random):
    chosen = random.sample(range(6), 3)
    choices = {
        (machine, "MAX_WORK"): [1_000_000],
        (machine, "MAX_CHAIN_TURNS"): [200],
        (problem, "MAX_LANES"): [8, 8, 64, 512],
        (graph, "_ROUND_BYTES"): [1, 1 << 21],
        (shared_search, "_kept"): [{}],
        (proof, "_LEAD"): [0, 0, 1.5],
        (proof, "_SHORTEST_WORK"): [1, 300],
        (shared_search, "_QUICK_WORK"): [200, 800, 3000, 600_000],
        (portfolio, "FEW_STATES"): [1, 3, 10, 30],
        (portfolio, "_FEWEST_STATES"): [1, 2, 5],
        (proof, "_SHORTEST_TURN"): [1, 8],
        (portfolio, "_EARLY_SHARE"): [0.1, 9],
        (variety, "schedule"): [
            lambda: (at_once(entrant) for at, entrant in enumerate(SCHEDULE()) if at in chosen)
        ],
        (variety, "_SHORTEST_TURN"): [300, 100_000],
        (shortening, "_FIRST_LOOK"): [4],
    }
    for (module, name), values in choices.items():
        monkeypatch.setattr(module, name, random.choice(values))


@pytest.fixture
def turns(monkeypatch):
    """How many each of the later searches has had."""
    counts = Counter()

    def counted(kind, step):
        return lambda *arguments: counts.update([kind]) or step(*arguments)

    for kind in (AStar, variety.Variety, shortening.Shortening):
        monkeypatch.setattr(kind, "step", counted(kind, kind.step))
    return counts


def check_board(game, board, truth, options):
    # A limit on states makes turns independent of the clock.
    one, two = (pw.solve(game, board, threads=n, state_limit=10**6, **options) for n in (1, 2))
    assert (one.verdict, one.length, one.shortest) == (truth.verdict, truth.length, truth.shortest)
    assert one.moves == two.moves
    every = pw.solve(game, board, want="all", limit=2, threads=1, state_limit=10**6, **options)
    assert (every.count, every.solutions) == (truth.count, truth.solutions)
    some, stopped = (
        pw.solve(game, board, threads=1, **options, **more) for more in ({"want": "any"}, {"state_limit": 12})
    )
    assert some.verdict == truth.verdict
    assert stopped.verdict == truth.verdict or stopped.reason == "state limit"
    for result in (one, some, stopped) if truth.moves else ():
        assert result.at_least <= truth.length
        assert not result.shortest or result.length == truth.length
        assert not result.moves or game.play(board).is_won_by(pw.parse_moves(result.moves))


def test_every_way_through_the_searches_gives_the_answer_of_one_graph(monkeypatch, turns):
    verdicts = Counter()
    for seed in range(GAMES):
        random = Random(seed)
        lower_thresholds(monkeypatch, random)
        game = pw.loads(random.choice(MAKERS)(seed))
        options = {"without_keys": random.choice(["ZS", "ZS", "ZSX", "ZSU"]), "memory_limit": 500}
        plainly = {"want": "all", "limit": 2, "strategy": "bfs", "prune": False, "state_limit": MOST_STATES}
        boards = shuffled_boards(game.board(1), 5, random)
        truths = {board: pw.solve(game, board, threads=1, **plainly, **options) for board in boards}
        truths = {board: truth for board, truth in truths.items() if not truth.reason}
        together = pw.solve_many(game, truths, threads=1, **options)
        for (board, truth), result in zip(truths.items(), together, strict=True):
            assert (result.verdict, result.length) == (truth.verdict, truth.length), seed
            check_board(game, board, truth, options)
            verdicts[truth.verdict] += 1
    assert min(verdicts["solved"], verdicts["unsolvable"]) >= GAMES
    assert len(turns) == 3
