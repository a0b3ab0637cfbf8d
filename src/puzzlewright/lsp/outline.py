"""The parts of a game, for an editor's outline and for folding."""

from bisect import bisect
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from lsprotocol import types
from lsprotocol.types import SymbolKind as Icon

from puzzlewright.language.compiler import Reading
from puzzlewright.language.labels import read_labels
from puzzlewright.language.syntax import LevelSyntax, NameKind
from puzzlewright.lsp.colors import comments
from puzzlewright.lsp.document import Document

_ICONS = {NameKind.SYNONYM: Icon.Variable, NameKind.PROPERTY: Icon.Enum, NameKind.AGGREGATE: Icon.Struct}


class _Part(NamedTuple):
    first: int
    last: int
    name: str
    icon: Icon


def outline(document: Document, reading: Reading) -> list[types.DocumentSymbol]:
    def symbol(part: _Part, children: list[types.DocumentSymbol] | None = None) -> types.DocumentSymbol:
        whole, head = document.line_range(part.first, part.last), document.line_range(part.first, part.first)
        return types.DocumentSymbol(part.name.strip() or "?", part.icon, whole, head, children=children)

    parts = sorted(_parts(document, reading))
    return [
        symbol(
            section,
            [
                symbol(part._replace(last=min(part.last, section.last)))
                for part in parts
                if section.first < part.first <= section.last
            ],
        )
        for section in _sections(document)
    ]


def folds(document: Document, reading: Reading) -> list[types.FoldingRange]:
    parts = [*_sections(document), *_parts(document, reading)]
    found = [types.FoldingRange(part.first - 1, part.last - 1) for part in parts]
    code = document.words.lines.keys() | document.words.headers.keys()
    lines = sorted({token.line for token in comments(document, reading)} - code)
    found += [
        types.FoldingRange(first - 1, last - 1, kind=types.FoldingRangeKind.Comment)
        for first, last in _runs(lines)
    ]
    return [fold for fold in found if fold.start_line < fold.end_line]


def _sections(document: Document) -> Iterator[_Part]:
    headers = document.words.headers
    for (first, name), end in zip(
        headers.items(), [*list(headers)[1:], len(document.lines) + 1], strict=False
    ):
        last = next(line for line in reversed(range(first, end)) if document.lines[line - 1].strip(" \t="))
        yield _Part(first, last, name.upper(), Icon.Namespace)


def _parts(document: Document, reading: Reading) -> Iterator[_Part]:
    game = reading.written
    for item in game.objects:
        tokens = [
            item.name,
            *item.colors,
            *(row[0] for row in item.rows),
            *(each.keyword for each in item.modifiers),
        ]
        yield _Part(item.name.line, max(token.line for token in tokens), document.text(item.name), Icon.Class)
    name_lines = {item.name.line for item in game.objects}
    for name, kind, _ in game.legend:
        if name.line not in name_lines:
            yield _Part(name.line, name.line, document.text(name), _ICONS[kind])
    yield from _rule_parts(document, reading)
    levels = (screen for screen in game.screens if isinstance(screen, LevelSyntax))
    for number, level in enumerate(levels, 1):
        yield _Part(level.rows[0].line, level.rows[-1].line, f"Level {number}", Icon.Array)


def _rule_parts(document: Document, reading: Reading) -> Iterator[_Part]:
    game = reading.written
    lines = [rule.at.line for rule in game.rules]
    places = {line: place for place, line in enumerate(lines)}
    for label, labelled in read_labels(reading.source, game.rules).items():
        for first, last in _runs(sorted(places[line] for line in labelled)):
            yield _Part(lines[first], lines[last], label, Icon.Key)
    for opening, closing in zip(game.loop_markers, game.loop_markers[1:], strict=False):
        if (opening.text, closing.text) == ("startloop", "endloop"):
            yield _Part(opening.line, closing.line, "loop", Icon.Operator)
    ends = [name.line for name in game.subroutines[1:]] + [len(document.lines) + 1]
    for name, end in zip(game.subroutines, ends, strict=False):
        before = bisect(lines, end)
        yield _Part(
            name.line, max([name.line, *lines[before - 1 : before]]), document.text(name), Icon.Function
        )


def _runs(numbers: list[int]) -> Iterator[tuple[int, int]]:
    """The first and last of each stretch without a gap."""
    for _, pairs in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        yield run[0], run[-1]
