"""What a run reports of one level."""

from dataclasses import dataclass, fields
from functools import cache
from typing import Any

from puzzlewright.search import Reason, Result

_ALWAYS = ("game", "level", "verdict", "moves", "shortest", "expanded", "generated", "seconds")


@dataclass(frozen=True)
class LevelRow:
    game: str
    level: int | None
    """None if the game as a whole cannot be used."""
    result: Result
    lists_all: bool = False
    """All shortest solutions were asked for."""
    error: str | None = None
    """Set if the search gave no result. The reason is then `UNUSABLE` or `CRASH`."""
    errors: int | None = None
    """How many compile errors the game has, if any."""

    def to_json(self) -> dict[str, Any]:
        found = {field.name: getattr(self.result, field.name) for field in fields(Result)}
        row = {"game": self.game, "level": self.level} | found | vars(self)
        del row["result"], row["lists_all"]
        if not self.lists_all:
            del row["solutions"]
        if not self.result.every_seed:
            del row["every_seed"]
        always = (*_ALWAYS, "count") if self.lists_all else _ALWAYS
        return {name: value for name, value in row.items() if value is not None or name in always}

    @staticmethod
    def from_json(row: dict[str, Any]) -> "LevelRow":
        """Raises ValueError for anything else."""
        if not row.keys() >= set(_ALWAYS):
            raise ValueError("a field is missing")
        if isinstance(words := row.get("reason"), str) and words not in set(Reason):
            # Up to 0.2.0, the engine's message stood for the reason.
            row = row | {"reason": Reason.TOO_LARGE, "note": words}
        found: LevelRow = _adapter().validate_python(row | {"result": row, "lists_all": "solutions" in row})
        return found


@cache
def release() -> str:
    import importlib.metadata  # Slow to import, and only a result file or a cluster needs it.

    return importlib.metadata.version("puzzlewright")


@cache
def _adapter() -> Any:
    import pydantic  # Slow to import, and only a result file needs it.

    return pydantic.TypeAdapter(LevelRow)
