"""What the game page can ask of the server. `channel` describes how requests and replies travel."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field, NonNegativeInt, TypeAdapter

from puzzlewright.web.channel import Request
from puzzlewright.web.position import Position

Question: TypeAlias = Literal["hint", "stuck", "solution"]


class Open(Request):
    """Go to a position, in the latest edition."""

    type: Literal["open"]
    position: Position


class Step(Request):
    type: Literal["step"]
    step: Literal["U", "D", "L", "R", "X", "T", "Z", "S", "."]


class Advise(Request):
    """The only request whose reply can come after those of later ones."""

    type: Literal["advise"]
    question: Question


class Cancel(Request):
    type: Literal["cancel"]


class Mark(Request):
    """The player has reached a screen that is not a level."""

    type: Literal["bookmark"]
    screen: NonNegativeInt


class Refresh(Request):
    """Send the progress again, which another server may have changed."""

    type: Literal["progress"]


GameRequest: TypeAlias = Open | Step | Advise | Cancel | Mark | Refresh
REQUESTS = TypeAdapter[GameRequest](Annotated[GameRequest, Field(discriminator="type")])
