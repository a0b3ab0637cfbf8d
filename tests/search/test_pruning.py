"""Holds each proved pruning to the search without it, on games that aim at its assumptions."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from support.games import invent
from support.pushing_games import CHANCES, DECORATIONS, MECHANICS, PUSH, crate_game
from support.tiny import tiny

import puzzlewright as pw
from puzzlewright.engine import machine
from puzzlewright.errors import LimitError
from puzzlewright.search.breadth_first import BreadthFirst
from puzzlewright.search.budget import Budget
from puzzlewright.search.memory import Edge
from puzzlewright.search.problem import Problem
from puzzlewright.search.pruning.deadlocks import find_deadlocks
from puzzlewright.search.pruning.decoration import undecorated


@pytest.fixture(autouse=True)
def low_bound(monkeypatch):
    monkeypatch.setattr(machine, "MAX_WORK", 300_000)


def invented_rules(seed):
    return [rule.removeprefix("+ ") for rule in invent(seed).rules if "loop" not in rule] * 3


def problems(games):
    """From each game's start, or a few moves on."""
    for number, game in enumerate(games):
        try:
            play = game and game.play()
            for key in Random(number).choices("UDLRX", k=number % 3 * 3 if play else 0):
                play.press(key)
        except LimitError:
            continue
        if play and not play.won and not play.again:
            yield number, Problem.from_play(play)


def edges_of(problem, most=4000):
    """Of the whole graph, or None if that is too large."""
    graph = BreadthFirst(problem, Budget(pw.Limits(threads=1, memory_limit=64)), keeps_edges=True).graph
    done = 0
    while done < len(graph) <= most:
        done, first = len(graph), done
        graph.expand(np.arange(first, done, dtype=np.int32))
    return None if len(graph) > most or graph.has_cut else graph.nodes.edges.copy()


def wins_by_length(edges, longest=40):
    """How many sequences of moves win from the start, for each length, as 64-bit remainders."""
    stays = np.where(edges == Edge.NOWHERE, np.arange(len(edges))[:, None], edges)
    ways, counts = (edges == Edge.WIN).sum(axis=1), []
    for _ in range(longest):
        counts.append(int(ways[0]))
        ways = np.where(stays >= 0, ways[np.maximum(stays, 0)], 0).sum(axis=1)
    return counts


def winnable_states(edges):
    can_win = (edges == Edge.WIN).any(axis=1)
    while True:
        more = can_win | ((edges >= 0) & can_win[np.maximum(edges, 0)]).any(axis=1)
        if (more == can_win).all():
            return int(can_win.sum())
        can_win = more


def check_deadlocks(games):
    """Returns how many of the games lost states, and how many of those can be won."""
    smaller = winnable = 0
    for number, problem in problems(games):
        deadlocks = find_deadlocks(problem)
        if deadlocks and (whole := edges_of(problem)) is not None:
            kept = edges_of(replace(problem, deadlocks=deadlocks))
            assert winnable_states(kept) == winnable_states(whole), (
                number,
                problem.program.definition.source,
            )
            smaller += len(kept) < len(whole)
            winnable += len(kept) < len(whole) and winnable_states(whole) > 0
    return smaller, winnable


def check_decoration(games):
    """Returns how many of the games were simplified and compared."""
    compared = 0
    for number, problem in problems(games):
        plain = undecorated(problem.program)
        if not plain or (kept := edges_of(plain.problem(problem))) is None:
            continue
        assert not plain.program.tables.uses_chance
        # With draws the graph may have no end, so only its first layers are compared.
        search = BreadthFirst(problem, Budget(pw.Limits(threads=1, memory_limit=64)), keeps_edges=True)
        graph, done, depth = search.graph, 0, 0
        while done < len(graph) < 3000 and depth < 40:
            done, first, depth = len(graph), done, depth + 1
            graph.expand(np.arange(first, done, dtype=np.int32))
        if not graph.has_cut:
            longest = 40 if done == len(graph) else depth
            expected = wins_by_length(graph.nodes.edges, longest)
            assert wins_by_length(kept, longest) == expected, (number, problem.program.definition.source)
            compared += any(expected)
    return compared


def test_no_state_that_can_win_is_called_dead_in_pushing_games():
    smaller, winnable = check_deadlocks(crate_game(seed, MECHANICS + CHANCES) for seed in range(400))
    assert smaller > 100 and winnable > 20


def test_no_state_that_can_win_is_called_dead_with_any_rules():
    smaller, winnable = check_deadlocks(crate_game(seed, invented_rules(seed)) for seed in range(200))
    assert smaller > 30 and winnable > 5


def test_a_level_without_decoration_has_the_same_solutions_in_pushing_games():
    extras = DECORATIONS * 2 + MECHANICS + CHANCES
    assert check_decoration(crate_game(seed, extras, player="p or q") for seed in range(400)) > 15


