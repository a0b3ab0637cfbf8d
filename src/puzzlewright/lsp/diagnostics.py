"""The compiler's findings as an editor shows them, and the fixes that it offers."""

from collections.abc import Iterator
from itertools import islice

from lsprotocol import types

from puzzlewright.language import Diagnostic, Severity
from puzzlewright.language.compiler import Reading
from puzzlewright.language.syntax import Token
from puzzlewright.lsp.document import Document

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
}
_MOST_CHOICES = 8

_Fixes = Iterator[tuple[str, list[types.TextEdit]]]


def shown(document: Document, found: Diagnostic) -> types.Diagnostic:
    """A finding about the whole game stands on the first line."""
    at = _token(document, found)
    where = document.range(at) if found.column else document.line_range(at.line, at.line)
    return types.Diagnostic(
        where, found.message, _SEVERITIES[found.severity], found.code, source="puzzlewright"
    )


def quick_fixes(document: Document, reading: Reading, lines: range) -> list[types.CodeAction]:
    actions: dict[str, types.CodeAction] = {}
    for found in document.diagnostics:
        for title, edits in _fixes(document, reading, found) if found.line in lines else ():
            actions[title] = types.CodeAction(
                title,
                types.CodeActionKind.QuickFix,
                [shown(document, found)],
                is_preferred=found.replacement is not None,
                edit=types.WorkspaceEdit({document.uri: edits}),
            )
    return list(actions.values())


def _token(document: Document, found: Diagnostic) -> Token:
    return Token(" " * found.length, min(found.line or 1, len(document.lines)), found.column or 1)


def _fixes(document: Document, reading: Reading, found: Diagnostic) -> _Fixes:
    at = _token(document, found)
    text = document.text(at)
    if found.replacement:
        meant = " ".join(map(document.spelling, found.replacement.split(" ")))
        # A word is reported once a line, and a rule mostly has it on both sides.
        words = [word.token for word in document.words.on_line(at.line) if document.text(word.token) == text]
        edits = [types.TextEdit(document.range(token), meant) for token in words or [at]]
        yield f"Change {text} to {meant}", edits
    elif found.code == "in-no-layer":
        yield from _give_layer(document, reading, text)
    elif found.code.startswith("undefined-glyph") and text.lower() not in reading.names.symbols:
        yield from _define_glyph(document, reading, text)


def _give_layer(document: Document, reading: Reading, name: str) -> _Fixes:
    lines = [line for line in reading.sections["collisionlayers"] if not line.ends_in_comment]
    if not lines:
        return
    last = max(lines, key=lambda line: (not line.is_blank, line.number))
    yield f"Put {name} on a new layer, above the others", [_new_line(document, last.number, name)]
    layers = [layer.names for layer in reading.written.layers if layer.names and not layer.prefixes]
    for names in islice(reversed(layers[1:]), _MOST_CHOICES):
        end = document.range(names[-1]).end
        title = f"Put {name} on the layer of {document.text(names[0])}"
        yield title, [types.TextEdit(types.Range(end, end), f", {name}")]


def _define_glyph(document: Document, reading: Reading, glyph: str) -> _Fixes:
    if reading.written.legend_end is None or glyph == "=" or len(glyph.encode("utf-16-le", "replace")) > 2:
        return
    drawn = 0
    for objects in reading.names.glyphs.values():
        drawn |= objects
    # Those that no glyph draws yet come first, and among them those with the glyph for an initial.
    ranked = sorted(
        (bool(drawn >> number & 1), not item.name.lower().startswith(glyph.lower()), -item.line, item.name)
        for number, item in enumerate(reading.objects)
    )
    for *_, name in ranked[:_MOST_CHOICES]:
        entry = f"{glyph} = {document.spelling(name)}"
        yield f"Add {entry} to the legend", [_new_line(document, reading.written.legend_end, entry)]


def _new_line(document: Document, after: int, text: str) -> types.TextEdit:
    end = document.line_range(after, after).end
    return types.TextEdit(types.Range(end, end), document.newline + text)
