"""Keeps other users and web sites away from the server, and other sites' content out of the page."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from puzzlewright.web.secret import Secret

# Any port is allowed, since a tunnel may change it. It is the name that a DNS rebinding cannot fake.
LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)

RESPONSE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "strict-origin",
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


def may_write(connection: HTTPConnection) -> bool:
    """Whether a request that the guard let through came with the token itself."""
    return bool(connection.scope["has_token"])


def _cookie_name(request: HTTPConnection) -> str:
    """The ports of a host share their cookies, and servers must not overwrite each other's."""
    return f"puzzlewright-{request.headers['host'].rpartition(':')[2].strip(']')}"


class Guard:
    """ASGI middleware that asks for the secret and applies `refusal`, to HTTP and WebSocket alike."""

    def __init__(self, app: ASGIApp, secret: Secret) -> None:
        self._app = app
        self._secret = secret

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request, secret = HTTPConnection(scope), self._secret
        scope["has_token"] = secret.is_token(request.query_params.get("token"))

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in RESPONSE_HEADERS.items():
                    headers.setdefault(name, value)
                if scope["has_token"] and not refusal(request.headers):
                    cookie = f"{_cookie_name(request)}={secret.cookie}; Path=/; HttpOnly; SameSite=Strict"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        await self._responder(request)(scope, receive, send_with_headers)

    def _responder(self, request: HTTPConnection) -> ASGIApp:
        secret, is_http = self._secret, request.scope["type"] == "http"
        reason = refusal(request.headers)
        if not reason:
            if is_http and secret.redeem(request.query_params.get("ticket")):
                return RedirectResponse(f"/?token={secret.token}", 303)
            if is_http and request.scope["path"] == "/proof":
                proof = secret.proof(request.query_params.get("challenge", ""))
                return JSONResponse({"run": secret.run, "proof": proof})
            if is_http and request.scope["path"] == "/key" and may_write(request):
                return JSONResponse({"key": secret.port_key}, headers={"Cache-Control": "no-store"})
            if may_write(request) or secret.is_cookie(request.cookies.get(_cookie_name(request))):
                return self._app
            reason = "Open the whole address that `puzzlewright play` printed this time, with its ?token=."
        return PlainTextResponse(reason, 403, {"Connection": "close"}) if is_http else WebSocketClose()
