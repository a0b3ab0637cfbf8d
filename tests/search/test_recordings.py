"""The solver against levels that were searched on the official engine."""

import json

import pytest

import puzzlewright as pw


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
