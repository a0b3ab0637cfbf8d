"""The files that a new game starts with."""

import contextlib
import os
import re
import shlex
from importlib import resources
from pathlib import Path

from puzzlewright.authoring.regressions import record_solution
from puzzlewright.authoring.solutions import solutions_path
from puzzlewright.engine import loads
from puzzlewright.errors import InputError
from puzzlewright.files import replace_file

_NAME = re.compile(r"\w[\w .'-]{0,80}")
_INTENT = (("RR", ()), ("RRRURD", ("slide",)))
"""The solution and the needs of each level of starter.txt."""

# It does not install by name: puzzlewright is on no package index, where the name could be anyone's.
_WORKFLOW = """\
name: Levels
on: [push, pull_request]
permissions:
  contents: read
jobs:
  levels:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # Set this repository variable to what pip should install: git+ and a clone's address, or a wheel.
      - name: Install puzzlewright
        env:
          PUZZLEWRIGHT_SOURCE: ${{{{ vars.PUZZLEWRIGHT_SOURCE }}}}
        run: pip install "${{PUZZLEWRIGHT_SOURCE:?set this repository variable to where puzzlewright is}}"
      - name: Test the levels
        run: |
          puzzlewright check {game}
          puzzlewright test {game}
"""


def start_game(name: str) -> tuple[Path, ...]:
    """Writes the game and its solutions, and a workflow at the root of the repository that they are in.

    Outside a repository, the game's folder is taken for the root. Raises InputError, having written nothing.
    """
    folder, stem = os.path.split(name)
    stem = stem.removesuffix(".txt")
    if not _NAME.fullmatch(stem):
        raise InputError(f"{stem!r} cannot name a game: use up to 80 letters, digits, spaces and - _ . '")
    game, place = Path(folder, f"{stem}.txt"), Path(os.path.realpath(folder))
    root = next((each for each in (place, *place.parents) if os.path.lexists(each / ".git")), place)
    from_root = (place.relative_to(root) / game.name).as_posix()
    if not from_root.isprintable() or "${{" in from_root or from_root.startswith("-"):
        raise InputError(f"a workflow cannot name the file {from_root!r}; choose another folder")
    workflows = Path(folder if root == place else os.path.relpath(root), ".github", "workflows")
    paths = game, solutions_path(game), workflows / f"{stem}.yml"
    if taken := [path for path in paths if os.path.lexists(path)]:
        raise InputError(f"{taken[0]} is there already; choose another name")
    title = " ".join(word[:1].upper() + word[1:] for word in re.split(r"[ _-]+", stem))
    source = resources.files(__package__).joinpath("starter.txt").read_text(encoding="utf-8")
    source = source.replace("Untitled", title.strip() or stem)
    with contextlib.ExitStack() as undo:
        for missing in (*reversed(game.parents), *reversed(paths[2].parents)):
            if not os.path.lexists(missing):
                _make_folder(missing)
                undo.callback(_remove, missing)
        for path in paths:
            undo.callback(_remove, path)
        replace_file(game, source.encode())
        for level, (moves, needs) in enumerate(_INTENT, 1):
            record_solution(paths[1], loads(source), level, moves, needs)
        replace_file(paths[2], _WORKFLOW.format(game=shlex.quote(from_root)).encode())
        undo.pop_all()
    return paths


def _make_folder(path: Path) -> None:
    try:
        path.mkdir()
    except OSError as error:
        raise InputError(f"cannot make {path}: {error.strerror}") from error


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.rmdir() if path.is_dir() else path.unlink()
