"""One tab's conversation about the file that its author is working on."""

import asyncio
from collections.abc import Mapping
from contextlib import aclosing
from functools import partial

from puzzlewright.authoring import Record
from puzzlewright.authoring.spelling import spell
from puzzlewright.engine import Board
from puzzlewright.engine.legend import Legend
from puzzlewright.errors import InputError
from puzzlewright.files import FileChangedError
from puzzlewright.web import handover
from puzzlewright.web.channel import Channel, Fields, sentence
from puzzlewright.web.draft import Draft
from puzzlewright.web.edition import Edition
from puzzlewright.web.game_file import Change, GameFile
from puzzlewright.web.searches import Searches
from puzzlewright.web.workbench import curve, painter, protocol, sounds, sprites, views
from puzzlewright.web.workbench.saving import Saver
from puzzlewright.web.workbench.survey import LevelFinding, known_ratings, read_records, survey
from puzzlewright.web.workbench.trace import Tracker

NO_TOKEN = "To save, open the whole address that `puzzlewright play` printed, with its ?token=."


class WorkbenchSession:
    def __init__(self, channel: Channel, file: GameFile, searches: Searches, saver: Saver) -> None:
        self._channel = channel
        self._file = file
        self._searches = searches
        self._first_surveyed: int | None = None
        self._tracker: Tracker | None = None
        self._saver = saver
        self._records: Mapping[int, Record] | None = None
        self._announced: Edition | None = None
        """The edition that the page knows of."""
        self._announced_ids: list[str] = []
        """Twin levels can change places with no new revision."""

    async def run(self) -> None:
        self._file.listeners.add(self._on_change)
        self._file.tabs.append(self._go_to)
        try:
            await self._send_file()
            await self._channel.listen(protocol.REQUESTS, self._handle)
        finally:
            self._file.listeners.remove(self._on_change)
            self._file.tabs.remove(self._go_to)

    def _go_to(self, level: int) -> None:
        self._channel.start("go_to", lambda: self._channel.send("go_to", {"level": level}))

    async def _handle(self, request: protocol.WorkbenchRequest) -> None:
        if isinstance(request, protocol.ShowLine | protocol.RecordWin):
            # These can take seconds, in which the author plays on.
            await self._channel.reply_later(f"request {request.id}", request, lambda: self._answer(request))
        else:
            await self._channel.reply(request, self._answer(request))

    async def _answer(self, request: protocol.WorkbenchRequest) -> Fields:
        match request:
            case protocol.Survey():
                self._first_surveyed = request.first
                self._channel.start("survey", self._survey)
            case protocol.TraceRequest():
                return await asyncio.to_thread(self._trace, request)
            case protocol.LevelRequest():
                return {"draft": self._draft(request)}
            case protocol.RowsRequest():
                return spell(request.draft.to_board(self._edition.definition))._asdict()
            case protocol.DraftSearch() | protocol.FillRequest():
                name = {"judge": "judgement", "fill": "fillers"}.get(request.type, "offers")
                self._channel.start(name, partial(self._search, name, request))
            case protocol.SpritesOrSounds():
                view = sprites.sprites_view if request.type == "sprites" else sounds.sounds_view
                return await asyncio.to_thread(view, self._edition.definition)
            case protocol.CurveRequest():
                edition = self._edition
                ratings = await asyncio.to_thread(known_ratings, self._file, edition)
                return curve.curve_view(edition.game, ratings, request.width)
            case protocol.ShowLine():
                place = self._file.path, request.line, request.column, self._file.handover_folder
                if not await asyncio.to_thread(handover.open_line, *place):
                    raise InputError(
                        f"open {self._file.name} in an editor that runs `puzzlewright lsp` first"
                    )
            case protocol.StopRequest():
                self._channel.stop(request.work)
            case _:
                if not self._channel.may_write:
                    raise InputError(NO_TOKEN)
                try:
                    return await self._saver.write(request)
                finally:
                    # The page must know of the new version before it hears of the level's number in it.
                    await self._send_file()
        return {}

    @property
    def _edition(self) -> Edition:
        if self._file.edition is None:
            raise InputError("the game does not compile")
        return self._file.edition

    def _trace(self, request: protocol.TraceRequest) -> Fields:
        edition, position = self._edition, request.position
        if position.revision not in {None, edition.revision}:
            level = self._file.follow(position.level, position.revision, position.layout)
            position = position.model_copy(update={"level": level, "layout": edition.layouts[level - 1]})
        if position.draft:
            position = position.model_copy(
                update={"draft": position.draft.renamed(self._file.lineage.renamed)}
            )
        tracker = self._tracker
        if not (tracker and tracker.can_reach(edition, position)):
            tracker = self._tracker = Tracker(edition, position)
        tracker.go_to(position)
        view = {**tracker.view(), "level": position.level, "revision": edition.revision}
        if request.line:
            try:
                view["why_not"] = tracker.why_not(request.line).row()
            except InputError as error:
                view["why_not"] = {"line": request.line, "text": sentence(error), "cells": [], "failures": []}
        return view

    def _draft(self, request: protocol.LevelRequest) -> Draft:
        edition = self._edition
        if request.revision != edition.revision:
            raise FileChangedError(self._file.path)
        board, definition = edition.game.board(request.level), edition.definition
        # A level with an unknown glyph has no background from there on.
        layer = Legend(definition).background_layer
        cells = [cell if cell & layer else cell | definition.background for cell in board.cells]
        return Draft.from_board(Board.from_cells(definition, board.width, board.height, cells))

    async def _search(self, name: str, request: protocol.SearchRequest) -> None:
        record = (
            (self._records or {}).get(request.level or 0)
            if isinstance(request, protocol.JudgeRequest)
            else None
        )
        try:
            work = partial(painter.search, self._edition.game, request, record)
            async with aclosing(self._searches.stream(work)) as reports:
                async for found in reports:
                    await self._channel.send(name, {**found, "serial": request.serial})
        except InputError as error:
            await self._channel.send(name, {"fault": sentence(error), "serial": request.serial})

    def _on_change(self, change: Change) -> None:
        if change == "file":
            self._channel.start("file", self._send_file)
        elif change == "solutions":
            self._channel.start("survey", self._survey)

    async def _send_file(self) -> None:
        await self._channel.send("file", {**views.file_view(self._file), "undo": self._saver.last_change})
        edition, ids, known = self._file.edition, self._file.lineage.ids, self._announced
        self._announced = edition
        if edition and not (known and known.revision == edition.revision and self._announced_ids == ids):
            self._announced_ids = ids
            obstacle = self._saver.obstacle(edition) or (None if self._channel.may_write else NO_TOKEN)
            view = views.edition_view(self._file, edition)
            await self._channel.send("edition", {**view, "cannot_save": obstacle})
        self._channel.start("survey", self._survey)

    async def _survey(self) -> None:
        edition, first = self._announced, self._first_surveyed
        if edition is None or first is None:
            return
        try:
            records, fault = await asyncio.to_thread(read_records, self._file, edition), None
        except InputError as error:
            records, fault = None, str(error)
        self._records = records
        await self._channel.send("solutions", {"fault": fault})
        async for finding in survey(self._file, edition, records, first, self._searches):
            kind = "finding" if isinstance(finding, LevelFinding) else "rating"
            await self._channel.send(kind, {**finding._asdict(), "revision": edition.revision})
