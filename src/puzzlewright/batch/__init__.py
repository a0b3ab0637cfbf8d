"""Solves many levels at once: on threads, in worker processes or on a cluster.

A `BatchRun` turns games into tasks, hands them to a pool and puts the rows back in order. `results`,
`data_sets` and `cluster` are slow to import, so they are imported by those who need them.
"""

from puzzlewright.batch.local import LocalPool
from puzzlewright.batch.rows import LevelRow
from puzzlewright.batch.run import BatchRun, Pool
from puzzlewright.batch.sources import Source, gather
from puzzlewright.batch.tasks import stored_settings

__all__ = ["BatchRun", "LevelRow", "LocalPool", "Pool", "Source", "gather", "stored_settings"]
