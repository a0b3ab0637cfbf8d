"""Breadth-first search with a dictionary, one play at a time, on the engine without its shortcuts."""

from collections import Counter
from typing import NamedTuple

import puzzlewright as pw
from puzzlewright.language import compile_game


class Truth(NamedTuple):
    shortest: int | None
    count: int


def identity(play):
    position = play.position
    return position.bitboards.tobytes(), position.generator


def plain_search(source, most_states):
    return search_plainly(pw.Game(compile_game(source), shortcuts=False).play(), most_states)


def search_plainly(start, most_states):
    """None if the level has more states than that before its first win."""
    if start.won or start.again:
        return Truth(0, 1) if start.won else Truth(None, 0)
    plays, ways, depth = {identity(start): start}, {identity(start): 1}, 0
    while ways and len(plays) <= most_states:
        depth, wins, deeper = depth + 1, 0, Counter()
        for state, count in ways.items():
            for key in start.game.keys:
                play = plays[state].copy()
                play.press(key)
                if play.won:
                    wins += count
                elif not play.again and (identity(play) not in plays or identity(play) in deeper):
                    plays[identity(play)] = play
                    deeper[identity(play)] += count
        if wins:
            return Truth(depth, wins)
        ways = deeper
    return None if ways else Truth(None, 0)
