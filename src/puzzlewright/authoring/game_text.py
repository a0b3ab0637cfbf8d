"""An author's file as lines to change.

An edit works on the file's own lines, so comments, indentation, line ends and the encoding stay as they
are. The result is compiled before it is handed back, and refused unless it holds exactly the levels that
were meant: the language has too many quirks to trust the text alone.
"""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from puzzlewright import games
from puzzlewright.engine import Board
from puzzlewright.errors import InputError
from puzzlewright.files import FileChangedError, decode, replace_file
from puzzlewright.language import CompileError, Severity, compile_game
from puzzlewright.language.definition import Definition, Level, Message
from puzzlewright.language.source import clean_source


class FileEdit(NamedTuple):
    """A change to a game's file that is ready to be written."""

    path: Path
    before: bytes
    after: bytes
    earlier: Definition
    definition: Definition
    """What `before` and `after` compile to."""
    origins: tuple[int | None, ...]
    """For each level afterwards, the number that it had, or None if it is new."""
    legend: tuple[str, ...] = ()
    """The lines that it adds to LEGEND."""

    def write(self) -> None:
        """Raises FileChangedError, and writes nothing, if the file no longer is as it was."""
        replace_file(self.path, self.after, expected=self.before)

    def inverse(self) -> "FileEdit":
        numbers = {origin: number for number, origin in enumerate(self.origins, 1)}
        origins = tuple(numbers.get(level) for level in range(1, len(self.earlier.levels) + 1))
        return FileEdit(self.path, self.after, self.before, self.definition, self.earlier, origins)


class TextLine(NamedTuple):
    text: str
    end: str = ""
    """Empty on the file's last line, and on a new one."""


Slots: TypeAlias = list[list[TextLine]]
"""What takes the place of each line. Edits change these, so that no line's index moves."""


class GameText:
    """The file that `definition` was compiled from.

    Raises InputError if that file cannot be edited, and FileChangedError if it has changed since.
    """

    def __init__(self, path: str | os.PathLike[str], definition: Definition) -> None:
        self._path = Path(path)
        self._definition = definition
        if self._path.resolve() in {own.resolve() for own in games.bundled().values()}:
            raise InputError(
                "a bundled game cannot be changed; copy its file, which `puzzlewright games` names"
            )
        if definition.translated_from is not None:
            raise InputError("a Sokoban collection cannot be changed here; copy the level's rows into it")
        try:
            self._data = self._path.read_bytes()
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error
        if self._data.startswith(b"PK\3\4"):
            raise InputError("a game in a zip cannot be changed; unpack it, and edit the game's text")
        try:
            self._decoded = decode(self._data)
            is_current = clean_source(self._decoded.text) == definition.source
        except InputError:
            is_current = False
        if not is_current:
            raise FileChangedError(self._path)

        text = self._decoded.text
        self.encoding = self._decoded.encoding
        parts = re.split(r"(\r?\n)" if "\n" in text else r"(\r)", text)
        self.lines = [*map(TextLine, parts[::2], [*parts[1::2], ""])]
        own = [line.text.lstrip("\ufeff").rstrip() for line in self.lines]
        if own != [line.lstrip("\ufeff").rstrip() for line in definition.source.split("\n")]:
            raise InputError("an exported page cannot be changed; edit the game's text, and export it again")
        self.is_padded = all(not line.text or line.text[-1].isspace() for line in self.lines[:-1])
        """Some tools end every line with a blank. The compiler forgives that only if none is without."""

    def slots(self) -> Slots:
        return [[line] for line in self.lines]

    def is_blank(self, index: int) -> bool:
        return index >= len(self.lines) or not self.lines[index].text.strip()

    def comment_end(self, index: int, step: int = 1) -> int:
        """The nearest line, going down or up from this one, at which parentheses balance."""
        depth = 0
        for at in range(index, len(self.lines) if step > 0 else -1, step):
            depth += step * (self.lines[at].text.count("(") - self.lines[at].text.count(")"))
            if depth <= 0:
                return at
        return index

    def edit(
        self,
        slots: Slots,
        levels: Sequence[tuple[int | None, Level | Board]] | None = None,
        legend: tuple[str, ...] = (),
        is_meant: Callable[[Definition], bool] = lambda _: True,
    ) -> FileEdit:
        """`levels` are those that the file must then hold, each with the number that it has now."""
        earlier = self._definition
        if legend:
            if earlier.legend_end is None:
                raise InputError(f"add a LEGEND section with the line `{legend[0]}`, and save again")
            slots[earlier.legend_end - 1] += map(TextLine, legend)
        text = self._joined(slots)
        refusal = "the file was left alone, because the compiler would not read this change as it is meant"
        try:
            edited = compile_game(text)
        except CompileError as error:
            raise InputError(f"{refusal}: {error}") from error
        levels = list(enumerate(earlier.levels, 1)) if levels is None else levels
        has_levels = _screens(edited, edited.levels) == _screens(earlier, [level for _, level in levels])
        if not has_levels or _errors(edited) > _errors(earlier) or not is_meant(edited):
            raise InputError(f"{refusal}; make it in your editor")
        origins = tuple(origin for origin, _ in levels)
        return FileEdit(self._path, self._data, self._decoded.encode(text), earlier, edited, origins, legend)

    def _joined(self, slots: Slots) -> str:
        *lines, last = (line for slot in slots for line in slot)
        padding, end, parts = " " * self.is_padded, self.lines[0].end, []
        for line in lines:
            end = line.end or end
            parts += [line.text, padding if line.text[-1:].strip() else "", end]
        return "".join(parts) + last.text


def _screens(definition: Definition, levels: Sequence[Level | Board]) -> object:
    messages = [screen.text for screen in definition.screens if isinstance(screen, Message)]
    return messages, [(level.width, level.height, level.cells) for level in levels]


def _errors(definition: Definition) -> int:
    return sum(found.severity is Severity.ERROR for found in definition.diagnostics)
