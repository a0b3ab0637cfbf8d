"""Collects diagnostics while the stages run, and decides whether the game may run."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NoReturn

from puzzlewright.language.definition import Dialect
from puzzlewright.language.diagnostics import CompileError, Diagnostic, Severity
from puzzlewright.language.syntax import Token

TOLERATED_ERRORS = 5
"""The official engine still plays a game with this many."""
_TOLERATED_IN_NEXT = 100

_WEIGHTS = {
    "undefined-in-rule": 2,
    "undefined-in-condition": 2,
    "undefined-glyph-ends-level": 2,
    "name-starts-rule": 2,
    "no-background": 2,
    "empty-glyph": 0,
}
"""How many errors the official compiler counts for one of ours, where that is not 1."""

_OFFICIAL_DIAGNOSTICS = 100
MOST_OF_A_SEVERITY = 1_000
_MOST_SUGGESTIONS = 50
_LONGEST_QUOTE = 40


def official_count(found: Diagnostic) -> int:
    return _WEIGHTS.get(found.code, 1)


def quote(text: str | Token) -> str:
    """Game text as it stands in a message: short, and with nothing that a terminal would obey."""
    text = text if isinstance(text, str) else text.text
    if len(text) > _LONGEST_QUOTE:
        text = text[:_LONGEST_QUOTE] + "..."
    if not text.isprintable():
        text = "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
    return f"`{text}`"


class Reporter:
    """Collects the findings. It is the only mutable thing that the stages share."""

    def __init__(self, dialect: Dialect = Dialect.OFFICIAL) -> None:
        self.dialect = dialect
        self._errors: dict[tuple[int | None, str], Diagnostic] = {}
        self._warnings: dict[tuple[int | None, str], Diagnostic] = {}
        self._suggestions: dict[tuple[str, str], str | None] = {}
        self._proposal: tuple[str, str] | None = None
        self._is_fatal = False

    def error(self, code: str, at: Token | None, message: str) -> None:
        """A mistake that two checks find is listed once, under the code that counts for more."""
        key = (at and at.line, message)
        if key not in self._errors:
            self._errors[key] = self._finding(Severity.ERROR, code, at, message)
            if len(self._errors) == MOST_OF_A_SEVERITY:
                self._refuse(f"Stopped after {MOST_OF_A_SEVERITY:,} errors. Is this a PuzzleScript game?")
        elif _WEIGHTS.get(code, 1) > official_count(self._errors[key]):
            self._errors[key] = replace(self._errors[key], code=code)

    def fatal(self, code: str, at: Token | None, message: str) -> None:
        """An error with no recovery. Compiling goes on, to find the rest."""
        self._is_fatal = True
        self.error(code, at, message)

    def warning(self, code: str, at: Token | None, message: str) -> None:
        key = (at and at.line, message)
        if key not in self._warnings and len(self._warnings) < MOST_OF_A_SEVERITY:
            self._warnings[key] = self._finding(Severity.WARNING, code, at, message)

    def suggest(self, word: str | Token, known: Iterable[str], otherwise: str) -> str:
        """A "did you mean" for a misspelt word, or else the given advice."""
        word = word if isinstance(word, str) else word.text
        key = (word, otherwise)
        if key not in self._suggestions:
            if len(self._suggestions) == _MOST_SUGGESTIONS or len(word) > _LONGEST_QUOTE:
                return otherwise
            import difflib  # Most games never need it.

            close = difflib.get_close_matches(word, [name for name in known if name != word], 1, 0.65)
            self._suggestions[key] = close[0] if close else None
        meant = self._suggestions[key]
        return otherwise if meant is None else self.propose(word, meant)

    def propose(self, word: str, meant: str) -> str:
        """A "did you mean". The finding made of it carries the replacement, for an editor to apply."""
        self._proposal = (word, meant)
        return f"Did you mean {quote(meant)}?"

    def conclude(self) -> tuple[Diagnostic, ...]:
        """All findings in source order. Raises `CompileError` if the game cannot run."""
        if self._is_fatal:
            self._refuse(None)
        if self.dialect is Dialect.NEXT:
            if len(self._errors) > _TOLERATED_IN_NEXT:
                self._refuse(
                    f"The game cannot run with over {_TOLERATED_IN_NEXT} errors. Fix them from the top."
                )
            return self._in_order()
        if (count := sum(map(official_count, self._errors.values()))) > TOLERATED_ERRORS:
            self._refuse(
                f"The game cannot run: the official engine counts {count} errors here, and plays a "
                f"game with at most {TOLERATED_ERRORS}. Fix them from the top."
            )
        if len(self._warnings) <= _OFFICIAL_DIAGNOSTICS:
            return self._in_order()
        message = (
            f"The official compiler gives up after {_OFFICIAL_DIAGNOSTICS} errors and warnings, so this "
            f"game may not start there. Fix some; at most {MOST_OF_A_SEVERITY:,} are listed."
        )
        return (*self._in_order(), diagnostic(Severity.WARNING, "too-many-warnings", None, message))

    def _finding(self, severity: Severity, code: str, at: Token | None, message: str) -> Diagnostic:
        found = diagnostic(severity, code, at, message)
        proposal, self._proposal = self._proposal, None
        if at and proposal and at.text.lower() == proposal[0].lower():
            return replace(found, replacement=proposal[1])
        return found

    def _refuse(self, reason: str | None) -> NoReturn:
        summary = () if reason is None else (diagnostic(Severity.ERROR, "too-many-errors", None, reason),)
        raise CompileError(self._in_order() + summary)

    def _in_order(self) -> tuple[Diagnostic, ...]:
        return in_source_order([*self._errors.values(), *self._warnings.values()])


def diagnostic(severity: Severity, code: str, at: Token | None, message: str) -> Diagnostic:
    if at is None:
        return Diagnostic(severity, None, message, code=code)
    return Diagnostic(severity, at.line, message, at.column, max(1, len(at.text)), code)


def in_source_order(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    """Findings without a line come last."""
    return tuple(sorted(diagnostics, key=lambda d: (d.line is None, d.line or 0, d.column or 0)))
