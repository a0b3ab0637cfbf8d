"""What the workbench can ask of the server. `channel` describes how requests and replies travel."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field, PositiveInt, TypeAdapter

from puzzlewright.web.channel import Request
from puzzlewright.web.position import Position


class Survey(Request):
    """Send findings, starting with the `first` level; or without one, stop."""

    type: Literal["survey"]
    first: PositiveInt | None


class TraceRequest(Request):
    """Tell what the position's last key did; with a `line`, also what became of that rule."""

    type: Literal["trace"]
    position: Position
    line: PositiveInt | None = None


WorkbenchRequest: TypeAlias = Survey | TraceRequest
REQUESTS = TypeAdapter[WorkbenchRequest](Annotated[WorkbenchRequest, Field(discriminator="type")])
