"""One tab's conversation about one game."""

import asyncio
from collections.abc import Callable
from functools import partial

from puzzlewright.errors import InputError
from puzzlewright.web import views
from puzzlewright.web.attempt import Attempt, resume
from puzzlewright.web.channel import Channel, Fields, sentence
from puzzlewright.web.edition import Edition
from puzzlewright.web.game_file import Change, GameFile
from puzzlewright.web.progress import add_win, set_bookmark, visit_level
from puzzlewright.web.protocol import REQUESTS, Advise, Cancel, GameRequest, Mark, Open, Refresh, Step
from puzzlewright.web.questions import Questions
from puzzlewright.web.searches import Searches
from puzzlewright.web.store import Progress, StoreError, Win


class Session:
    def __init__(self, channel: Channel, file: GameFile, searches: Searches) -> None:
        self._channel = channel
        self._file = file
        self._searches = searches
        self._questions = Questions(channel, searches)
        self._attempt: Attempt | None = None
        self._announced: Edition | None = None
        """The edition that the page knows of."""

    async def run(self) -> None:
        self._file.listeners.add(self._on_change)
        try:
            # The title screen's menu depends on the progress, so that goes first.
            await self._send_progress()
            await self._send_game()
            await self._channel.listen(REQUESTS, self._handle)
        finally:
            self._file.listeners.remove(self._on_change)

    async def _handle(self, request: GameRequest) -> None:
        if isinstance(request, Advise):
            await self._channel.reply_later("advice", request, partial(self._advise, request))
        else:
            await self._channel.reply(request, self._answer(request))

    async def _answer(self, request: GameRequest) -> Fields:
        match request:
            case Open():
                return await self._open(request)
            case Step():
                return await self._step(request.step)
            case Cancel():
                self._channel.stop("advice")
            case Mark():
                self._save(partial(set_bookmark, edition=self._edition, screen=request.screen))
            case Refresh():
                self._on_change("progress")
        return {}

    @property
    def _edition(self) -> Edition:
        if self._announced is None:
            raise InputError("the game does not compile")
        return self._announced

    @property
    def _open_attempt(self) -> Attempt:
        if self._attempt is None:
            raise InputError("no level is open")
        return self._attempt

    async def _open(self, request: Open) -> Fields:
        self._channel.stop("advice")
        self._attempt = None
        position = request.position
        if position.revision not in {None, self._edition.revision} and self._edition is self._file.edition:
            level = self._file.follow(position.level, position.revision, position.layout)
            position = position.model_copy(update={"level": level})
        attempt, notice = await asyncio.to_thread(resume, self._edition, position)
        self._attempt = attempt
        # A level that is only being opened again has had its sounds and its bookmark.
        is_new = request.position.revision is None
        if is_new or attempt.play.won:
            self._record(attempt)
        view = views.turn_view(attempt, None, attempt.play.opening if is_new else ())
        return {**view, "position": attempt.position, "notice": notice}

    async def _step(self, step: str) -> Fields:
        attempt = self._open_attempt
        before = attempt.now.board
        if not await asyncio.to_thread(attempt.step, step):
            return {"discarded": True}
        if attempt.play.won or attempt.last_turns[0].checkpoint:
            self._record(attempt)
        return views.turn_view(attempt, before, attempt.last_turns)

    async def _advise(self, request: Advise) -> Fields:
        return await self._questions.answer(request.question, self._open_attempt)

    def _record(self, attempt: Attempt) -> None:
        edition, level = attempt.edition, attempt.position.level
        if attempt.play.won:
            win = Win(count=attempt.now.moves, position=attempt.position, puzzle=edition.puzzles[level - 1])
            self._save(partial(add_win, edition=edition, win=win))
        else:
            self._save(partial(visit_level, edition=edition, level=level, checkpoint=attempt.checkpoint))

    def _save(self, change: Callable[[Progress], None]) -> None:
        """Changes the stored progress without keeping the player waiting for the disk."""

        def save() -> None:
            with self._file.store.change() as progress:
                change(progress)

        def report(saving: asyncio.Future[None]) -> None:
            if isinstance(error := saving.exception(), StoreError):
                self._channel.start("trouble", partial(self._send_trouble, error))
            else:
                saving.result()
                self._file.announce("progress")

        asyncio.wrap_future(self._file.clerk.submit(save)).add_done_callback(report)

    def _on_change(self, change: Change) -> None:
        if change != "solutions":
            self._channel.start(change, self._send_edit if change == "file" else self._send_progress)

    async def _send_edit(self) -> None:
        await self._send_game()
        self._on_change("progress")

    async def _send_game(self) -> None:
        edition = self._file.edition
        if edition and not (self._announced and self._announced.revision == edition.revision):
            self._announced = edition
            await self._channel.send("game", views.game_view(self._file, edition))

    async def _send_progress(self) -> None:
        if not (edition := self._file.edition):
            return
        try:
            progress = await asyncio.shield(
                asyncio.wrap_future(self._file.clerk.submit(self._file.store.read))
            )
        except StoreError as error:
            await self._send_trouble(error)
        else:
            await self._channel.send(
                "progress", await asyncio.to_thread(views.progress_view, progress, edition)
            )

    async def _send_trouble(self, error: InputError) -> None:
        await self._channel.send("trouble", {"text": sentence(error)})
