"""The server's copy of a player's progress in one game.

Progress is a set of named entries, each with the time of its change. The page (`static/game/progress.js`)
gives them their meaning, and keeps them in the browser in the same format:

    bookmark               where Continue leads: a level, its layout, and an offset for the messages around it
    position LAYOUT        where play stands on the way from a level's start
    checkpoint LAYOUT RUN  the latest checkpoint of one run through a level: its objects and its twiddled
                           settings by name, and its moves. The run and the moves may be missing.
    beyond LAYOUT RUN      where play stands past that checkpoint
    win PUZZLE COUNT       a best win, with its steps, so that they can be tried again after an edit
    became LAYOUT          the layout that an edit gave to a level, or null for one that was deleted

Of two entries with one name the later stands, and one that is taken away stays with a null value. So copies
can be merged in any order.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import platformdirs
from filelock import FileLock
from pydantic import BaseModel, ValidationError

from puzzlewright.errors import InputError
from puzzlewright.files import replace_file

FORMAT_VERSION = 2

JsonObject: TypeAlias = dict[str, Any]


class ProgressEntry(BaseModel):
    time: int
    """Milliseconds since 1970."""
    value: JsonObject | None


class ProgressHeader(BaseModel):
    version: int


class ProgressFile(ProgressHeader):
    game: str
    """A bundled game's name or a file's path, for whoever looks through the folder."""
    entries: dict[str, ProgressEntry]


class ProgressFile1(ProgressHeader):
    bookmark: JsonObject | None = None
    checkpoints: dict[str, JsonObject] = {}
    wins: list[JsonObject] = []
    """Oldest first."""

    def entries(self) -> dict[str, ProgressEntry]:
        values = {
            "bookmark": self.bookmark,
            **{f"checkpoint {layout}": checkpoint for layout, checkpoint in self.checkpoints.items()},
            **{f"win {win.get('puzzle')} {win.get('count')}": win for win in self.wins},
        }
        return {
            name: ProgressEntry(time=order, value=value)
            for order, (name, value) in enumerate(values.items(), 1)
        }


class StoreError(InputError):
    """Progress cannot be read or written. The file is left as it is."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"progress is kept only in this browser: {reason}")


def default_folder() -> Path:
    return platformdirs.user_data_path("puzzlewright", appauthor=False) / "progress"


class Store:
    def __init__(self, path: Path, game: str) -> None:
        self.path = path
        self._game = game

    def read(self) -> dict[str, ProgressEntry]:
        try:
            text = self.path.read_bytes()
            version = ProgressHeader.model_validate_json(text).version
            if version > FORMAT_VERSION:
                raise StoreError(f"{self.path} needs a newer puzzlewright")
            if version == 1:
                return ProgressFile1.model_validate_json(text).entries()
            return ProgressFile.model_validate_json(text).entries
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise StoreError(f"cannot read {self.path}: {error.strerror}") from error
        except ValidationError as error:
            raise StoreError(f"{self.path} is damaged; mend it or move it away") from error

    def merge(self, changes: Mapping[str, ProgressEntry]) -> None:
        """Adds the entries that are later than the file's, under a lock that other processes respect."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.path.with_suffix(".lock"), timeout=10):
                entries = self.read()
                for name, entry in changes.items():
                    if name not in entries or entries[name].time < entry.time:
                        entries[name] = entry
                self._write(ProgressFile(version=FORMAT_VERSION, game=self._game, entries=entries))
        except OSError as error:
            reason = error.strerror or "another program holds it"
            raise StoreError(f"cannot write {self.path}: {reason}") from error

    def _write(self, progress: ProgressFile) -> None:
        try:
            replace_file(self.path, f"{progress.model_dump_json()}\n".encode())
        except InputError as error:
            raise StoreError(str(error)) from error
