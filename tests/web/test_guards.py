import os
import socket

import pytest
from support.web import PATIENCE, game_text
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from puzzlewright.web import app
from puzzlewright.web.secret import Secret, stored_key
from puzzlewright.web.server import MAX_MESSAGE_BYTES, listen

GAME = game_text("P*.O")


def test_it_listens_on_loopback_only():
    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize("query", ["", "?token=", "?token=guess", "?token=%C3%A9%FF", "?ticket="])
def test_nothing_is_served_without_the_secret(serve, query):
    server = serve(GAME)
    for path in ["/", "/catalogue", "/calculator/", "/static/common/base.css", "/missing"]:
        response = server.get(path, query=query)
        assert (response.status, response.headers["Set-Cookie"]) == (403, None)
        assert b"?token=" in response.body
    with pytest.raises(InvalidStatus, match="403"), server.connect(query=query):
        pass


def test_the_address_gives_a_cookie_and_both_end_with_the_run(serve):
    server = serve(GAME)
    query, cookie = server.query, server.get("/").headers["Set-Cookie"]
    assert "HttpOnly" in cookie
    assert server.secret.token not in cookie
    headers = {"Cookie": cookie.split(";")[0]}
    assert server.get("/catalogue", headers, query="").status == 200
    assert server.get("/key", headers, query="").status == 404
    server.stop()
    server.start()
    assert server.get("/catalogue", headers, query=query).status == 403


def test_a_proof_holds_for_one_port():
    assert Secret("key", 8517).port_key == Secret("key", 8517).port_key != Secret("key", 8518).port_key


def test_a_ticket_works_once(serve):
    server = serve(GAME)
    query = f"?ticket={server.secret.new_ticket()}"
    assert server.get("/", query=query).headers["Location"] == f"/{server.query}"
    assert server.get("/", query=query).status == 403


def test_the_key_is_private_and_a_damaged_one_is_replaced(tmp_path):
    path = tmp_path / "data" / "key"
    key = stored_key(path)
    assert stored_key(path) == key
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0
    path.write_text("")
    assert stored_key(path) == path.read_text() not in {"", key}
    assert len(stored_key(path / "not a folder")) == len(key)


def test_only_loopback_names_are_served(serve):
    server = serve(GAME)
    own = ["127.0.0.1", f"localhost:{server.port}", "LOCALHOST:9000", f"[::1]:{server.port}"]
    foreign = [
        "example.test",
        "localhost.example.test",
        "127.0.0.1.example.test:80",
        "localhost:80@example.test",
        "",
    ]
    assert {server.get("/", {"Host": host}).status for host in own} == {200}
    assert {server.get("/", {"Host": host}).status for host in foreign} == {403}


def test_other_origins_are_refused(serve):
    server = serve(GAME)
    assert server.get("/", {"Origin": server.url.rstrip("/")}).status == 200
    for origin in ["http://example.test", "null", f"http://127.0.0.1:{server.port + 1}"]:
        assert server.get("/catalogue", {"Origin": origin}).status == 403
        with pytest.raises(InvalidStatus, match="403"), server.connect(origin=origin):
            pass


def test_a_websocket_with_a_foreign_host_is_refused(serve):
    server = serve(GAME)
    with (
        socket.create_connection(("127.0.0.1", server.port)) as own_server,
        pytest.raises(InvalidStatus, match="403"),
        connect(f"ws://example.test/socket{server.query}", sock=own_server, origin="http://example.test"),
    ):
        pass


def test_another_site_may_link_but_not_embed(serve):
    server = serve(GAME)
    assert server.get("/", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}).status == 200
    assert (
        server.get("/thumbnails/1", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}).status == 403
    )
    assert "default-src 'self'" in server.get("/").headers["Content-Security-Policy"]


def test_no_other_file_is_served(serve):
    server = serve(GAME)
    server.path.with_name("other.txt").write_text(GAME)
    paths = ["/other.txt", "/crates.txt", "/static/../app.py", "/static/%2e%2e/app.py", "/games/add-man/"]
    paths += ["/thumbnails/0", "/thumbnails/2"]
    assert {server.get(path).status for path in paths} == {404}
    assert server.get("/thumbnails/1").body.startswith(b"\x89PNG")


def test_request_sizes_are_bounded(serve, tab):
    server = serve(GAME)
    assert server.get("/", method="POST", body=b"x").status == 403
    client = tab(server)
    with pytest.raises(ConnectionClosedError):
        client.ask("level", level=1, revision="L" * MAX_MESSAGE_BYTES)


def test_the_number_of_tabs_is_bounded(serve, tab, monkeypatch):
    monkeypatch.setattr(app, "MAX_TABS", 1)
    server = serve(GAME)
    tab(server), tab(server, "workbench")
    with pytest.raises(InvalidStatus):
        tab(server)


def test_bad_requests_get_a_reason_and_the_connection_lives(serve, tab):
    client = tab(serve(GAME))
    for text in ["", "[]", "{", b"\xff"]:
        client.socket.send(text)
        assert "Bad request" in client.next("reply", id=None)["error"]
    revision = client.next("game")["game"]["revision"]
    assert "level" in client.ask("level", revision=revision, level=0)["error"]
    assert "level" in client.ask("level", revision=revision, level=2)["error"]
    assert client.ask("level", revision="old", level=1)["error"] == "The game has changed."
    assert client.ask("level", revision=revision, level=1)["tables"]
    assert client.socket.ping().wait(PATIENCE)


def test_types_do_not_depend_on_the_system(serve, monkeypatch):
    monkeypatch.setattr("starlette.responses.guess_type", lambda *_: ("text/plain", None))
    server = serve(GAME)
    types = {"/": "text/html", "/static/game/page.js": "text/javascript", "/engine.wasm": "application/wasm"}
    types |= {"/static/game/player.css": "text/css", "/static/common/icons.svg": "image/svg+xml"}
    assert {path: server.get(path).headers.get_content_type() for path in types} == types
