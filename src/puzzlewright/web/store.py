"""A player's progress in one game, on disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
from filelock import FileLock
from pydantic import BaseModel, NonNegativeInt, PositiveInt, ValidationError

from puzzlewright.errors import InputError
from puzzlewright.files import replace_file
from puzzlewright.web.position import Checkpoint, Position

FORMAT_VERSION = 1


class Win(BaseModel):
    count: NonNegativeInt
    """The number of moves, as the page counts them."""
    position: Position
    """The winning steps, kept so that they can be tried again after an edit."""
    puzzle: str
    """The digest of the level and the rules under which they won."""


class Bookmark(BaseModel):
    """Where Continue leads. It is tied to a level, so that it moves with it."""

    level: PositiveInt
    layout: str
    offset: int = 0
    """Screens after the level, or if negative before it."""


class Versioned(BaseModel):
    version: int


class Progress(Versioned):
    game: str
    """A bundled game's name or a file's path, for whoever looks through the folder."""
    bookmark: Bookmark | None = None
    checkpoints: dict[str, Checkpoint] = {}
    """The latest in each unfinished level, by layout. A look at another level loses none."""
    wins: list[Win] = []
    """Oldest first. The wins of levels that are gone stay, as an edit can be undone."""


class StoreError(InputError):
    """Progress cannot be read or written. The file is left as it is."""


def default_folder() -> Path:
    return platformdirs.user_data_path("puzzlewright", appauthor=False) / "progress"


class Store:
    def __init__(self, path: Path, game: str) -> None:
        self.path = path
        self._game = game

    def read(self) -> Progress:
        try:
            text = self.path.read_bytes()
            version = Versioned.model_validate_json(text).version
            if version > FORMAT_VERSION:
                raise StoreError(f"progress is not kept: {self.path} needs a newer puzzlewright")
            return Progress.model_validate_json(text)
        except FileNotFoundError:
            return Progress(version=FORMAT_VERSION, game=self._game)
        except OSError as error:
            raise StoreError(f"progress is not kept: cannot read {self.path}: {error.strerror}") from error
        except ValidationError as error:
            raise StoreError(
                f"progress is not kept: {self.path} is damaged; mend it or move it away"
            ) from error

    @contextmanager
    def change(self) -> Iterator[Progress]:
        """Lends the latest progress and writes it back, under a lock that other processes respect."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_suffix(".lock"), timeout=10):
                progress = self.read()
                before = progress.model_dump_json()
                yield progress
                if (after := progress.model_dump_json()) != before:
                    self._write(after)
        except OSError as error:
            reason = error.strerror or "another program holds it"
            raise StoreError(f"progress is not kept: cannot write {self.path}: {reason}") from error

    def _write(self, text: str) -> None:
        try:
            replace_file(self.path, text.encode() + b"\n")
        except InputError as error:
            raise StoreError(f"progress is not kept: {error}") from error
