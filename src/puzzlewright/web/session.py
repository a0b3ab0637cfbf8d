"""What one tab's player needs of the server: the game as it changes, its levels, and the stored progress."""

import asyncio
from base64 import b64encode

from puzzlewright.errors import InputError
from puzzlewright.wasm import pack_levels
from puzzlewright.web.channel import Channel, Fields, sentence
from puzzlewright.web.edition import Edition
from puzzlewright.web.game_file import Change, GameFile
from puzzlewright.web.protocol import REQUESTS, GameRequest, GetKeyMoves, GetProgress, GetTables
from puzzlewright.web.store import StoreError
from puzzlewright.web.views import game_view, key_moves_view


class Session:
    def __init__(self, channel: Channel, file: GameFile) -> None:
        self._channel = channel
        self._file = file
        self._announced: Edition | None = None
        """The edition that the page knows of."""

    async def run(self) -> None:
        self._file.listeners.add(self._on_change)
        try:
            await self._send_game()
            await self._channel.listen(REQUESTS, self._handle)
        finally:
            self._file.listeners.remove(self._on_change)

    async def _handle(self, request: GameRequest) -> None:
        await self._channel.reply(request, asyncio.to_thread(self._answer, request))

    def _answer(self, request: GameRequest) -> Fields:
        match request:
            case GetTables():
                return {"tables": b64encode(self._tables(request)).decode()}
            case GetKeyMoves():
                game = self._edition(request.revision).game
                board = request.draft.to_board(game.definition)
                return {"key_moves": key_moves_view(game, board, request.moves, request.seed)}
            case GetProgress():
                return self._progress()
        self._file.store.merge(request.entries)
        return {}

    def _edition(self, revision: str) -> Edition:
        edition = self._announced
        if edition is None:
            raise InputError("the game does not compile")
        if edition.revision != revision:
            raise InputError("the game has changed")
        return edition

    def _tables(self, request: GetTables) -> bytes:
        edition = self._edition(request.revision)
        draft = request.draft and request.draft.renamed(self._file.lineage.renamed)
        start = draft.to_board(edition.definition) if draft else request.level
        return pack_levels(edition.game, [start])

    def _progress(self) -> Fields:
        try:
            return {"entries": self._file.store.read(), "fault": None}
        except StoreError as error:
            return {"entries": {}, "fault": sentence(error)}

    def _on_change(self, change: Change) -> None:
        if change == "file":
            self._channel.start("game", self._send_game)

    async def _send_game(self) -> None:
        edition = self._file.edition
        if edition and not (self._announced and self._announced.revision == edition.revision):
            progress = await asyncio.to_thread(self._progress)
            self._announced = edition
            game = game_view(edition, self._file.key, self._file.lineage)
            await self._channel.send("game", {"game": game, "progress": progress})
