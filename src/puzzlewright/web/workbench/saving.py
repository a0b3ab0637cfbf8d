"""The requests that write the author's files."""

import asyncio

from puzzlewright.authoring import record_solution, solutions_path
from puzzlewright.authoring.editing import FileEdit, LevelEditor
from puzzlewright.errors import InputError
from puzzlewright.files import FileChangedError
from puzzlewright.web.channel import Fields, sentence
from puzzlewright.web.edition import Edition
from puzzlewright.web.game_file import GameFile
from puzzlewright.web.workbench.protocol import (
    DeleteLevel,
    InsertLevel,
    LevelEdit,
    MoveLevel,
    RecordWin,
    SaveLevel,
    UndoEdit,
    WriteRequest,
)

NO_TOKEN = "to save, open the whole address that `puzzlewright play` printed, with its ?token="


class Saver:
    """Writes for one tab, and can take that tab's edits back."""

    def __init__(self, file: GameFile, *, may_write: bool) -> None:
        self._file = file
        self._may_write = may_write
        self._edits: list[FileEdit] = []

    def obstacle(self, edition: Edition) -> str | None:
        """Why no level can be saved in this file."""
        try:
            LevelEditor(self._file.path, edition.definition)
        except FileChangedError:
            pass
        except InputError as error:
            return sentence(error)
        return None if self._may_write else sentence(InputError(NO_TOKEN))

    async def write(self, request: WriteRequest) -> Fields:
        file = self._file
        if not self._may_write:
            raise InputError(NO_TOKEN)
        async with file.lock:
            if file.edition is None or file.is_broken:
                raise InputError(f"the file {file.name} is broken; mend it first")
            if request.revision != file.edition.revision:
                raise FileChangedError(file.path)
            reply = await asyncio.to_thread(self._write, request, file.edition)
            await file.refresh()
        if isinstance(request, SaveLevel):
            reply["layout"] = file.edition.layouts[min(request.level, len(file.edition.layouts)) - 1]
        return reply

    def _write(self, request: WriteRequest, edition: Edition) -> dict[str, object]:
        if isinstance(request, RecordWin):
            return {"text": self._record(request, edition)}
        if isinstance(request, UndoEdit):
            if not self._edits:
                raise InputError("there is no edit to take back")
            self._edits[-1].inverse().write()
            self._edits.pop()
            return {"text": "Took that edit back.", "can_undo": bool(self._edits)}
        edit, level, text = self._prepare(request, edition)
        edit.write()
        self._edits.append(edit)
        if edit.legend:
            text += f" LEGEND gained {', '.join(f'`{line}`' for line in edit.legend)}."
        return {"text": text, "level": level, "can_undo": True}

    def _prepare(self, request: LevelEdit, edition: Edition) -> tuple[FileEdit, int, str]:
        """The edit, the number that its level then has, and what to say of it."""
        editor, level = LevelEditor(self._file.path, edition.definition), request.level
        match request:
            case SaveLevel():
                if edition.layouts[level - 1 : level] != [request.layout]:
                    raise FileChangedError(self._file.path)
                edit = editor.replace(level, request.draft.to_board(edition.definition))
                return edit, level, f"Saved level {level}."
            case InsertLevel():
                edit = editor.insert(level, request.draft.to_board(edition.definition))
                return edit, level + 1, f"Added level {level + 1}."
            case MoveLevel():
                return editor.move(level, request.to), request.to, f"Level {level} is now {request.to}."
            case DeleteLevel():
                return editor.delete(level), level, f"Deleted level {level}."

    def _record(self, request: RecordWin, edition: Edition) -> str:
        if self._file.is_bundled:
            raise InputError("the solutions of a bundled game cannot be changed")
        game, level = edition.game, request.level
        if request.draft and request.draft.to_board(game.definition) != game.board(level):
            raise InputError("the board that you won is not in the file; save it first")
        record = record_solution(solutions_path(self._file.path), game, level, request.moves)
        return f"Recorded `{record.moves}` for level {level}."
