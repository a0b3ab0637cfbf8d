"""Every feature answers, within the text, whatever has been typed."""

from contextlib import suppress
from random import Random

import pytest
from lsprotocol import types
from pygls.workspace import PositionCodec
from support.edited_games import CAVE, TAGGED

from puzzlewright.errors import InputError
from puzzlewright.lsp import colors, diagnostics, outline
from puzzlewright.lsp.completion import complete
from puzzlewright.lsp.document import Document
from puzzlewright.lsp.hover import hover
from puzzlewright.lsp.renaming import rename, renamed_part

SCRAPS = [*"[]|()=+.#;:\n\n 😀İ\t\u2028\r\ud800", "->", "...", "//", " no ", "\nRULES\n", "message ", "copy:"]


def exercise(text, random):
    document = Document("untitled:game", text, 1, PositionCodec())
    document.compile()
    ranges = [diagnostics.shown(document, found).range for found in document.diagnostics]
    if reading := document.reading:
        diagnostics.quick_fixes(document, reading, range(len(document.lines) + 1))
        ranges += [each.range for each in colors.swatches(document, reading)]
        for section in outline.outline(document, reading):
            ranges += [section.range, *(child.range for child in section.children)]
        outline.folds(document, reading)
        assert min(colors.semantic_tokens(document, reading).data, default=0) >= 0
        for _ in range(8):
            at = types.Position(random.randrange(len(document.lines) + 1), random.randrange(20))
            complete(document, reading, at)
            hover(document, reading, at, images=random.random() < 0.5)
        if word := renamed_part(document, at):
            with suppress(InputError):
                ranges += [edit.range for edit in rename(document, word, "fresh")]
    for each in ranges:
        assert each.start <= each.end <= document.line_range(1, len(document.lines)).end


@pytest.mark.parametrize("text", [CAVE, TAGGED], ids=["official", "next"])
def test_random_edits(text, rounds=150):
    random, original = Random(1), text
    for count in range(rounds):
        text = text if count % 8 else original
        start, other = random.randrange(len(text)), random.randrange(len(text))
        new = random.choice(["", random.choice(SCRAPS), text[other : other + random.choice([1, 5, 40])]])
        text = text[:start] + new + text[start + random.choice([0, 1, 3, 20]) :]
        exercise(text, random)
