"""Times a new user's first minute, for the last commit and for a released one. Needs git and a package index.

python benchmarks/first_run.py [--released-commit 9140fe3] [--starts 11]

Each is cloned and installed by the README's first command, which builds a wheel. Times are wall time.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]


class Clone:
    def __init__(self, commit, folder):
        self.folder = folder
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", REPOSITORY, folder], check=True)
        subprocess.run(["git", "-C", folder, "checkout", "--quiet", "--detach", commit], check=True)
        self.scripts = folder / ".venv" / ("Scripts" if sys.platform == "win32" else "bin")

    def seconds(self, cache, *commands):
        # Without pip's cache, neither gains from what the other has downloaded.
        variables = {"PUZZLEWRIGHT_CACHE_DIR": str(self.folder / cache), "PIP_NO_CACHE_DIR": "1"}
        began = time.perf_counter()
        for command in commands:
            subprocess.run(
                command, cwd=self.folder, env=os.environ | variables, check=True, capture_output=True
            )
        return time.perf_counter() - began

    def readme_command(self):
        return self.seconds(
            "readme-cache",
            [sys.executable, "-m", "venv", ".venv"],
            [self.scripts / "pip", "install", "."],
            [self.scripts / "puzzlewright", "solve", "add-man"],
        )

    def first_level(self):
        return self.seconds("cache", [self.scripts / "puzzlewright", "solve", "add-man", "--level", "1"])


def report(label, released, now):
    print(f"{label:44}{released:8.2f} s{now:8.2f} s{released / now:8.1f}x", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--released-commit", default="9140fe3")
    parser.add_argument("--starts", type=int, default=11, help="how many warm starts to take the median of")
    options = parser.parse_args()
    head = subprocess.check_output(["git", "-C", REPOSITORY, "rev-parse", "HEAD"], text=True).strip()
    with tempfile.TemporaryDirectory() as folder:
        clones = [Clone(options.released_commit, Path(folder, "released")), Clone(head, Path(folder, "now"))]
        print(f"{'':44}{options.released_commit:>10}{head[:7]:>10}{'sooner':>9}")
        report("the README's first command, in a new clone", *map(Clone.readme_command, clones))
        report("first solution, with an empty cache", *map(Clone.first_level, clones))
        starts = [[clone.first_level() for clone in clones] for _ in range(options.starts)]
        report("warm start", *map(statistics.median, zip(*starts, strict=True)))


if __name__ == "__main__":
    main()
