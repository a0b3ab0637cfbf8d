"""What a record's needs and essential mechanics mean in the game as it is now.

A line's number changes with any edit above it, and a mechanic's name with its comment. So a record keeps an
*anchor* for each: checksums of the text of its first rule and its last.
"""

import re
import zlib
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from puzzlewright.authoring.parts import rules
from puzzlewright.authoring.solutions import Record
from puzzlewright.design.mechanics import Mechanics, discover_mechanics, find_mechanics
from puzzlewright.design.needs import known_needs
from puzzlewright.engine import Game
from puzzlewright.errors import InputError
from puzzlewright.language.definition import Definition


class Intent(NamedTuple):
    """Under the numbers and names that they have now."""

    needs: tuple[str, ...]
    essential: Mechanics
    stale_needs: tuple[str, ...]
    """Those that name no rule any more, as the record has them."""
    stale_essential: tuple[str, ...]


def intent_of(game: Game, record: Record | None) -> Intent:
    record = record or Record(None, None)
    needs = {need: _follow_need(game, record, need) for need in record.needs}
    essential = {name: _follow_mechanic(game, record, name) for name in record.essential}
    return Intent(
        tuple(dict.fromkeys(filter(None, needs.values()))),
        dict(filter(None, essential.values())),
        tuple(need for need, now in needs.items() if not now),
        tuple(name for name, now in essential.items() if not now),
    )


def anchored(game: Game, record: Record) -> Record:
    """With today's numbers, names and anchors. What is stale stays as it was."""
    checksums, old = _checksums(game.definition), dict(record.anchors)
    needs, essential, anchors = [], [], {}
    for need in record.needs:
        now = _follow_need(game, record, need)
        needs.append(now or need)
        if need.isdecimal():
            anchors[now or need] = checksums[int(now)] if now else old.get(need)
    if len(set(needs)) < len(needs):
        return record  # A rule has moved to the line of a stale need, which must not be lost.
    for name in record.essential:
        new, lines = _follow_mechanic(game, record, name) or (name, frozenset())
        sums = [checksums[line] for line in sorted(lines) if line in checksums]
        essential.append(new)
        anchors[new] = "-".join(dict.fromkeys(sums[:1] + sums[-1:])) or old.get(name)
    kept = tuple((name, anchor) for name, anchor in anchors.items() if anchor)
    return replace(record, needs=tuple(needs), essential=tuple(dict.fromkeys(essential)), anchors=kept)


def _follow_need(game: Game, record: Record, need: str) -> str | None:
    if need.isdecimal() and (anchor := dict(record.anchors).get(need)):
        lines = _lines_with(game, anchor)
        return str(min(lines, key=lambda line: abs(line - int(need)))) if lines else None
    try:
        return known_needs(game, [need])[0]
    except InputError:
        return None


def _follow_mechanic(game: Game, record: Record, name: str) -> tuple[str, frozenset[int]] | None:
    if name in (mechanics := find_mechanics(game)):
        return name, mechanics[name]
    # A game's first label hides the mechanics that were found in it, but their rules are still there.
    if name in (found := discover_mechanics(game.definition)):
        labelled = (label for label, lines in mechanics.items() if lines == found[name])
        return next(labelled, name), found[name]
    anchors = dict(record.anchors).get(name, "").split("-")
    candidates = [*mechanics.items(), *found.items()]
    for lines in [_lines_with(game, anchor) for anchor in anchors]:
        if holder := next((mechanic for mechanic in candidates if lines & mechanic[1]), None):
            return holder
    return None


def _lines_with(game: Game, anchor: str) -> set[int]:
    return {line for line, checksum in _checksums(game.definition).items() if checksum == anchor}


@lru_cache(maxsize=4)
def _checksums(definition: Definition) -> dict[int, str]:
    """Of each rule, whatever its case, its spaces and the comment after it."""
    texts = {rule.line: re.sub(r"\s|(\(|//).*", "", rule.text.lower()) for rule in rules(definition)}
    return {line: f"{zlib.crc32(text.encode()) >> 8:06x}" for line, text in texts.items()}
