"""One WebSocket, seen as requests with replies, news that comes unasked, and tasks that end with it.

A request is `{"type": ..., "id": n, ...}`. Its reply is `{"type": "reply", "id": n, ...}`, with `error`
in place of the rest if it was refused. News has any other `type`, and no `id`.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any, TypeAlias, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import to_json
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from puzzlewright.errors import InputError
from puzzlewright.web.guard import may_write

Fields: TypeAlias = Mapping[str, Any]
"""The body of a reply or of news. Values may be anything that pydantic can write as JSON."""

log = logging.getLogger(__name__)


class Request(BaseModel):
    id: int


AnyRequest = TypeVar("AnyRequest", bound=Request)


class Channel:
    def __init__(self, websocket: WebSocket) -> None:
        self._websocket = websocket
        self.may_write = may_write(websocket)
        self._tasks: dict[str, asyncio.Task[None]] = {}

    async def send(self, kind: str, fields: Fields) -> None:
        """Sends a message, unless the page has gone."""
        # Starlette and uvicorn raise RuntimeError for a socket that they have already closed.
        with suppress(WebSocketDisconnect, RuntimeError):
            await self._websocket.send_text(to_json({"type": kind, **fields}, inf_nan_mode="null").decode())

    async def reply(self, request: Request, answer: Awaitable[Fields]) -> None:
        """Awaits the answer and sends it. Every request gets exactly one reply, whatever goes wrong."""
        fields: Fields = {"error": "Cancelled."}
        try:
            fields = await answer
        except InputError as error:
            fields = {"error": sentence(error)}
        except Exception:
            log.exception("could not answer a request of the page")
            fields = {"error": "Something went wrong in puzzlewright. The terminal has the details."}
        finally:
            await self.send("reply", {**fields, "id": request.id})

    async def reply_later(self, name: str, request: Request, answer: Callable[[], Awaitable[Fields]]) -> None:
        """Lets the answer run up to its first wait, and then goes on without it, as `start` does."""
        self.start(name, lambda: self.reply(request, answer()))
        await asyncio.sleep(0)

    def start(self, name: str, work: Callable[[], Awaitable[None]]) -> None:
        """Runs work beside the requests, in place of any earlier work of that name."""

        async def run() -> None:
            try:
                await work()
            except Exception:
                log.exception("the %s stopped", name)

        self.stop(name)
        self._tasks[name] = asyncio.create_task(run())

    def stop(self, name: str) -> None:
        if task := self._tasks.pop(name, None):
            task.cancel()

    async def listen(
        self, requests: TypeAdapter[AnyRequest], handle: Callable[[AnyRequest], Awaitable[None]]
    ) -> None:
        """Handles requests one by one until the page goes."""
        try:
            while self._websocket.application_state == WebSocketState.CONNECTED:
                message = await self._websocket.receive()
                if message["type"] == "websocket.disconnect":
                    break
                text = message.get("text") or ""
                try:
                    request = requests.validate_json(text)
                except ValidationError as error:
                    await self._refuse(text, error)
                else:
                    await handle(request)
        finally:
            for name in list(self._tasks):
                self.stop(name)

    async def _refuse(self, text: str, error: ValidationError) -> None:
        try:
            request_id = Request.model_validate_json(text).id
        except ValidationError:
            request_id = None
        await self.send("reply", {"id": request_id, "error": f"Bad request: {first_fault(error)}."})


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    return ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]]))


def sentence(error: Exception) -> str:
    """An error's message, with a capital and a full stop."""
    text = str(error)
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?")) else ".")