def test_a_level_without_decoration_has_the_same_solutions_with_any_rules():
    assert check_decoration(crate_game(seed, invented_rules(seed)) for seed in range(200)) > 5


def expanded(game, **options):
    return pw.solve(game, want="all", threads=1, **options).expanded


@pytest.mark.parametrize(
    ("rules", "wins", "board"),
    [
        pytest.param(PUSH, "all t on a", "a.../.p../...t", id="a corner"),
        pytest.param(PUSH, "all a on t", "..a../.p.../..t..", id="along an edge"),
        pytest.param(PUSH, "all t on a", "t.aa.t/....../..p...", id="two that freeze each other"),
        pytest.param(PUSH, "all t on a", "t....t/..aa../..aa../tp...t", id="a block of four"),
        pytest.param(PUSH, "all a on t", ".a.a.t/..p.../...t..", id="more along an edge than its goals"),
        pytest.param(PUSH, "all t on a", "a...a/.pa../.t.t.", id="more lost than can be spared"),
        pytest.param(f"{PUSH}; late [a u] -> [u]", "all t on a", "u..../.pa../.t.t.", id="too few"),
        pytest.param("late [p u] -> [p u x]", "no x; some p on t", "1u../...t", id="for ever"),
    ],
)
def test_a_dead_start_is_seen_at_once(rules, wins, board):
    game = tiny(rules, board, wins=wins).load()
    assert (
        pw.solve(game, want="all", prune=False).verdict == pw.solve(game, want="all").verdict == "unsolvable"
    )
    assert expanded(game) == 1 < expanded(game, prune=False)


@pytest.mark.parametrize(
    ("rule", "board", "moves"),
    [
        pytest.param("[< p | a] -> [< p | < a]", "aP./...", "R", id="a pull"),
        pytest.param("[action p] [a] -> [a] [p]", "a../..P", "X", id="a swap from afar"),
        pytest.param("right [action p | no a] -> [p | a]", "a../.pt", "X", id="a new crate"),
        pytest.param("[action p | wall] -> [p | ]", ".p#/.#a/.#t", "XXRD", id="a wall goes"),
        pytest.param("[> p t] -> [> p > t]", "a../P..", "U", id="a target moves"),
        pytest.param("[action p] -> win", "a../.pt", "X", id="a rule says win"),
        pytest.param(
            "right [> a | b] -> [> a | down b]; [] -> [no b]",
            "pab/..t",
            "R",
            id="a movement left behind",
        ),
        pytest.param("[action p | b] -> [p | > a]", "a../pbt", "X", id="a crate is made moving"),
    ],
)
def test_what_looks_dead_is_not(rule, board, moves):
    game = tiny(f"{PUSH}; {rule}", board, wins="all t on a").load()
    assert pw.solve(game, want="all").solutions[:1] == (moves,)
    check_deadlocks([game])


@pytest.mark.parametrize("want", ["shortest", "all", "any"])
def test_a_game_of_many_rules_is_pruned_once_its_search_has_run_a_while(want):
    idle = "; ".join(["[action p | a | a | a] -> cancel"] * 9)
    game = tiny(f"{PUSH}; {idle}", "p....../.a.a.a./......./......./.t.t.t.", wins="all t on a").load()
    fast, slow = (pw.solve(game, want=want, strategy="bfs", prune=prune) for prune in (True, False))
    assert (fast.length, fast.shortest, fast.count) == (slow.length, True, slow.count)
    assert 4096 < fast.expanded < slow.expanded / 2
    assert pw.solve(game, want=want).verdict == "solved"


def test_explore_still_counts_every_state():
    game = tiny(PUSH, "a.../.p../...t", wins="all t on a").load()
    assert pw.explore(game).states == expanded(game, prune=False) == 11


SPARKLES = f"{PUSH}; [wall] -> [wall random xy]"


def test_sparkles_do_not_keep_a_level_from_being_called_unsolvable():
    game = tiny(SPARKLES, "p#t/.#.", wins="some p on t").load()
    play = game.play()
    play.press("D")
    for result in (pw.solve(game), pw.solve_from(play), *pw.solve_many(game, [1, 1])):
        assert (result.verdict, result.every_seed, result.seed) == ("unsolvable", True, "1")
    assert pw.solve(game, prune=False, state_limit=2000).verdict == "unknown"


def test_a_draw_that_matters_keeps_its_seed():
    game = tiny(f"{SPARKLES}; [action p | a] -> [p | random ab]", "pa.t#", wins="all t on a").load()
    result = pw.solve(game)
    assert (result.moves, result.every_seed, result.seed) == ("RR", False, "1")


def test_a_forbidden_rule_counts_even_if_it_only_decorates():
    source = tiny("[right p] -> [right p x]", "p.t", wins="some p on t")
    assert pw.solve(source.load(), want="all", never=source.line_of(0)).verdict == "unsolvable"
