"""What an open tab gives to another program that takes the server's port."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect
from support.web import Server, game_text, wait_until

from puzzlewright.web.server import HOST

pytestmark = pytest.mark.slow


@contextmanager
def impostor(port, relay):
    """Yields all that it hears. It passes a challenge on to a real server, and otherwise sends a page."""
    heard = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            is_challenge = self.path.startswith("/proof")
            body = relay.get(self.path, query="").body if is_challenge else b"<p>Hello"
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(body)
            heard.append(f"{self.path}\n{self.headers}")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((HOST, port), Handler) as listener:
        threading.Thread(target=listener.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield heard
        finally:
            listener.shutdown()


def test_nothing_that_lasts_reaches_the_next_owner_of_the_port(serve, visit, cleanup):
    server = serve(game_text("P*O", "P*.O"))
    page = visit(server)
    expect(page.locator("#verdicts > li")).to_have_count(2)
    assert "token" not in page.url
    old = server.secret
    # The same user's server, pushed to another port by the impostor.
    other = Server(server.path, server.progress_folder)
    cleanup.callback(other.stop)
    server.stop()

    with impostor(server.port, other) as heard:
        wait_until(lambda: len(heard) >= 6)
        assert all(request.startswith("/proof?") for request in heard)
        assert not any(secret in "".join(heard) for secret in (old.token, old.cookie, old.port_key))
        # Its own page has the same origin, and so can read the browser's storage.
        theirs = page.context.new_page()
        theirs.goto(server.url)
        heard.append(json.dumps(theirs.evaluate("[{ ...localStorage }, { ...sessionStorage }]")))
        theirs.close()

    server.start()
    expect(page.locator("#offline")).to_be_hidden()
    cookie_name = server.get("/").headers["Set-Cookie"].split("=")[0]
    loot = set(re.findall("[0-9a-f]{32,}", "".join(heard)))
    assert old.cookie in loot and old.port_key not in loot
    for secret in loot:
        assert server.get("/", {"Cookie": f"{cookie_name}={secret}"}, query=f"?token={secret}").status == 403

    # The tab can write again, after a reload too.
    page.reload()
    page.locator("#paint").click()
    expect(page.locator("#sheet-name")).to_have_text("Level 1")
    page.locator("#move-later").click()
    wait_until(lambda: server.path.read_text() == game_text("P*.O", "P*O"))
