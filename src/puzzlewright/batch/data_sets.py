"""Fills a result file with generated levels, each of them once.

Levels come in *samples*: runs of a maker, each with a seed of its own. A row names its sample, so a resumed
run goes on with seeds that the file has not seen.
"""

import itertools
import math
import time
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple, TypeAlias

import pydantic

from puzzlewright.batch.results import Fields, open_results
from puzzlewright.batch.sources import Source
from puzzlewright.batch.tasks import Listener
from puzzlewright.engine import Game
from puzzlewright.errors import InputError
from puzzlewright.search import Limits, Progress, Reason

SAMPLE_SECONDS = 20.0
"""On a cluster. It is the most work that a worker loses when it is stopped."""
_PULSE = 0.1
_GRACE = 5.0
"""Seconds after the time limit in which a cluster's last samples may arrive."""

Maker: TypeAlias = Callable[[Game, Limits, str], Iterator[Fields]]
"""Yields levels for a seed, each with its `rows`, until the limits end it. It must pickle."""


class _Stored(pydantic.BaseModel):
    level: int
    sample: int
    rows: list[str]


class _Sample(NamedTuple):
    source: Source
    make: Maker
    seed: str
    number: int
    most: int | None
    """Levels."""
    seconds: float | None

    def levels(self, limits: Limits) -> Generator[Fields, None, None]:
        limits = replace(limits, time_limit=self.seconds)
        for level in self.make(self.source.game, limits, f"{self.seed}/{self.number}"):
            yield level | {"sample": self.number}

    def perform(self, limits: Limits, listener: Listener) -> list[Fields] | str:
        """The levels, or what went wrong."""
        is_done = Event()

        def pulse() -> None:
            while not is_done.wait(_PULSE):
                listener(Progress(0, 0, 0.0, 0, None))

        (thread := Thread(target=pulse, daemon=True)).start()
        try:
            return list(itertools.islice(self.levels(limits), self.most))
        except Exception as error:
            return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        finally:
            is_done.set()
            thread.join()

    def failed(self, reason: Reason, error: str) -> str:
        return error


def write_data_set(
    path: Path,
    game: Game,
    make: Maker,
    *,
    count: int | None,
    key: Callable[[Sequence[str]], Hashable],
    seed: str,
    settings: Fields,
    limits: Limits,
    cluster: str | None = None,
    progress: Callable[[int, Fields | None], None] = lambda total, row: None,
) -> int:
    """Adds levels until the file has `count` of this game, or the limits end the run. Returns its total.

    Levels with the same `key` of their rows are repeats. `settings` are what the levels were asked to be: a
    file that was begun with others is refused. `progress` gets the total at the start, and with each new row.
    """
    source, asked = Source.of(game), {"command": "generate", "seed": seed} | settings
    with open_results(path, [source], asked, _Stored.model_validate) as results:
        seen, total, last_level, last_sample = set(), 0, 0, 0
        for row in results.rows(source):
            seen.add(key(row["rows"]))
            total += 1
            last_level, last_sample = max(last_level, row["level"]), max(last_sample, row["sample"])
        progress(total, None)
        if count is not None and total >= count:
            return total

        def sample(number: int, seconds: float | None) -> _Sample:
            return _Sample(source, make, seed, last_sample + number, count and count - total, seconds)

        if cluster is None:
            levels = sample(1, limits.time_limit).levels(limits)
        else:
            levels = _from_cluster(cluster, limits, sample)
        with closing(levels):
            for level in levels:
                if (identity := key(level["rows"])) not in seen:
                    seen.add(identity)
                    total, last_level = total + 1, last_level + 1
                    results.add(source, row := {"game": source.name, "level": last_level} | level)
                    progress(total, row)
                    if total == count:
                        break
    return total


def _from_cluster(
    address: str, limits: Limits, sample: Callable[[int, float], _Sample]
) -> Generator[Fields, None, None]:
    from puzzlewright.batch.cluster import ClusterPool

    pool: ClusterPool[_Sample, list[Fields] | str] = ClusterPool(address, limits)
    end, numbers, failures = time.monotonic() + (limits.time_limit or math.inf), itertools.count(1), 0
    with closing(pool):
        while not (limits.stop and limits.stop.is_set()):
            left = end - time.monotonic()
            while left > 0 and len(pool) < pool.width:
                pool.submit(sample(next(numbers), min(left, SAMPLE_SECONDS)))
            if not len(pool) or left < -_GRACE:
                return
            if done := pool.collect(_PULSE):
                outcome = done[1]
                failures = failures + 1 if isinstance(outcome, str) else 0
                if not isinstance(outcome, str):
                    yield from outcome
                elif failures > pool.width:
                    raise InputError(f"the cluster makes no levels: {outcome}")
