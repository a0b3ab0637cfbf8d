"""Against a Dask cluster on loopback, whose workers are processes in a folder of their own."""

import json
import signal
import socket
import subprocess
import sys
import threading

import psutil
import pytest
from distributed import Client, LocalCluster
from support import makers
from support.crates import crates, json_rows, run
from support.solving import EASY, STUCK, VAST, solving, stored_rows, wait_for, write_game

import puzzlewright as pw
from puzzlewright.batch import cluster as batch_cluster
from puzzlewright.batch.data_sets import write_data_set

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def client():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


def searching(client):
    """The process ids of the Dask workers that are running a task."""

    def busy(dask_worker):
        return psutil.Process().pid if dask_worker.state.executing_count else None

    return [pid for pid in client.run(busy).values() if pid]


def test_gives_the_rows_of_a_local_run_from_sources_alone(client, tmp_path, monkeypatch):
    write_game(tmp_path / "a.txt", EASY, STUCK)
    (tmp_path / "b.txt").write_text("milk, eggs")
    monkeypatch.chdir(tmp_path)
    there = run("solve", "a.txt", "b.txt", "--json", "--all", "--cluster", client.scheduler.address)
    here = run("solve", "a.txt", "b.txt", "--json", "--all", "--threads=1")
    assert [row | {"seconds": 0} for row in json_rows(there)] == [
        row | {"seconds": 0} for row in json_rows(here)
    ]
    assert (len(json_rows(there)), there.exit_code) == (3, 1)


def test_ctrl_c_frees_the_workers(client, tmp_path):
    game = write_game(tmp_path / "a.txt", EASY, VAST)
    with solving(game, "--json", "--time-limit=600", "--cluster", client.scheduler.address) as process:
        assert json.loads(process.stdout.readline())["moves"] == "RR"
        wait_for(lambda: searching(client))
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60) == ("", "Interrupted.\n")
    wait_for(lambda: not searching(client))


def test_a_worker_killed_in_mid_run_loses_and_doubles_nothing(client, tmp_path):
    game, output = write_game(tmp_path / "a.txt", EASY, *[VAST] * 4, EASY), tmp_path / "results.jsonl"
    with solving(game, "-o", output, "--time-limit=1.5", "--cluster", client.scheduler.address) as process:
        wait_for(lambda: stored_rows(output))
        psutil.Process(wait_for(lambda: searching(client))[0]).kill()
        process.communicate(timeout=120)
    reasons = [(row["level"], row.get("reason")) for row in stored_rows(output)]
    assert reasons == [(1, None), *[(level, "time limit") for level in range(2, 6)], (6, None)]


def test_an_address_without_a_scheduler_is_refused(monkeypatch):
    monkeypatch.setattr(batch_cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        result = run("solve", "add-man", "--cluster", f"tcp://127.0.0.1:{unheard.getsockname()[1]}")
    assert result.exit_code == 2
    assert "cannot reach a Dask scheduler" in result.stderr


def test_says_what_to_install():
    script = "import sys; sys.modules['distributed'] = None; from puzzlewright.cli import main; main()"
    command = [sys.executable, "-c", script, "solve", "add-man", "--cluster", "inproc://none"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2
    assert "puzzlewright[cluster]" in result.stderr


def test_makes_a_data_set_without_repeats(client, tmp_path):
    def write(make, **options):
        game, limits = pw.loads(crates(EASY)), pw.Limits(**options)
        return write_data_set(
            tmp_path / "levels.jsonl",
            game,
            make,
            count=12,
            key=tuple,
            seed="1",
            settings={},
            limits=limits,
            cluster=client.scheduler.address,
        )

    with pytest.raises(pw.InputError, match="no levels today"):
        write(makers.broken)
    stop = threading.Event()
    threading.Thread(target=lambda: (wait_for(lambda: searching(client)), stop.set())).start()
    assert write(makers.waiting, stop=stop) == 0
    wait_for(lambda: not searching(client))
    assert write(makers.corridors) == 12
    assert len({row["moves"] for row in stored_rows(tmp_path / "levels.jsonl")}) == 12
