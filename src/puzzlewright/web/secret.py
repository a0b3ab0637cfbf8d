"""The secrets by which the server knows its user, and an open tab knows its server.

Once the server stops, any program may take its port, and with it all that the browser sends there or has
stored for that address. So the token and the cookie are good for one run. What lasts is a key that an open
tab holds in memory, and never sends (`static/common/access.js`):

    port key = HMAC(the user's key, port)
    token    = HMAC(port key, "token" run)             `run` is random, and no secret
    proof    = HMAC(port key, "proof" run challenge)   the tab chooses the challenge

A tab that has lost its server asks for `run` and a proof, and only if the proof is right works out the new
token. The port is part of the key, so that an impostor cannot fetch the proof from a server on another port.
"""

import hmac
import secrets
from pathlib import Path

import platformdirs
from filelock import FileLock

from puzzlewright.errors import InputError
from puzzlewright.files import replace_file

SECRET_BYTES = 24


def default_key_path() -> Path:
    return platformdirs.user_data_path("puzzlewright", appauthor=False) / "key"


def stored_key(path: Path) -> str:
    """The user's key, made on first use. Where it cannot be stored, a fresh one serves for this run."""
    fresh = secrets.token_hex(SECRET_BYTES)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            path.touch(0o600)
            path.chmod(0o600)
            key = path.read_bytes().strip()
            if len(key) == len(fresh) and key.isalnum():
                return key.decode()
            replace_file(path, fresh.encode())
    except (OSError, InputError):
        pass
    return fresh


def _signed(key: str, text: str) -> str:
    return hmac.new(key.encode(), text.encode(errors="replace"), "sha256").hexdigest()[: 2 * SECRET_BYTES]


def _same(given: str | None, wanted: str) -> bool:
    return given is not None and hmac.compare_digest(given.encode(errors="replace"), wanted.encode())


class Secret:
    """One run's token, and the two lesser proofs that stand in for it where others might see it.

    A browser sends a cookie to every port of a host, so the cookie only reads; writing takes the token.
    Other users can see the command line that opens a browser, so that carries a ticket, good for one use.
    """

    def __init__(self, key: str, port: int) -> None:
        self.port = port
        self.port_key = _signed(key, str(port))
        self.run = secrets.token_hex(SECRET_BYTES)
        self.token = _signed(self.port_key, f"token {self.run}")
        self.cookie = _signed(self.token, "cookie")
        self._ticket: str | None = None

    def proof(self, challenge: str) -> str:
        return _signed(self.port_key, f"proof {self.run} {challenge}")

    def is_token(self, given: str | None) -> bool:
        return _same(given, self.token)

    def is_cookie(self, given: str | None) -> bool:
        return _same(given, self.cookie)

    def new_ticket(self) -> str:
        self._ticket = secrets.token_hex(SECRET_BYTES)
        return self._ticket

    def redeem(self, given: str | None) -> bool:
        if self._ticket is None or not _same(given, self._ticket):
            return False
        self._ticket = None
        return True
