"""The bundled games, and how a GAME argument finds its file."""

import difflib
import os
import re
from pathlib import Path

from puzzlewright.errors import HOW_TO_SAVE, InputError, check_argument

STANDARD_INPUT = Path("-")

# A `Path` has made one slash of the two.
_WEB_ADDRESS = re.compile(r"https?:[/\\]|www\.|[\w.-]+\.(com|net|org|io)[/\\]", re.IGNORECASE)


def bundled() -> dict[str, Path]:
    """Each bundled game's name and source file, in order of name."""
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.txt"))}


def locate(game: str | os.PathLike[str]) -> Path:
    """The file that `game` stands for: a path that exists (or `-`), else a bundled game's name."""
    check_argument("game", game, str | os.PathLike, "a path or a bundled game's name")
    name = os.fspath(game)
    path = Path(name)
    if _WEB_ADDRESS.match(name) and not os.path.exists(name):  # noqa: PTH110 (it never raises)
        raise InputError(f"{name!r} is a web address, and puzzlewright reads only files. {HOW_TO_SAVE}")
    try:
        is_folder, exists = path.is_dir(), path.exists()
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from error
    if path == STANDARD_INPUT or (exists and not is_folder):
        return path
    if name in (games := bundled()):
        return games[name]
    if name and is_folder:
        raise InputError(f"{name} is a folder; name a game file in it")
    neighbours = [str(file) for file in path.parent.glob("*.txt")]
    if guesses := difflib.get_close_matches(name, [*games, *neighbours], n=1):
        raise InputError(f"there is no file or bundled game {name!r}; did you mean {guesses[0]!r}?")
    raise InputError(f"there is no file or bundled game {name!r}; the bundled games are {', '.join(games)}")
