"""Turns a seed into the generator that the official engine would make of it."""

from functools import lru_cache


@lru_cache(maxsize=1024)
def seeded_generator(seed: str) -> bytes:
    """RC4 after its key schedule: the permutation, then two indexes of zero."""
    units = seed.encode("utf-16-be", "surrogatepass")
    key = [byte for at, byte in enumerate(units) if byte or at % 2] or [0]
    permutation, j = bytearray(range(256)), 0
    for i in range(256):
        j = (j + permutation[i] + key[i % len(key)]) % 256
        permutation[i], permutation[j] = permutation[j], permutation[i]
    return bytes(permutation) + bytes(2)
