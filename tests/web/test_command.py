import os
import signal
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest
from click.testing import CliRunner
from support.web import PATIENCE

from puzzlewright.cli import main
from puzzlewright.web.server import listen


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_play_prints_its_address_and_stops_quietly(tmp_path):
    command = [sys.executable, "-m", "puzzlewright", "play", "add-man", "--port", "0", "--no-browser"]
    environment = {**os.environ, "XDG_DATA_HOME": str(tmp_path)}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=environment
    ) as play:
        try:
            address = play.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            with build_opener(ProxyHandler({})).open(address, timeout=PATIENCE) as page:
                assert b"<canvas" in page.read()
            play.send_signal(signal.SIGINT)
            assert "Traceback" not in play.communicate(timeout=PATIENCE)[1]
            assert play.returncode == 0
        finally:
            play.kill()


def test_a_busy_port_is_named():
    with listen(0) as taken:
        port = taken.getsockname()[1]
        result = CliRunner().invoke(main, ["play", "add-man", "--port", str(port), "--no-browser"])
    assert result.exit_code == 2
    assert f"port {port} is in use; choose another with --port" in result.stderr


@pytest.mark.parametrize(("game", "message"), [("add-mann", "did you mean"), ("-", "standard input")])
def test_a_game_that_cannot_be_followed_is_refused(game, message):
    result = CliRunner().invoke(main, ["play", game, "--port", "0", "--no-browser"])
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_level_that_the_game_lacks_is_refused():
    result = CliRunner().invoke(main, ["play", "add-man", "--level", "99", "--port", "0", "--no-browser"])
    assert result.exit_code == 2
    assert "99" in result.stderr
