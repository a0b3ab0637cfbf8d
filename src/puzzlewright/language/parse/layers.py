"""COLLISIONLAYERS: a list of names on each line. In Next also prefixes, and lines that start a group."""

import re

from puzzlewright.language import limits
from puzzlewright.language.grammar import Grammar
from puzzlewright.language.lexer import Line
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.syntax import LayerSyntax, Token

_GROUP = re.compile(r" *--(.*)")


def parse_layers(lines: list[Line], grammar: Grammar, report: Reporter) -> tuple[LayerSyntax, ...]:
    layers: list[LayerSyntax] = []
    group = None
    total = limits.RunningTotal(limits.MEMBERS)
    for line in lines:
        if grammar.slash_comments:
            line = line._replace(code=line.code.partition(";")[0])
        if grammar.is_next and (found := _GROUP.match(line.code)):
            group = line.token(found.start(1))
            continue
        arrow = line.code.find("->") if grammar.is_next else -1
        prefixes = _names(line._replace(code=line.code[: max(0, arrow)]), 0, grammar, report)
        names = _names(line, arrow + len("->") if arrow >= 0 else 0, grammar, report)
        if line.follows_stray and layers:
            names = layers.pop().names + names
        total.spend(len(names), line.number)
        layers.append(LayerSyntax(names, prefixes, group))
        limits.LAYERS.check(len(layers), line.number)
        group = None
    return tuple(layers)


def _names(line: Line, start: int, grammar: Grammar, report: Reporter) -> tuple[Token, ...]:
    names = []
    for token in line.tokens(re.compile(rf"(?!,)(?:{grammar.name.pattern}|[^ ])"), start):
        if grammar.name.fullmatch(token.text):
            names.append(token)
        else:
            message = f"A layer lists words and commas, so {quote(token)} is skipped. Remove it."
            report.error("layer-syntax", token, message)
    return tuple(names)
