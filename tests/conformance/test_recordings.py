"""Replays recordings of the official engine and of Next: every board, win and sound of every move.

Each is played twice: by Python, and by the engine of an exported page.

`recordings.jsonl` is kept here. It holds random walks through games from `support/games.py` and
`support/dialect_games.py`, and through Add Man 2, as increpare/PuzzleScript 4db08ebe and
david-pfx/PuzzleScriptNext 3b7dd97 played them under Node. A walk was kept if it met four boards or more.
Games that could meet Next's defect of loops beside late rules were left out. `boards` has a `digest` for the
start and for each move with its `again` chain, and `sounds` the seeds of the objects' sounds, by move.
"""

import json
from pathlib import Path

import pytest
from support.recordings import digest
from support.tiny import TinyGame

import puzzlewright as pw
from puzzlewright.engine import Sound, parse_moves

KEPT = Path(__file__).with_name("recordings.jsonl")
PARTS = 10
RECORDED_SOUNDS = {"move", "cantmove", "action", "create", "destroy", "lclick", "rclick"}


def in_python(game, trace):
    play = game.play(trace["level"], seed=trace["seed"])
    yield digest(play.board), play.won, ()
    for move in parse_moves(trace["moves"]):
        sounds = [sound for turn in play.press(move) for sound in turn.sounds]
        yield digest(play.board), play.won, sounds


def in_page(node, game, trace):
    node.load(game, [trace["level"]])
    for outcome in node.call("replay", 0, trace["moves"], {"seed": trace["seed"]})["outcomes"]:
        sounds = [Sound.from_written(**sound) for turn in outcome["turns"] for sound in turn["sounds"]]
        yield outcome["board"], outcome["won"], sounds


def trace_fault(name, outcomes, trace):
    moves = parse_moves(trace["moves"])
    for count, (board, outcome) in enumerate(zip(trace["boards"].split(), outcomes, strict=True)):
        found = {"board": outcome[0], "won": outcome[1]}
        expected = {"board": board, "won": trace["won"] and count == len(moves)}
        if count and "sounds" in trace:
            found["sounds"] = [int(seed) for kind, seed in outcome[2] if kind in RECORDED_SOUNDS]
            expected["sounds"] = trace["sounds"].get(str(count), [])
        if found != expected:
            where = f"level {trace['level']}, seed {trace['seed']}, after {''.join(moves[:count])!r}"
            return f"in {name}, {where}: {found}, not {expected}"
    return None


def fault(node, case, folder):
    try:
        game = pw.loads(case["source"]) if "source" in case else pw.load(folder / case["file"])
    except pw.CompileError as refusal:
        return f"refused: {refusal}" if case["traces"] or not case["errors"] else None
    if case["runs"] and len(game.levels) != case["levels"]:
        return f"{len(game.levels)} levels, not {case['levels']}"
    return traces_fault(node, game, case["traces"])


def traces_fault(node, game, traces):
    for trace in traces:
        for name, outcomes in ("Python", in_python(game, trace)), ("a page", in_page(node, game, trace)):
            if found := trace_fault(name, outcomes, trace):
                return found
    return None


def kept_game(case):
    if "tiny" in case:
        return TinyGame(**case["tiny"]).load()
    return pw.loads(case["source"]) if "source" in case else pw.load(case["name"])


def test_plays_as_in_the_recordings_kept_here(node):
    cases = [json.loads(line) for line in KEPT.read_bytes().splitlines()]
    faults = {case["name"]: traces_fault(node, kept_game(case), case["traces"]) for case in cases}
    assert len(faults) == 201
    assert {name: found for name, found in faults.items() if found} == {}


@pytest.mark.slow
@pytest.mark.parametrize("part", range(PARTS))
@pytest.mark.parametrize("index", ["invented", "suite", "games", "dialect"])
def test_plays_as_recorded(shared, node, index, part):
    lines = (shared / "corpus" / f"{index}.jsonl").read_bytes().splitlines()[part::PARTS]
    cases = [json.loads(line) for line in lines]
    faults = [
        f"{case['file']}: {found}"
        for case in cases
        if (found := fault(node, case, shared / "corpus" / index))
    ]
    assert cases
    assert not faults, "\n".join(faults)
