"""What the workbench can ask of the server. `channel` describes how requests and replies travel."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field, NonNegativeInt, PositiveInt, TypeAdapter

from puzzlewright.web.channel import Request
from puzzlewright.web.draft import Draft
from puzzlewright.web.position import PagePosition
from puzzlewright.web.workbench.sprites import Sprite


class Survey(Request):
    """Send findings, starting with the `first` level; or without one, stop."""

    type: Literal["survey"]
    first: PositiveInt | None


class TraceRequest(Request):
    """Tell what the position's last key did; with a `line`, also what became of that rule."""

    type: Literal["trace"]
    position: PagePosition
    line: PositiveInt | None = None


class LevelRequest(Request):
    """Send a level as a draft."""

    type: Literal["level"]
    revision: str
    level: PositiveInt


class RowsRequest(Request):
    """Spell a draft in the game's legend."""

    type: Literal["rows"]
    draft: Draft


class SpritesOrSounds(Request):
    """Send them as they are written."""

    type: Literal["sprites", "sounds"]


class ShowLine(Request):
    """Have the author's editor show a place in the file."""

    type: Literal["show_line"]
    line: PositiveInt
    column: PositiveInt = 1


class CurveRequest(Request):
    """Send the curve of difficulty, as far as the levels are rated, and its gaps."""

    type: Literal["curve"]
    width: Annotated[int, Field(ge=200, le=4000)]


class DraftSearch(Request):
    """The reply comes at once. What is found follows as news with the same `serial`."""

    serial: int
    draft: Draft


class JudgeRequest(DraftSearch):
    type: Literal["judge"]
    level: PositiveInt | None
    """Whose recorded needs the draft is held to."""
    overlay: bool = False


class TightenRequest(DraftSearch):
    type: Literal["tighten"]
    locked: tuple[tuple[NonNegativeInt, NonNegativeInt], ...] = ()


class SuggestRequest(DraftSearch):
    type: Literal["suggest"]
    locked: tuple[tuple[NonNegativeInt, NonNegativeInt], ...] = ()
    needs: tuple[str, ...] = ()
    mechanics: tuple[str, ...] = ()
    rank: Literal["difficulty", "length"] = "difficulty"
    min_length: PositiveInt | None = None
    max_length: PositiveInt | None = None
    max_pieces: PositiveInt | None = None


class FillRequest(Request):
    """Offer new levels for a gap in the curve, in the way of a `DraftSearch`."""

    type: Literal["fill"]
    serial: int
    difficulty: tuple[NonNegativeInt, NonNegativeInt]
    mechanics: tuple[str, ...] = ()
    without: tuple[str, ...] = ()


class StopRequest(Request):
    type: Literal["stop"]
    work: Literal["judgement", "offers", "fillers"]


class FileRequest(Request):
    """It is refused unless the file still is the `revision` that the page shows."""

    revision: str


class SaveLevel(FileRequest):
    type: Literal["save_level"]
    level: PositiveInt
    layout: str
    """The level as it was when the draft was begun."""
    draft: Draft


class InsertLevel(FileRequest):
    type: Literal["insert_level"]
    level: NonNegativeInt
    """The new one comes after this, or first."""
    draft: Draft
    moves: str | None = None
    """A solution to record for it."""


class MoveLevel(FileRequest):
    type: Literal["move_level"]
    level: PositiveInt
    to: PositiveInt


class DeleteLevel(FileRequest):
    type: Literal["delete_level"]
    level: PositiveInt


class SaveSprite(FileRequest):
    type: Literal["save_sprite"]
    name: str
    sprite: Sprite


class SaveSound(FileRequest):
    type: Literal["save_sound"]
    trigger: Annotated[str, Field(max_length=200)]
    seed: Annotated[str, Field(pattern="^[0-9]{1,20}$")]


class UndoEdit(Request):
    type: Literal["undo_edit"]


class RecordWin(FileRequest):
    type: Literal["record"]
    level: PositiveInt
    moves: str
    draft: Draft | None = None
    """The board that was won, if it was not saved then."""


LevelEdit: TypeAlias = SaveLevel | InsertLevel | MoveLevel | DeleteLevel
WriteRequest: TypeAlias = LevelEdit | SaveSprite | SaveSound | UndoEdit | RecordWin
SearchRequest: TypeAlias = JudgeRequest | TightenRequest | SuggestRequest | FillRequest
ReadRequest: TypeAlias = TraceRequest | LevelRequest | RowsRequest | SpritesOrSounds | CurveRequest
WorkbenchRequest: TypeAlias = Survey | ShowLine | StopRequest | ReadRequest | SearchRequest | WriteRequest
REQUESTS = TypeAdapter[WorkbenchRequest](Annotated[WorkbenchRequest, Field(discriminator="type")])
