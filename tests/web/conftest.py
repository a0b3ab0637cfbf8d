import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from support.web import PATIENCE, Server, Tab

import puzzlewright as pw
from puzzlewright.web.page import standalone


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def serve(tmp_path, cleanup):
    """Serves a game's text from a file, or without one the bundled games."""

    def start(text=None):
        path = None if text is None else tmp_path / "crates.txt"
        if path:
            path.write_text(text, encoding="utf-8")
        server = Server(path, tmp_path / "progress")
        cleanup.callback(server.stop)
        return server

    return start


@pytest.fixture
def publish(tmp_path):
    """Writes a game's text as one page."""

    def write(text, solutions=None):
        path = tmp_path / "game.html"
        path.write_text(standalone(pw.loads(text), solutions=solutions), encoding="utf-8")
        return path

    return write


@pytest.fixture
def tab(cleanup):
    return lambda server, path="socket": Tab(cleanup.enter_context(server.connect(path)))


@pytest.fixture(scope="module")
def browser():
    name = os.environ.get("PUZZLEWRIGHT_BROWSER", "chromium")
    executable = shutil.which(name) or shutil.which(f"{name}-browser")
    if not executable:
        give_up = pytest.fail if os.environ.get("PUZZLEWRIGHT_REQUIRE_BROWSER") == "1" else pytest.skip
        give_up(f"needs {name} on PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        if "firefox" in name:
            options = {"channel": "moz-firefox", "firefox_user_prefs": {"network.dns.disabled": True}}
            yield playwright.firefox.launch(executable_path=executable, **options)
        else:
            offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
            yield playwright.chromium.launch(executable_path=executable, args=[offline, "--disable-quic"])


@pytest.fixture
def visit(browser, cleanup):
    """Opens a page. The test fails if the page throws an error or asks for anything from elsewhere."""
    faults = []

    def open_page(server, path="", **options):
        """`server` may be the path of an exported page instead."""
        url, query = (server.as_uri(), "") if isinstance(server, Path) else (server.url, server.query)
        own = (
            (server.parent.as_uri(), "blob:")
            if isinstance(server, Path)
            else ("http://127.0.0.1:", "blob:http://127.0.0.1:")
        )
        context = cleanup.enter_context(browser.new_context(**options))
        context.set_default_timeout(PATIENCE * 1000)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        place, mark, fragment = path.partition("#")
        page.goto(url + place + query + mark + fragment)
        return page

    yield open_page
    assert faults == []
