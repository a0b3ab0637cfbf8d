"""What the recordings say about compiling, beyond the boards that the conformance tests compare."""

import json

from puzzlewright.analysis.facts import variants_of
from puzzlewright.language import compile_game, read_source


def test_the_original_add_man_has_one_diagnostic(shared):
    game = compile_game(read_source(shared / "seeds" / "add_man_2.original.txt"))
    assert [(found.severity, found.line) for found in game.diagnostics] == [("error", 1)]
    assert len(game.levels) == 15


def test_games_lower_to_as_many_rules_as_on_the_official_compiler(shared):
    rows = map(json.loads, (shared / "corpus" / "bench.jsonl").read_bytes().splitlines())
    expected = {row["file"]: row["rules"] for row in rows}
    games = {file: compile_game(read_source(shared / "corpus" / "games" / file)) for file in expected}
    assert {file: len(list(variants_of(game))) for file, game in games.items()} == expected


def test_every_published_game_reads_as_utf8(shared):
    for path in (shared / "corpus" / "games").iterdir():
        assert read_source(path) == path.read_bytes().decode("utf-8-sig"), path.name
