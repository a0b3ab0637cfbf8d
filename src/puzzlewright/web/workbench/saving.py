"""The requests that write the author's files, and taking them back."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from puzzlewright.authoring import record_solution, solutions_path
from puzzlewright.authoring.editing import LevelEditor
from puzzlewright.authoring.game_text import FileEdit, GameText
from puzzlewright.authoring.intent import intent_of
from puzzlewright.authoring.saving import renumbered, save
from puzzlewright.authoring.solutions import change_solutions
from puzzlewright.design.needs import check_essential
from puzzlewright.engine import Board
from puzzlewright.engine.replay import replay
from puzzlewright.errors import InputError
from puzzlewright.files import FileChangedError
from puzzlewright.language.definition import Definition
from puzzlewright.search import Limits
from puzzlewright.web.channel import Fields, sentence
from puzzlewright.web.draft import Draft
from puzzlewright.web.edition import Edition
from puzzlewright.web.game_file import GameFile
from puzzlewright.web.workbench import protocol, sounds, sprites
from puzzlewright.web.workbench.survey import read_records

MOST_UNDOS = 100
RECORDING_SECONDS = 10.0
"""For proving which mechanics are essential."""


class OvertakenError(InputError):
    """An edit cannot be taken back, because the author has since changed the same thing."""


class Revertible(NamedTuple):
    edit: FileEdit
    text: str
    """What it does, in the past tense."""
    take_back: Callable[[Definition], FileEdit]
    """For a file that has had other edits since."""
    level: int | None = None
    """The number that its level then has."""
    deleted: str | None = None
    """The id of the level that it deletes."""


class Saver:
    """Writes one game's files, for all its tabs."""

    def __init__(self, file: GameFile) -> None:
        self._file = file
        self._changes: deque[Revertible] = deque(maxlen=MOST_UNDOS)

    @property
    def last_change(self) -> str | None:
        return self._changes[-1].text if self._changes else None

    def obstacle(self, edition: Edition) -> str | None:
        """Why nothing can be saved in this file."""
        try:
            GameText(self._file.path, edition.definition)
        except FileChangedError:
            pass
        except InputError as error:
            return sentence(error)
        return None

    async def write(self, request: protocol.WriteRequest) -> Fields:
        file = self._file
        async with file.lock:
            await file.refresh()
            edition = file.edition
            if edition is None or file.is_broken:
                raise InputError(f"the file {file.name} is broken; mend it first")
            if isinstance(request, protocol.UndoEdit):
                return await self._undo(edition.definition)
            if request.revision != edition.revision:
                raise FileChangedError(file.path)
            if isinstance(request, protocol.RecordWin):
                win = edition, request.level, request.draft, request.moves
                return {"text": await asyncio.to_thread(self._record, *win)}
            change = await asyncio.to_thread(self._prepare, request, edition)
            await self._save(change.edit, lambda: self._changes.append(change))
            text, level = change.text, change.level
            if isinstance(request, protocol.InsertLevel) and request.moves and file.edition:
                added = file.edition, request.level + 1, request.draft, request.moves
                text += f" {await asyncio.to_thread(self._record, *added)}"
        if change.edit.legend:
            text += f" LEGEND gained {', '.join(f'`{line}`' for line in change.edit.legend)}."
        layouts = file.edition.layouts if file.edition else []
        return {"text": text, "level": level, "layout": dict(enumerate(layouts, 1)).get(level or 0)}

    async def _save(self, edit: FileEdit, on_written: Callable[[], object], new: str | None = None) -> None:
        """`new` is the id of a level that comes back."""
        file, ids = self._file, self._file.lineage.ids
        await asyncio.to_thread(save, edit, file.lineage.owners)
        on_written()
        await file.refresh((edit.definition.source, [ids[old - 1] if old else new for old in edit.origins]))

    async def _undo(self, definition: Definition) -> Fields:
        if not self._changes:
            raise InputError("there is no edit to take back")
        change, path = self._changes[-1], self._file.path

        def prepare() -> FileEdit:
            if self._file.lineage.number(change.deleted):
                raise OvertakenError("that level is in the file again")
            is_untouched = path.read_bytes() == change.edit.after
            return change.edit.inverse() if is_untouched else change.take_back(definition)

        try:
            edit = await asyncio.to_thread(prepare)
        except OvertakenError:
            # It must not stand in the way of the edits before it.
            self._changes.pop()
            raise
        await self._save(edit, self._changes.pop, change.deleted)
        return {"text": f"Took back: {change.text}", "level": self._file.lineage.number(change.deleted)}

    def _prepare(
        self, request: protocol.LevelEdit | protocol.SaveSprite | protocol.SaveSound, edition: Edition
    ) -> Revertible:
        match request:
            case protocol.SaveSprite():
                return self._change_sprite(request, edition.definition)
            case protocol.SaveSound():
                return self._change_sound(request, edition.definition)
        return self._change_levels(request, edition)

    def _change_sprite(self, request: protocol.SaveSprite, definition: Definition) -> Revertible:
        path, old = self._file.path, sprites.read_sprite(definition, request.name)

        def take_back(now: Definition) -> FileEdit:
            name = self._file.lineage.renamed.get(request.name, request.name)
            if not old or sprites.read_sprite(now, name) != request.sprite:
                raise OvertakenError("that sprite has changed since, so it was left alone")
            return sprites.replace_sprite(path, now, name, old)

        edit = sprites.replace_sprite(path, definition, request.name, request.sprite)
        return Revertible(edit, f"Saved the sprite of `{request.name}`.", take_back)

    def _change_sound(self, request: protocol.SaveSound, definition: Definition) -> Revertible:
        path, trigger = self._file.path, " ".join(request.trigger.split())
        old = sounds.read_seed(definition, trigger)

        def take_back(now: Definition) -> FileEdit:
            if sounds.read_seed(now, trigger) != request.seed:
                raise OvertakenError("that sound has changed since, so it was left alone")
            return sounds.replace_seed(path, now, trigger, old)

        edit = sounds.replace_seed(path, definition, trigger, request.seed)
        return Revertible(edit, f"Saved `{trigger} {request.seed}`.", take_back)

    def _change_levels(self, request: protocol.LevelEdit, edition: Edition) -> Revertible:
        path, lineage, level = self._file.path, self._file.lineage, request.level
        editor, ids = LevelEditor(path, edition.definition), lineage.ids
        old = Draft.from_board(edition.game.board(level or 1))

        def board(draft: Draft, definition: Definition) -> Board:
            return draft.renamed(lineage.renamed).to_board(definition)

        def after_neighbour() -> int:
            """The number of the nearest of the levels before this one that is still there."""
            return next(filter(None, map(lineage.number, reversed(ids[: level - 1]))), 0)

        def unchanged(number: int | None, draft: Draft, definition: Definition) -> int:
            now = definition.levels[number - 1] if number else None
            was = board(draft, definition)
            if not (number and now and (now.width, now.cells) == (was.width, was.cells)):
                raise OvertakenError("that level has changed since, so it was left alone")
            return number

        match request:
            case protocol.SaveLevel(draft=draft):
                if edition.layouts[level - 1] != request.layout:
                    raise FileChangedError(path)

                def take_back(now: Definition) -> FileEdit:
                    number = unchanged(lineage.number(ids[level - 1]), draft, now)
                    return LevelEditor(path, now).replace(number, board(old, now))

                edit = editor.replace(level, board(draft, edition.definition))
                return Revertible(edit, f"Saved level {level}.", take_back, level)

            case protocol.InsertLevel(draft=draft):
                taken = {*ids, *(own.id for own in lineage.gone)}

                def take_back(now: Definition) -> FileEdit:
                    was = board(draft, now)
                    found = (
                        number
                        for number, (name, own) in enumerate(zip(lineage.ids, now.levels, strict=True), 1)
                        if name not in taken and (own.width, own.cells) == (was.width, was.cells)
                    )
                    return LevelEditor(path, now).delete(unchanged(next(found, None), draft, now))

                edit = editor.insert(level, board(draft, edition.definition))
                return Revertible(edit, f"Added level {level + 1}.", take_back, level + 1)

            case protocol.MoveLevel(to=to):

                def take_back(now: Definition) -> FileEdit:
                    if not (number := lineage.number(ids[level - 1])):
                        raise OvertakenError("that level has left the file")
                    after = after_neighbour()
                    return LevelEditor(path, now).move(number, after + (after < number))

                return Revertible(editor.move(level, to), f"Level {level} is now {to}.", take_back, to)

            case protocol.DeleteLevel():
                under = editor.landmark(level)

                def take_back(now: Definition) -> FileEdit:
                    return LevelEditor(path, now).insert(after_neighbour(), board(old, now), under=under)

                return Revertible(
                    editor.delete(level), f"Deleted level {level}.", take_back, None, ids[level - 1]
                )

    def _record(self, edition: Edition, level: int, draft: Draft | None, moves: str) -> str:
        if self._file.is_bundled:
            raise InputError("the solutions of a bundled game cannot be changed")
        game, lineage = edition.game, self._file.lineage
        won = draft and draft.renamed(lineage.renamed).to_board(game.definition)
        if won and won != game.board(level):
            raise InputError("the board that you won is not in the file; save it first")
        if not replay(game, level, moves).won:
            raise InputError(f"those moves do not win level {level}")
        path, old = solutions_path(self._file.path), (read_records(self._file, edition) or {}).get(level)
        checks = check_essential(game, level, Limits(time_limit=RECORDING_SECONDS), moves=moves)
        # What was proved with more time is not given up for lack of it.
        recorded = intent_of(game, old).essential
        essential = [
            own.need for own in checks if own.needed or (own.needed is None and own.need in recorded)
        ]
        undecided = [own.need for own in checks if own.needed is None and own.need not in recorded]
        if path.exists():
            change_solutions(path, lambda own: renumbered(own, game.definition, lineage.owners(own)))
        record = record_solution(path, game, level, moves, essential=essential)
        lists = {"Essential": essential, "Not decided in time": undecided}
        remarks = "".join(f" {heading}: {', '.join(names)}." for heading, names in lists.items() if names)
        return f"Recorded `{record.moves}` for level {level}.{remarks}"
