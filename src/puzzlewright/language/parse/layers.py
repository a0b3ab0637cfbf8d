"""COLLISIONLAYERS: a list of names on each line."""

import re

from puzzlewright.language import limits
from puzzlewright.language.lexer import Line
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.syntax import Token

_WORD_OR_JUNK = re.compile(r"\w+|[^ ,]")
_WORD = re.compile(r"\w+")


def parse_layers(lines: list[Line], report: Reporter) -> tuple[tuple[Token, ...], ...]:
    layers: list[list[Token]] = []
    for line in lines:
        if not (line.follows_stray and layers):
            layers.append([])
            limits.LAYERS.check(len(layers), line.number)
        for token in line.tokens(_WORD_OR_JUNK):
            if _WORD.fullmatch(token.text):
                layers[-1].append(token)
            else:
                report.error(
                    "layer-syntax",
                    token,
                    f"A layer lists words and commas, so {quote(token)} is skipped. Remove it.",
                )
    return tuple(tuple(layer) for layer in layers)
