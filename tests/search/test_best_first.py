"""What best-first search guesses from the rules, and that its queues lose no node."""

import pytest
from support.tiny import tiny

import puzzlewright as pw
from puzzlewright.language.rules import members
from puzzlewright.search.best_first import BestFirst
from puzzlewright.search.budget import Budget
from puzzlewright.search.heuristic.goals import ObjectRoles
from puzzlewright.search.heuristic.look_alikes import guess_relevance
from puzzlewright.search.heuristic.subgoals import search_goals
from puzzlewright.search.problem import Problem
from puzzlewright.search.set_ups import CONTENTS, ESTIMATES

PUSH = "[> player | a] -> [> player | > a]"


def names(program, objects):
    return "|".join(sorted(program.definition.objects[thing].name for thing in members(objects)))


@pytest.mark.parametrize(
    ("rules", "wins", "board", "expected"),
    [
        pytest.param(
            "[> p | a] -> [> p | ]", "some p on t; no a", "p.at", "no a; some p t", id="the exit last"
        ),
        pytest.param(
            f"{PUSH}; late [a t] -> [a t x]", "all t on x", "pat/.at", "all t x; all t a", id="a mark's maker"
        ),
        pytest.param(
            f"{PUSH}; late [a u] [wall] -> [a u] []",
            "some p on t",
            "pau#t",
            "some p t; some a u",
            id="a door",
        ),
        pytest.param(
            "[> p | b] -> [> p | ]; late [p] -> [p x]; late [x] [b] -> [] [b]; late [x] -> win",
            "",
            "p.b",
            "no b",
            id="what holds a win back",
        ),
    ],
)
def test_subgoals(rules, wins, board, expected):
    play = tiny(rules, board, wins=wins).load().play()
    goals = search_goals(play.program, play.board, ObjectRoles(play.program))
    words = [
        [
            goal.quantifier.name.lower(),
            *(names(play.program, s.objects) for s in (goal.subject, goal.on) if s),
        ]
        for goal in goals
    ]
    assert "; ".join(map(" ".join, words)) == expected


def test_facing_sprites_look_alike_and_sparkles_do_not_matter():
    rules = f"[left p] -> [left q]; [right q] -> [right p]; {PUSH}; [wall] -> [wall random xy] again"
    program = tiny(rules, "pa.t#", wins="all t on a", player="p or q").load().play().program
    assert {names(program, alike) for alike in guess_relevance(program).look_alikes} == {
        "p|q",
        "a",
        "wall",
        "t",
    }


@pytest.mark.parametrize(
    ("rules", "are_alike"),
    [
        ("[> p | a] -> cancel; [> p | b] -> cancel", True),
        ("[> p | a] -> cancel", False),
    ],
)
def test_the_frames_of_an_animation_look_alike_unless_a_rule_tells_them_apart(rules, are_alike):
    cycle = "[a no x] -> [b x]; [b no x] -> [a x]; [x] -> []"
    program = tiny(f"{cycle}; {rules}", "pa.t", wins="some p on t").load().play().program
    assert ("a|b" in {names(program, alike) for alike in guess_relevance(program).look_alikes}) == are_alike


@pytest.mark.parametrize("set_up", [ESTIMATES, CONTENTS])
def test_every_state_is_expanded_once_even_those_that_look_alike(set_up):
    rules = f"[left p] -> [left q]; [right q] -> [right p]; {PUSH}"
    game = tiny(
        rules, "p.....#t/.a.a..##/..a...#t/......##/......#t", wins="all t on a", player="p or q"
    ).load()
    search = BestFirst(Problem.from_play(game.play()), Budget(pw.Limits(threads=1)), set_up)
    while not (found := search.step()).is_final:
        pass
    assert found.is_exhausted
    assert search.graph.expanded == pw.explore(game).states > 50_000


def test_a_level_with_no_player_and_no_goal_has_nothing_to_assess():
    play = tiny("right [a | no a] -> [ | a]; [a | a] -> win", "a...").load().play()
    search = BestFirst(Problem.from_play(play), Budget(pw.Limits(threads=1)), ESTIMATES)
    while not (found := search.step()).is_final:
        pass
    assert found.is_exhausted and search.graph.expanded > 1
