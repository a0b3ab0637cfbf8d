"""Time and peak memory of the full report on Add Man: `python benchmarks/report.py [analyze options]`."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PUZZLEWRIGHT = [sys.executable, "-m", "puzzlewright"]
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


def main() -> None:
    # The once-per-install compile is no part of the figure.
    subprocess.run([*PUZZLEWRIGHT, "analyze", "add-man", "--level", "1"], check=True, capture_output=True)
    warm_up = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.html")
        started = time.perf_counter()
        command = [*PUZZLEWRIGHT, "analyze", "add-man", "--json", "--output", str(report), *sys.argv[1:]]
        levels = [json.loads(line) for line in subprocess.check_output(command).splitlines()]
        seconds = time.perf_counter() - started
        size = report.stat().st_size
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = usage.ru_utime + usage.ru_stime - warm_up.ru_utime - warm_up.ru_stime
    effects = [removal["effect"] for level in levels for removal in level["removals"]]
    settled = sum(effect not in ("solvable", "unknown") for effect in effects)
    print(f"time         {seconds:.1f} s ({cpu:.1f} s of CPU)")
    print(f"peak memory  {usage.ru_maxrss * MAXRSS_UNIT / 1e6:,.0f} MB")
    print(f"explored     {sum(level['complete'] for level in levels)} of {len(levels)} levels in full")
    print(f"states       {sum(level['states'] for level in levels):,}")
    print(f"removals     {settled} of {len(effects)} settled")
    print(f"report       {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
