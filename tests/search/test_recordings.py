"""The solver against levels that were searched on the official engine."""

import json
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pytest

import puzzlewright as pw
from puzzlewright.search.budget import Budget
from puzzlewright.search.graph import Graph
from puzzlewright.search.graph_memory import Edge
from puzzlewright.search.problem import Problem


@pytest.mark.slow
def test_explored_levels(shared):
    wrong = []
    for line in (shared / "corpus/explored.jsonl").read_text().splitlines():
        case = json.loads(line)
        game, level = pw.loads(case["source"]), case["level"]
        every = pw.solve(game, level, want="all", limit=1, threads=1, time_limit=None)
        default = pw.solve(game, level, threads=1, time_limit=None)
        verdict = "unsolvable" if case["shortest"] is None else "solved"
        expected = [(verdict, case["shortest"])] * 2 + [case["shortest_count"]]
        found = [(r.verdict, len(r.moves) if r.shortest else None) for r in (every, default)] + [every.count]
        if "states" in case:
            space = pw.explore(game, level, threads=1, time_limit=None)
            expected.append((case["states"], case["dead_states"], case["shortest"], case["shortest_count"]))
            found.append((space.states, space.dead_states, space.shortest, space.shortest_count))
        if found != expected:
            wrong.append((case["file"], level, found, expected))
    assert not wrong


def known_solutions(shared):
    for index in ("games", "bench"):
        for case in map(json.loads, (shared / f"corpus/{index}.jsonl").read_text().splitlines()):
            traces = case.get("traces") or [case | {"seed": "1", "moves": case.get("known"), "won": True}]
            wins = [trace for trace in traces if trace["won"] and trace.get("moves")]
            yield from ((case["file"], trace) for trace in wins if not set(trace["moves"]) & set("ZS"))


@pytest.mark.slow
def test_no_proof_cuts_a_recorded_win(shared):
    load, checked = lru_cache(maxsize=1)(pw.load), 0
    for file, trace in known_solutions(shared):
        play = load(shared / "corpus/games" / file).play(trace["level"], trace["seed"])
        whole = replace(Problem.from_play(play), keys=tuple(map(pw.Move, "UDLRXT")))
        problem = whole.simplified()[0].with_deadlocks()
        if problem.deadlocks or problem.program is not whole.program:
            graph, node = Graph(problem, Budget(pw.Limits(threads=1)), keeps_edges=True), 0
            for move in trace["moves"]:
                graph.expand(np.array([node], np.int32))
                target = graph.nodes.edges[node, problem.keys.index(move)]
                node = node if target == Edge.NOWHERE else target
            assert node == Edge.WIN, (file, trace["level"])
            checked += 1
    assert checked > 100
