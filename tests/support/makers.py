"""Makers of levels for a data set, in a module that a worker process can import."""

import itertools
import time


def corridors(game, limits, seed):
    """Each sample repeats the last two corridors of the one before, and adds three."""
    number = int(seed.rpartition("/")[2])
    for length in range(3 * number - 3, 3 * number + 2):
        yield {"rows": ["p*" + "." * length + "o"], "moves": "R" * (length + 1)}


def waiting(game, limits, seed):
    yield from itertools.islice(corridors(game, limits, seed), 1)
    while not limits.stop.is_set():
        time.sleep(0.01)


def broken(game, limits, seed):
    raise ZeroDivisionError("no levels today")
