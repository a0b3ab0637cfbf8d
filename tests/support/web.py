"""A real server in a thread, a client for its WebSocket, and small games to serve."""

import http.client
import json
import os
import threading
import time
from itertools import count

from websockets.sync.client import connect

from puzzlewright.web.app import create_app
from puzzlewright.web.secret import Secret, stored_key
from puzzlewright.web.server import HOST, create_server, listen

PATIENCE = int(os.environ.get("PUZZLEWRIGHT_PATIENCE", "120"))
"""Seconds to wait for anything. The first turn on a machine compiles the engine."""

PUSH = "[ > Player | Crate ] -> [ > Player | > Crate ]"


def game_text(*levels, prelude="title Crates", rules=PUSH, sounds="", win="all Target on Crate"):
    """Sokoban with a spare object, `Flag` (`F`). Rows of a level are separated by `/`."""
    screens = "\n\n".join(
        level if level.startswith("message") else level.replace("/", "\n") for level in levels
    )
    if "key_repeat_interval" not in prelude:
        # On a busy machine, a key can stay down for long enough to repeat.
        prelude += "\nkey_repeat_interval 600"
    return f"""{prelude}

OBJECTS
Background
#000080

Target
#00ff00

Flag
#ffff00

Wall
#808080

Player
#ff0000

Crate
#ff8000

LEGEND
. = Background
O = Target
F = Flag
# = Wall
P = Player
* = Crate

SOUNDS
{sounds}

COLLISIONLAYERS
Background
Target, Flag
Wall, Player, Crate

RULES
{rules}

WINCONDITIONS
{win}

LEVELS
{screens}
"""


def open_room(crates=12):
    """A level that no search finishes: one crate is shut in, and the others have room to roam."""
    rows = ["P", "", ".." + "*." * crates, "", "", ".." + "O." * crates, "", ".." + "*." * crates]
    rows += ["", "O." * crates, "", "####", "O*.#"]
    return "/".join(row.ljust(2 * crates + 4, ".") for row in rows)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return outcome


class Server:
    def __init__(self, path, progress_folder):
        self.path = path
        self.progress_folder = progress_folder
        self.port = 0
        self.start()

    @property
    def url(self):
        return f"http://{HOST}:{self.port}/"

    @property
    def query(self):
        return f"?token={self.secret.token}"

    def start(self):
        listener = listen(self.port)
        self.port = listener.getsockname()[1]
        self.secret = Secret(stored_key(self.progress_folder.with_name("key")), self.port)
        self._server = create_server(create_app(self.path, self.progress_folder, self.secret))
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        wait_until(lambda: self._server.started)

    def stop(self):
        self._server.should_exit = True
        self._thread.join(PATIENCE)
        assert not self._thread.is_alive()

    def save(self, text):
        self.path.write_text(text, encoding="utf-8")

    def get(self, path, headers=None, method="GET", body=None, query=None):
        connection = http.client.HTTPConnection(HOST, self.port, timeout=PATIENCE)
        try:
            connection.request(method, path + (self.query if query is None else query), body, headers or {})
            response = connection.getresponse()
            response.body = response.read()
            return response
        finally:
            connection.close()

    def connect(self, path="socket", query=None, **options):
        path += self.query if query is None else query
        return connect(f"ws://{HOST}:{self.port}/{path}", proxy=None, open_timeout=PATIENCE, **options)


class Tab:
    """Talks to the server as the page does."""

    def __init__(self, socket):
        self.socket = socket
        self._ids = count(1)
        self._unread = []

    def send(self, kind, **fields):
        request_id = next(self._ids)
        self.socket.send(json.dumps({"type": kind, "id": request_id, **fields}))
        return request_id

    def ask(self, kind, **fields):
        return self.next("reply", id=self.send(kind, **fields))

    def next(self, kind, **wanted):
        """The first message not yet taken that has this type and these fields."""
        wanted = {"type": kind, **wanted}
        for index in count():
            if index == len(self._unread):
                self._unread.append(json.loads(self.socket.recv(PATIENCE)))
            if wanted.items() <= self._unread[index].items():
                return self._unread.pop(index)
        return None
