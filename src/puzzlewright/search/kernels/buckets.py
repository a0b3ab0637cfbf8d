"""Bucket queues of nodes: one list for each ranking and priority.

A list is a chain of *chunks*, each one cache line of `entries`: a link, and then nodes. A queue adds at its
tail and takes at its head, and links forwards; a stack does both at its tail, and links backwards. Chunks
that have been emptied are used again.
"""

from puzzlewright.native.kernel import inlined
from puzzlewright.search.frontier_memory import BANDS, CHUNK, PRIORITIES, Buckets


@inlined
def _new_chunk(buckets: Buckets) -> int:
    chunk = buckets.free
    if chunk:
        buckets.free = buckets.entries[chunk]
    else:
        chunk = buckets.used
        buckets.used += CHUNK
    return chunk


@inlined
def _free_chunk(buckets: Buckets, chunk: int) -> None:
    buckets.entries[chunk] = buckets.free
    buckets.free = chunk


@inlined
def push(buckets: Buckets, ranking: int, band: int, priority: int, node: int, is_stack: int) -> None:
    bucket = ranking * PRIORITIES + priority
    tail = buckets.tails[bucket]
    if not tail % CHUNK:
        chunk = _new_chunk(buckets)
        if is_stack:
            buckets.entries[chunk] = tail
        elif tail:
            buckets.entries[tail - CHUNK] = chunk + 1
        else:
            buckets.heads[bucket] = chunk + 1
        tail = chunk + 1
    buckets.entries[tail], buckets.tails[bucket] = node, tail + 1
    buckets.lowest[ranking * BANDS + band] = min(buckets.lowest[ranking * BANDS + band], priority)
    buckets.highest[ranking * BANDS + band] = max(buckets.highest[ranking * BANDS + band], priority)


@inlined
def pop(buckets: Buckets, ranking: int, priority: int, is_stack: int) -> int:
    """The next node of a list, or -1."""
    bucket = ranking * PRIORITIES + priority
    tail = buckets.tails[bucket]
    if not tail:
        return -1
    place = tail - 1 if is_stack else buckets.heads[bucket]
    node: int = buckets.entries[place]
    chunk = place & -CHUNK
    if is_stack:
        is_spent = place == chunk + 1
        buckets.tails[bucket] = buckets.entries[chunk] if is_spent else place
    else:
        is_spent = place + 1 in (tail, chunk + CHUNK)
        buckets.heads[bucket] = buckets.entries[chunk] if is_spent else place + 1
        buckets.tails[bucket] = 0 if place + 1 == tail else tail
    if is_spent:
        _free_chunk(buckets, chunk)
    return node
