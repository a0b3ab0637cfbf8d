"""How cores and memory are shared, seen from tasks that only report what they were given."""

import queue
import threading

import pytest
from support.solving import wait_for

from puzzlewright.batch import LocalPool, Source, local
from puzzlewright.batch.tasks import Task
from puzzlewright.search import Limits, Query, Result, Verdict


class Bench:
    def __init__(self, monkeypatch, levels, threads, memory):
        self.limits_of, self.answers = {}, {level: queue.SimpleQueue() for level in range(1, levels + 1)}
        self.lock = threading.Lock()
        monkeypatch.setattr(local, "perform", self.perform)
        self.pool = LocalPool(Limits(60, memory, threads), isolated=False)
        for level in self.answers:
            self.pool.submit(Task(Source("game"), level, Query()))

    def perform(self, task, limits, listener):
        with self.lock:
            self.limits_of[task.level] = limits
        return task.row(Result(**{"verdict": Verdict.UNKNOWN} | self.answers[task.level].get()))

    def running(self):
        """For each level, its threads and megabytes."""
        self.pool.collect(0)
        wait_for(lambda: len(self.limits_of) == len(self.pool.activity()))
        return {level: (limits.threads(), limits.memory_limit) for level, limits in self.limits_of.items()}

    def finish(self, level, **fields):
        del self.limits_of[level]
        self.answers[level].put(fields)
        return self.pool.collect(60)


@pytest.fixture
def bench(monkeypatch):
    return lambda **sizes: Bench(monkeypatch, **sizes)


def test_a_lone_level_gets_everything(bench):
    assert bench(levels=1, threads=8, memory=4000).running() == {1: (8, 4000)}


def test_levels_run_side_by_side_and_the_last_inherits_the_cores(bench):
    bench = bench(levels=3, threads=2, memory=1000)
    assert bench.running() == {1: (1, 500), 2: (1, 500)}
    bench.finish(2)
    assert bench.running() == {1: (1, 500), 3: (1, 500)}
    bench.finish(3)
    assert bench.running() == {1: (2, 500)}


def test_little_memory_means_fewer_levels_at_once(bench):
    assert bench(levels=9, threads=8, memory=300).running() == {1: (4, 150), 2: (4, 150)}


def test_a_level_that_fills_its_share_gets_the_whole_limit_once_that_is_free(bench):
    bench = bench(levels=3, threads=2, memory=1000)
    bench.running()
    assert bench.finish(1, verdict=Verdict.SOLVED, moves="RR", reason="memory limit", seconds=2) is None
    assert bench.running() == {2: (2, 500)}
    bench.finish(2)
    assert bench.running() == {1: (2, 1000)}
    assert bench.limits_of[1].time_limit == 58
    _, row = bench.finish(1, reason="memory limit", seconds=5)
    assert (row.result.moves, row.result.reason, row.result.seconds) == ("RR", "memory limit", 7)
