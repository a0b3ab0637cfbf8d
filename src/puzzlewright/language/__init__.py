"""PuzzleScript text becomes a `Definition`."""

from puzzlewright.language.compiler import compile_game
from puzzlewright.language.definition import Definition
from puzzlewright.language.diagnostics import CompileError, Diagnostic, Severity
from puzzlewright.language.source import read_source

__all__ = ["CompileError", "Definition", "Diagnostic", "Severity", "compile_game", "read_source"]
