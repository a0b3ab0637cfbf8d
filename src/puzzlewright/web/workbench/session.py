"""One tab's conversation about the file that its author is working on."""

import asyncio

from puzzlewright.errors import InputError
from puzzlewright.web.channel import Channel, Fields, sentence
from puzzlewright.web.edition import Edition
from puzzlewright.web.game_file import Change, GameFile
from puzzlewright.web.searches import Searches
from puzzlewright.web.workbench import views
from puzzlewright.web.workbench.protocol import REQUESTS, Survey, TraceRequest, WorkbenchRequest
from puzzlewright.web.workbench.survey import read_records, survey
from puzzlewright.web.workbench.trace import Tracker


class WorkbenchSession:
    def __init__(self, channel: Channel, file: GameFile, searches: Searches) -> None:
        self._channel = channel
        self._file = file
        self._searches = searches
        self._first_surveyed: int | None = None
        self._tracker: Tracker | None = None
        self._announced: Edition | None = None
        """The edition that the page knows of."""

    async def run(self) -> None:
        self._file.listeners.add(self._on_change)
        try:
            await self._send_file()
            await self._channel.listen(REQUESTS, self._handle)
        finally:
            self._file.listeners.remove(self._on_change)

    async def _handle(self, request: WorkbenchRequest) -> None:
        await self._channel.reply(request, self._answer(request))

    async def _answer(self, request: WorkbenchRequest) -> Fields:
        match request:
            case Survey():
                self._first_surveyed = request.first
                self._channel.start("survey", self._survey)
            case TraceRequest():
                return await asyncio.to_thread(self._trace, request)
        return {}

    @property
    def _edition(self) -> Edition:
        if self._file.edition is None:
            raise InputError("the game does not compile")
        return self._file.edition

    def _trace(self, request: TraceRequest) -> Fields:
        edition, position = self._edition, request.position
        if position.revision not in {None, edition.revision}:
            level = self._file.follow(position.level, position.revision, position.layout)
            position = position.model_copy(update={"level": level, "layout": edition.layouts[level - 1]})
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

    def _on_change(self, change: Change) -> None:
        if change == "file":
            self._channel.start("file", self._send_file)
        elif change == "solutions":
            self._channel.start("survey", self._survey)

    async def _send_file(self) -> None:
        await self._channel.send("file", views.file_view(self._file))
        edition = self._file.edition
        if edition and not (self._announced and self._announced.revision == edition.revision):
            self._announced = edition
            await self._channel.send("edition", views.edition_view(self._file, edition))
        self._channel.start("survey", self._survey)

    async def _survey(self) -> None:
        edition, first = self._announced, self._first_surveyed
        if edition is None or first is None:
            return
        try:
            records, fault = await asyncio.to_thread(read_records, self._file, edition), None
        except InputError as error:
            records, fault = None, str(error)
        await self._channel.send("solutions", {"fault": fault})
        async for finding in survey(self._file, edition, records, first, self._searches):
            await self._channel.send("finding", {**finding._asdict(), "revision": edition.revision})
