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


class FollowLevel(Request):
    """Send the number that a level of an earlier version has now."""

    type: Literal["follow"]
    level: PositiveInt
    revision: str
    layout: str | None = None


class GetProgress(Request):
    type: Literal["progress"]


class SaveProgress(Request):
    type: Literal["save"]
    entries: dict[str, ProgressEntry]


GameRequest: TypeAlias = GetTables | FollowLevel | GetProgress | SaveProgress
REQUESTS = TypeAdapter[GameRequest](Annotated[GameRequest, Field(discriminator="type")])
