"""Search in actions, as a proof and as a guess; and the turns of the searches that guess."""

import pytest
from support.crates import crates
from support.tiny import tiny

import puzzlewright as pw
from puzzlewright.engine.replay import replay
from puzzlewright.search import a_star, proof, set_ups, variety
from puzzlewright.search.actions import walking_lines
from puzzlewright.search.best_first import BestFirst
from puzzlewright.search.budget import Budget
from puzzlewright.search.problem import Problem
from puzzlewright.search.walking import find_walks

PUSH = "[> p | a] -> [> p | > a]"
ROOMS = [
    "p...... .*.*.*. ....... ....... .o.o.o.",
    "p..#.... .*.#.*.. ........ ..*.##.. o..o..#o",
    "o......o ..*..*.. ...##... ..*p.... o.......",
]


def finished(search):
    while not (found := search.step(work=1 << 20)).is_final:
        pass
    return found


@pytest.mark.parametrize("room", ROOMS)
def test_a_proof_in_actions_counts_moves(room):
    game = pw.loads(crates(room))
    plain, found = pw.solve(game, strategy="bfs", prune=False), pw.solve(game, threads=1)
    assert (found.length, found.shortest) == (plain.length, True)
    assert replay(game, 1, found.moves).won and 4 * found.expanded < plain.expanded


def test_a_solution_too_long_for_a_header_is_proved_breadth_first(monkeypatch):
    game = pw.loads(crates(ROOMS[0]))
    monkeypatch.setattr(a_star.AStar, "is_past_reach", True)
    found = pw.solve(game, threads=1)
    assert found.shortest and found.length == pw.solve(game, strategy="bfs").length


def test_a_walk_too_long_for_the_flood_is_played_on():
    rows = [
        "p" + "." * 39,
        *["#" * 39 + ".", "." * 40, "." + "#" * 39, "." * 40] * 4,
        "#" * 39 + "*",
        "#" * 39 + "o",
    ]
    problem = Problem.from_play(pw.loads(crates(" ".join(rows))).play())
    search = a_star.AStar(problem, Budget(pw.Limits()), find_walks(problem), problem.bound())
    assert finished(search).solution == pw.solve(pw.loads(crates(" ".join(rows))), strategy="bfs").moves
    assert 1 < search.graph.expanded < 10


def test_a_proof_does_not_depend_on_the_one_before():
    game = pw.loads(crates(ROOMS[0], "....... .*.*.*. ...p... ....... o..o..o"))
    a_star._kept.clear()
    first = pw.solve(game, 1, state_limit=10**6)
    assert a_star._kept and pw.solve(game, 2).shortest
    again = pw.solve(game, 1, state_limit=10**6)
    assert (again.moves, again.expanded) == (first.moves, first.expanded)


def test_a_star_plays_an_action_once_for_all_the_places_that_it_is_reached_from():
    problem = Problem.from_play(pw.loads(crates(ROOMS[0])).play()).with_deadlocks()
    walks = find_walks(problem)
    search = a_star.AStar(problem, Budget(pw.Limits(threads=1)), walks, problem.bound())
    assert finished(search).solution
    assert search._queue.dominance.played < 0.8 * walks.steps


def test_a_level_that_a_star_finds_unsolvable_reports_how_far_it_searched():
    problem = Problem.from_play(pw.loads(crates("p..... .*.*.. .o.o.. ###### .*.o..")).play())
    found = finished(a_star.AStar(problem, Budget(pw.Limits()), find_walks(problem), problem.bound()))
    assert found.is_exhausted and 0 < found.at_least < 100


def test_a_star_is_dropped_once_breadth_first_search_has_caught_up(monkeypatch):
    game = pw.loads(crates(ROOMS[2]))
    monkeypatch.setattr(proof, "_SHORTEST_WORK", 1)
    monkeypatch.setattr(a_star.AStar, "effort", property(lambda search: 10**9 * search.graph.expanded))
    found, plain = (pw.solve(game, threads=1, strategy=strategy) for strategy in ("auto", "bfs"))
    assert found.moves == plain.moves and found.expanded >= plain.expanded


def test_a_guess_walks_past_a_rule_that_marks_every_step():
    rules = f"[p] -> [p x]; {PUSH}; late [x] -> []"
    play = tiny(rules, "p......./.a..a.../......../.....t.t", wins="all t on a; no x").load().play()
    problem, budget = Problem.from_play(play), Budget(pw.Limits(threads=1))
    guessed = find_walks(problem, walking_lines(play))
    found = finished(BestFirst(problem, budget, set_ups.ACTIONS, guessed))
    assert play.is_won_by(pw.parse_moves(found.solution))
    assert guessed.places > 10 * guessed.nodes


def test_a_false_solution_of_a_guess_is_dropped(monkeypatch):
    """The fuse burns with each move, which the guess overlooks."""
    fuse = "[> p] [b] -> [> p] [c]; late right [c | no wall] -> [ | b]; late [c] [p] -> [c] []"
    play = tiny(fuse, "p.......t/#########/b....####", wins="some p on t").load().play()
    monkeypatch.setattr(variety, "schedule", lambda: [variety.Entrant(0, 1, [set_ups.ACTIONS], True)])
    monkeypatch.setattr(variety.Variety, "_walking", frozenset(range(1000)))
    problem, budget = Problem.from_play(play), Budget(pw.Limits(threads=1))
    walks = find_walks(problem, frozenset(range(1000)))
    assert finished(BestFirst(problem, budget, set_ups.ACTIONS, walks)).solution == "U" + "R" * 8
    search = variety.Variety(problem, play, budget)
    while not (found := search.step()).is_final:
        pass
    assert (found.solution, found.is_exhausted) == (None, False)


@pytest.mark.parametrize("number", range(8))
def test_each_search_solves_alone_through_its_restarts(number, monkeypatch):
    monkeypatch.setattr(set_ups, "MILLISECOND", 500)
    entrant, play = list(variety.schedule())[number], pw.loads(crates(ROOMS[1])).play()
    monkeypatch.setattr(variety, "schedule", lambda: [entrant])
    search = variety.Variety(Problem.from_play(play).with_deadlocks(), play, Budget(pw.Limits(threads=1)))
    while not (found := search.step()).is_final:
        pass
    assert play.is_won_by(pw.parse_moves(found.solution))
