"""The synthesiser under Node, and the speaker in a browser."""

import json
import math
import subprocess

import numpy as np
import pytest
from support.node import NODE
from support.web import game_text

from puzzlewright.web.bundle import script

SYNTHESISE = """
import { synthesise } from "./game/synth.js";
// So that noise is the same in every run.
let state = 1;
Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
for (const seed of SEEDS) console.log(Buffer.from(synthesise(seed).buffer).toString("hex"));
"""


def synthesise(*seeds):
    program = f"const SEEDS = {json.dumps(seeds)};\n{script(SYNTHESISE)}"
    lines = subprocess.check_output([NODE, "-"], input=program, text=True).splitlines()
    return [np.frombuffer(bytes.fromhex(line), "<f4").astype(float) for line in lines]


def test_a_seed_is_read_as_the_official_engine_reads_it():
    coin, *alike = synthesise("98626500", "98626570", "0098626500", str(98626500 + 100 * 2**32), 98626500)
    assert (len(coin), round(coin[0], 5)) == (3432, 0.28379)
    assert all(np.array_equal(coin, other) for other in alike)


@pytest.mark.parametrize(("volume", "meant"), [("20", 20), (".5", 0.5), ("1.2.3", 1.2), ("0", 10), (".", 10)])
def test_a_volume_scales_the_sound(volume, meant):
    usual, scaled = synthesise("98626500", f"98626500:{volume}")
    assert np.allclose(scaled, usual * math.expm1(0.025 * meant) / math.expm1(0.25))


def test_what_is_no_number_is_silent():
    assert [len(samples) for samples in synthesise("afx:xlate", "9" * 400)] == [0, 0]


def matches(samples, record):
    count = len(samples)
    if count != record["samples"]:
        return False
    windows = np.split(samples, [index * count // 16 for index in range(1, 16)])
    rms = np.array([math.sqrt(window @ window / max(len(window), 1)) for window in windows])
    if record["noise"]:
        return 0.5 <= np.linalg.norm(rms) / np.linalg.norm(record["rms"]) <= 2
    probe = samples[[index * count // 32 for index in range(32)]]
    return np.allclose(rms, record["rms"], 0.002, 0.00001) and np.allclose(probe, record["probe"], 0, 0.0001)


def test_sounds_match_the_recordings(shared):
    records = [json.loads(line) for line in (shared / "corpus" / "sounds.jsonl").read_text().splitlines()]
    sounds = synthesise(*(record["seed"] for record in records))
    assert [
        record["seed"]
        for samples, record in zip(sounds, records, strict=True)
        if not matches(samples, record)
    ] == []


def test_audio_starts_with_the_first_touch_and_again_when_the_tab_comes_back(serve, visit):
    page = visit(serve(game_text("P*.O")))
    page.wait_for_selector("#mute[aria-pressed] svg")
    page.evaluate("""() => {
      window.resumed = 0;
      Object.defineProperty(AudioContext.prototype, "state", { get: () => "interrupted" });
      AudioContext.prototype.resume = async () => window.resumed++;
    }""")
    fire = "([target, name]) => (window[target].dispatchEvent(new Event(name)), window.resumed)"
    events = [["document", "visibilitychange"], ["window", "touchend"], ["document", "visibilitychange"]]
    assert [page.evaluate(fire, event) for event in events] == [0, 1, 2]
