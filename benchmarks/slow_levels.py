"""States expanded per second of processor time, in the levels of hard.jsonl where a move costs the most.

python benchmarks/slow_levels.py [--released PYTHON] [--seconds S]

Each level is searched for any solution, on one thread. `--released` is the interpreter of another install,
which then gets the same levels. Add Man 2's last level is there to show what ordinary games pay.
"""

import argparse
import json
import statistics
import subprocess
import time
from pathlib import Path

import puzzlewright as pw

GAMES = Path(__file__).resolve().parents[2] / "shared/corpus/games"
SLOW = {
    "119_decker_go.txt": (8, 15),
    "556_vertebrae.txt": (27, 53),
    "704_tiny_treasure_hunt.txt": (4, 6),
    "168_flash_point_fire_rescue.txt": (3,),
    "144_elementals.txt": (3,),
    "524_tracklayer.txt": (3,),
    "293_medusa_s_wrath_v0_2_1.txt": (7,),
}


class CpuLimit:
    """Stands in for a stop event, so that a busy machine gives a search as much work as a quiet one."""

    def __init__(self, seconds):
        self._end = time.process_time() + seconds

    def is_set(self):
        return time.process_time() > self._end


def rate(game, level, seconds, want="any"):
    began = time.process_time()
    result = pw.solve(game, level, want=want, threads=1, time_limit=None, stop=CpuLimit(seconds))
    return result.expanded / (time.process_time() - began)


def measure(seconds):
    add_man = pw.load("add-man")
    pw.solve(add_man, 1)
    rates = {}
    for name, levels in SLOW.items():
        game = pw.load(GAMES / name)
        rates |= {f"{name[4:-4]} {level}": rate(game, level, seconds) for level in levels}
    return rates | {"add-man": rate(add_man, len(add_man.levels), seconds, "shortest")}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--released", metavar="PYTHON")
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--json", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    rates = measure(options.seconds)
    if options.json:
        print(json.dumps(rates))
        return
    if not options.released:
        print(*(f"{name:28}{found:14,.0f}" for name, found in rates.items()), sep="\n")
        return
    command = [options.released, "-I", __file__, "--json", "--seconds", str(options.seconds)]
    released = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    # A search that finished no state at all counts as having finished one.
    ratios = {name: found / max(released[name], 1 / options.seconds) for name, found in rates.items()}
    print(f"{'states a second':28}{'released':>14}{'this':>14}{'ratio':>8}")
    for name, found in rates.items():
        print(f"{name:28}{released[name]:14,.0f}{found:14,.0f}{ratios[name]:8.1f}")
    del ratios["add-man"]
    print(f"median of the slow levels: {statistics.median(ratios.values()):.1f} times")


if __name__ == "__main__":
    main()
