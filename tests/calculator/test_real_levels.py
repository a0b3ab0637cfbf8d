"""Every level of both games, against an independent exhaustive search and published answers."""

import json

from puzzlewright import calculator


def read(shared, name):
    return [json.loads(line) for line in (shared / "calculator" / name).read_text().splitlines()]


def check(record, paid_store):
    level = calculator.parse_level(record["input"], paid_store=paid_store)
    found = calculator.solve(level)
    assert str(level) == record["input"]
    assert (found.count, found.shortest) == (record["solutions"], record["shortest"]), level
    assert sorted(list(solution.tokens) for solution in found) == record["all"], level
    assert calculator.solve(level, no_idle=True).count == record["solutions_no_idle"], level


def test_first_edition(shared):
    records = read(shared, "levels.jsonl")
    assert len(records) == 199
    for record in records:
        check(record, paid_store=False)


def test_later_edition(shared):
    records = [record["later"] for record in read(shared, "levels.jsonl") if "later" in record]
    assert len(records) == 22
    for record in records:
        check(record, paid_store=True)


def test_calculator_2(shared):
    goals = 0
    for record in read(shared, "levels2.jsonl"):
        levels = calculator.parse_labels(
            record["start"],
            [goal["goal"] for goal in record["goals"]],
            record["moves"],
            " ".join(record["buttons"]),
            record["portal"],
            paid_store=True,
        )
        for level, goal in zip(levels, record["goals"], strict=True):
            goals += 1
            assert calculator.solve(level).shortest == goal["shortest"], level
            for tokens in goal["published"]:
                assert calculator.replay(level, tokens).moves <= level.moves, (level, tokens)
    assert goals == 341
