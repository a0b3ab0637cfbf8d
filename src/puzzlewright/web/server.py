"""Listening on loopback, and running the application there."""

import errno
import socket
import sys
import threading
from contextlib import suppress
from urllib.parse import urlencode

import uvicorn
from starlette.types import ASGIApp

from puzzlewright.errors import InputError
from puzzlewright.search import prepare

HOST = "127.0.0.1"
MAX_MESSAGE_BYTES = 1 << 20


class BusyPortError(InputError):
    """Another program is listening there."""


def listen(port: int) -> socket.socket:
    """A socket that already accepts connections. Port 0 stands for any free one."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise BusyPortError(f"port {port} is in use; choose another with --port") from error
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from error
    # Connections inherit this. Without it, a reply that follows another message waits some 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket | int, **query: str) -> str:
    """Of a listener, or of a port."""
    port = listener if isinstance(listener, int) else listener.getsockname()[1]
    return f"http://{HOST}:{port}/?{urlencode(query)}"


def create_server(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        ws="websockets-sansio",
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        proxy_headers=False,
        server_header=False,
        log_level="warning",
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)


def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Runs until the process is interrupted."""
    # A key press changes threads several times, and each time waits this long for any that is busy in Python.
    sys.setswitchinterval(0.0005)
    threading.Thread(target=_warm_up, daemon=True).start()
    create_server(app).run([listener])


def _warm_up() -> None:
    """Loads the kernels while the player reads the title. A failure will show again on first use."""
    with suppress(RuntimeError):
        prepare()
