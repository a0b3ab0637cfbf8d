"""The games in a folder."""

from pathlib import Path

from puzzlewright.errors import InputError
from puzzlewright.games import bundled
from puzzlewright.language import read_source
from puzzlewright.language.diagnostics import NotAGameError
from puzzlewright.language.source import GAME_SUFFIXES, MIXED_SUFFIXES

_SUFFIXES = GAME_SUFFIXES + MIXED_SUFFIXES


def is_folder(argument: str) -> bool:
    """A bundled game's name stands for that game, even beside a folder of the same name."""
    try:
        return argument not in ("", "-", *bundled()) and Path(argument).is_dir()
    except OSError:
        return False


def games_named(argument: str) -> list[str]:
    """The games below a folder, in order of path, or else just the argument. Raises InputError for none."""
    if not is_folder(argument):
        return [argument]
    folder = Path(argument)
    found = [str(path) for path in sorted(folder.rglob("*")) if _is_game(path, folder)]
    if not found:
        raise InputError(f"the folder {argument!r} holds no game ({', '.join(_SUFFIXES)})")
    return found


def _is_game(path: Path, folder: Path) -> bool:
    is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
    if is_hidden or path.suffix.lower() not in _SUFFIXES or not path.is_file():
        return False
    if path.suffix.lower() in MIXED_SUFFIXES:
        try:
            read_source(path)
        except InputError as error:
            return not isinstance(error, NotAGameError)
    return True
