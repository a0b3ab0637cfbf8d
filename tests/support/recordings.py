"""Boards as the recordings in ../shared name them."""

import zlib
from functools import cache


@cache
def _cell_text(names):
    return " ".join(sorted(names))


def digest(board):
    text = "\n".join(",".join(map(_cell_text, row)) for row in board.rows)
    return f"{zlib.crc32(text.encode()):08x}"
