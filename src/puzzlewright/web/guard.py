"""Keeps other web sites away from the server, and other sites' content out of the page."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

# Any port is allowed, since a tunnel may change it. It is the name that a DNS rebinding cannot fake.
LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)

RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def refusal(headers: Headers) -> str | None:
    """Why a request may not be served, or None if it may."""
    host = headers.get("host", "")
    if not LOOPBACK_HOST.fullmatch(host):
        return "This server answers only to 127.0.0.1 and localhost."
    is_foreign = headers.get("origin", f"http://{host}").lower() != f"http://{host}".lower()
    # A picture or a frame on another site comes without an Origin. Following a link from one is fine.
    is_embedded = headers.get("sec-fetch-site") in {"cross-site", "same-site"} and (
        headers.get("sec-fetch-dest") != "document"
    )
    if is_foreign or is_embedded:
        return "This server answers only to its own pages."
    if headers.get("content-length", "0") != "0" or "transfer-encoding" in headers:
        return "This server takes no request body."
    return None


class Guard:
    """ASGI middleware that applies `refusal` to HTTP and WebSocket requests alike."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(RESPONSE_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] != "lifespan" and (reason := refusal(Headers(scope=scope))):
            is_http = scope["type"] == "http"
            app = PlainTextResponse(reason, 403, {"Connection": "close"}) if is_http else WebSocketClose()
        await app(scope, receive, send_with_headers)
