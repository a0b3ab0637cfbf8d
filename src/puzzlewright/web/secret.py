"""The secret by which the server knows its user."""

import hmac
import secrets
from pathlib import Path

import platformdirs
from filelock import FileLock

from puzzlewright.errors import InputError
from puzzlewright.files import replace_file

TOKEN_BYTES = 24


def default_token_path() -> Path:
    return platformdirs.user_data_path("puzzlewright", appauthor=False) / "token"


def stored_token(path: Path) -> str:
    """The user's token, made on first use. It outlasts the server, so that an open tab outlasts a restart.

    Where it cannot be stored, a fresh one serves for this run.
    """
    fresh = secrets.token_hex(TOKEN_BYTES)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            path.touch(0o600)
            path.chmod(0o600)
            token = path.read_bytes().strip()
            if len(token) == len(fresh) and token.isalnum():
                return token.decode()
            replace_file(path, fresh.encode())
    except (OSError, InputError):
        pass
    return fresh


def _same(given: str | None, wanted: str) -> bool:
    return given is not None and hmac.compare_digest(given.encode(errors="replace"), wanted.encode())


class Secret:
    """A token, and the two lesser proofs that stand in for it where others might see it.

    A browser sends a cookie to every port of a host, so the cookie only reads; writing takes the token.
    Other users can see the command line that opens a browser, so that carries a ticket, good for one use.
    """

    def __init__(self, token: str) -> None:
        self.token = token
        self.cookie = hmac.new(token.encode(), b"cookie", "sha256").hexdigest()
        # Servers with different tokens must not overwrite each other's cookie.
        self.cookie_name = f"puzzlewright-{self.cookie[:8]}"
        self._ticket: str | None = None

    def is_token(self, given: str | None) -> bool:
        return _same(given, self.token)

    def is_cookie(self, given: str | None) -> bool:
        return _same(given, self.cookie)

    def new_ticket(self) -> str:
        self._ticket = secrets.token_hex(TOKEN_BYTES)
        return self._ticket

    def redeem(self, given: str | None) -> bool:
        if self._ticket is None or not _same(given, self._ticket):
            return False
        self._ticket = None
        return True
