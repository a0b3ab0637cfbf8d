"""What the compiler has to say about a game."""

from dataclasses import dataclass
from enum import StrEnum

from puzzlewright.errors import InputError, LimitError

_ERRORS_IN_SUMMARY = 6


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


@dataclass(frozen=True)
class Diagnostic:
    """Lines and columns count from 1. Both are None for a finding about the game as a whole."""

    severity: Severity
    line: int | None
    message: str
    """What is wrong, then what to do about it."""
    column: int | None = None
    length: int = 1
    """How many characters are meant, from `column` on."""
    code: str = ""
    """The kind of finding, such as `undefined-name`. It stays the same when a message is reworded."""
    replacement: str | None = None
    """What was probably meant in place of those characters."""

    def __str__(self) -> str:
        return self.message if self.line is None else f"line {self.line}: {self.message}"


class CompileError(InputError):
    """The game cannot run."""

    def __init__(self, diagnostics: tuple[Diagnostic, ...]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        errors = [str(found) for found in self.diagnostics if found.severity == Severity.ERROR]
        if len(errors) > _ERRORS_IN_SUMMARY:
            errors[_ERRORS_IN_SUMMARY - 1 : -1] = [f"... and {len(errors) - _ERRORS_IN_SUMMARY} more."]
        return "\n".join(errors)


class NotAGameError(CompileError):
    """The input is empty, binary, damaged, or a web page without a game."""


class GameTooLargeError(CompileError, LimitError):
    """The game is past one of the compiler's limits."""


def sole_error(message: str, line: int | None = None, code: str = "unusable-file") -> tuple[Diagnostic, ...]:
    """The diagnostics of a refusal that has one cause."""
    return (Diagnostic(Severity.ERROR, line, message, code=code),)
