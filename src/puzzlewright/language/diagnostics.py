"""What the compiler has to say about a game."""

from dataclasses import dataclass
from enum import StrEnum

from puzzlewright.errors import InputError


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


@dataclass(frozen=True)
class Diagnostic:
    severity: Severity
    line: int | None
    message: str
    column: int | None = None


class CompileError(InputError):
    """The game cannot run."""

    def __init__(self, diagnostics: tuple[Diagnostic, ...]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics
