"""Replays recordings of the official engine: every board, win and sound of every move."""

import json
import zlib
from functools import cache

import pytest

import puzzlewright as pw

pytestmark = pytest.mark.slow

PARTS = 10
RECORDED_SOUNDS = {"move", "cantmove", "action", "create", "destroy"}


@cache
def cell_text(names):
    return " ".join(sorted(names))


def digest(board):
    text = "\n".join(",".join(map(cell_text, row)) for row in board.rows)
    return f"{zlib.crc32(text.encode()):08x}"


def trace_fault(game, trace):
    play, moves = game.play(trace["level"], seed=trace["seed"]), trace["moves"]
    for count, board in enumerate(trace["boards"].split()):
        turns = play.press(moves[count - 1]) if count else ()
        found = {"board": digest(play.board), "won": play.won}
        expected = {"board": board, "won": trace["won"] and count == len(moves)}
        if count and "sounds" in trace:
            sounds = [sound for turn in turns for sound in turn.sounds if sound.kind in RECORDED_SOUNDS]
            found["sounds"] = [int(sound.seed) for sound in sounds]
            expected["sounds"] = trace["sounds"].get(str(count), [])
        if found != expected:
            return f"level {play.level}, seed {play.seed}, after {moves[:count]!r}: {found}, not {expected}"
    return None


def fault(case, folder):
    try:
        game = pw.loads(case["source"]) if "source" in case else pw.load(folder / case["file"])
    except pw.CompileError as refusal:
        return f"refused: {refusal}" if case["traces"] or not case["errors"] else None
    if case["runs"] and len(game.levels) != case["levels"]:
        return f"{len(game.levels)} levels, not {case['levels']}"
    return next(filter(None, (trace_fault(game, trace) for trace in case["traces"])), None)


@pytest.mark.parametrize("part", range(PARTS))
@pytest.mark.parametrize("index", ["invented", "suite", "games"])
def test_plays_as_the_official_engine_did(shared, index, part):
    lines = (shared / "corpus" / f"{index}.jsonl").read_bytes().splitlines()[part::PARTS]
    cases = [json.loads(line) for line in lines]
    faults = [
        f"{case['file']}: {found}" for case in cases if (found := fault(case, shared / "corpus" / index))
    ]
    assert cases
    assert not faults, "\n".join(faults)
