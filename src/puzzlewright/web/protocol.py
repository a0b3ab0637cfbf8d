"""What the game page can ask of the server. `channel` describes how requests and replies travel."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field, PositiveInt, TypeAdapter

from puzzlewright.web.channel import Request
from puzzlewright.web.draft import Draft
from puzzlewright.web.store import ProgressEntry


class GetTables(Request):
    """Send what the page's engine needs to play a level, or a board that is not saved."""

    type: Literal["level"]
    revision: str
    level: PositiveInt
    draft: Draft | None = None


class GetKeyMoves(Request):
    """Send the moves of a solution, from a board, that a player would not try."""

    type: Literal["key_moves"]
    revision: str
    draft: Draft
    moves: Annotated[str, Field(max_length=20_000)]
    seed: Annotated[str, Field(min_length=1, max_length=100)]


class GetProgress(Request):
    type: Literal["progress"]


class SaveProgress(Request):
    type: Literal["save"]
    entries: dict[str, ProgressEntry]


GameRequest: TypeAlias = GetTables | GetKeyMoves | GetProgress | SaveProgress
REQUESTS = TypeAdapter[GameRequest](Annotated[GameRequest, Field(discriminator="type")])
