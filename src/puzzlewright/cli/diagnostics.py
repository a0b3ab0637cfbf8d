"""Shows diagnostics as compilers do: `file:line:column`, the message, and the line with a mark."""

import sys
import unicodedata
from collections.abc import Iterable

import click

from puzzlewright.cli.terminal import plain
from puzzlewright.language import Diagnostic, Severity

_COLORS = {Severity.ERROR: "red", Severity.WARNING: "yellow"}
_EXCERPT_WIDTH = 100
_CONTEXT = 40
"""How much of a long line is shown ahead of the mark."""


def show_diagnostics(name: str, source: str, diagnostics: Iterable[Diagnostic], *, err: bool = True) -> None:
    """Prints to standard error, or else to standard output. Without a `source` there are no excerpts."""
    lines = source.split("\n") if source else []
    for found in diagnostics:
        color = _COLORS[found.severity]
        place = ":".join(str(part) for part in (plain(name), found.line, found.column) if part is not None)
        severity = click.style(f"{found.severity}:", fg=color, bold=True)
        click.echo(f"{click.style(place + ':', bold=True)} {severity} {plain(found.message)}", err=err)
        if found.line is not None and found.line <= len(lines):
            excerpt, indent, width = _excerpt(lines[found.line - 1], found, err)
            number = f"{found.line:5}"
            click.echo(click.style(f"{number} | ", dim=True) + excerpt, err=err)
            mark = " " * indent + click.style("^" * width, fg=color)
            click.echo(click.style(" " * len(number) + " | ", dim=True) + mark, err=err)


def _encodable(text: str, err: bool) -> str:
    """Escapes what the stream cannot carry, as printing would, so that its width is known."""
    encoding = getattr(sys.stderr if err else sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _excerpt(line: str, found: Diagnostic, err: bool) -> tuple[str, int, int]:
    """The part of the line to show, and the screen columns before and under the mark."""
    start = (found.column or 1) - 1
    first = max(0, start - _CONTEXT) if len(line) > _EXCERPT_WIDTH else 0
    last = first + _EXCERPT_WIDTH
    end = min(start + found.length, last)
    before, marked, after = (
        _encodable(plain(part), err) for part in (line[first:start], line[start:end], line[end:last])
    )
    before = "..." + before if first else before
    after = after + "..." if last < len(line) else after
    return before + marked + after, _width(before), max(1, _width(marked))


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text
    )
