"""The one hash mixer of the kernels, for eight words at a time or for one."""

from puzzlewright.native.kernel import inlined, repeated, word_of
from puzzlewright.native.layout import Lanes

# Odd numbers with well-mixed bits, as signed 64-bit integers.
_SPREAD = 0x9E3779B97F4A7C15 - (1 << 64)
_STIR = 0xD6E8FEB86659FD93 - (1 << 64)


@inlined
def mixed(words: Lanes, place: int) -> Lanes:
    """What a word adds to the hash of a list. Zeros add nothing, so a hash outlasts a widening."""
    words *= _SPREAD * (2 * place + 1)
    words = (words ^ words >> 32) * _STIR
    return words ^ words >> 29


@inlined
def hash_of(total: Lanes) -> Lanes:
    """From the sum of a list's `mixed` words."""
    return (total ^ total >> 32) * _STIR


@inlined
def mixed_word(word: int, place: int) -> int:
    return word_of(mixed(repeated(word), place), 0)


@inlined
def chained(digest: int, word: int) -> int:
    """The hash of a list that is one word longer. Here zeros count."""
    return mixed_word((digest ^ word) + 1, 0)
