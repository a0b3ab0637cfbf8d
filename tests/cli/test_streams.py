import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from support.solving import wait_for, write_game

from puzzlewright.cli import main
from puzzlewright.cli.signals import stop_on_signals


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize(
    "arguments", [["--help"], ["check", "add-man"], ["calc", "0;8;3;;;2;add_2_;add_3_;"]]
)
def test_a_full_disk_is_a_message(arguments):
    with Path("/dev/full").open("w") as full:
        run = subprocess.run(
            [sys.executable, "-m", "puzzlewright", *arguments], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (run.returncode, run.stderr) == (2, "Error: cannot write the output: No space left on device\n")


@pytest.mark.skipif(os.name == "nt", reason="no name there holds a control character")
@pytest.mark.parametrize("arguments", [["replay", "{}"], ["games", "{}"], ["check", "{}/a"]])
def test_a_file_name_cannot_steer_the_terminal(arguments, tmp_path):
    folder = tmp_path / "a\x1b]0;title\x07b"
    folder.mkdir()
    result = CliRunner().invoke(main, [argument.format(folder) for argument in arguments], color=True)
    assert "title" in result.output and "\x1b]" not in result.output and "\x07" not in result.output


@pytest.mark.parametrize("name", sorted({"SIGINT", "SIGTERM", "SIGHUP"} & vars(signal).keys()))
def test_a_signal_asks_to_stop_unless_it_was_ignored(name):
    number = getattr(signal, name)
    before = signal.getsignal(number)
    try:
        for inherited, stops in [(signal.SIG_DFL, True), (signal.SIG_IGN, False)]:
            signal.signal(number, inherited)
            with stop_on_signals() as stop:
                signal.raise_signal(number)
            assert (stop.is_set(), signal.getsignal(number)) == (stops, inherited)
    finally:
        signal.signal(number, before)


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
@pytest.mark.parametrize("command", ["solve", "calc"])
def test_ctrl_c_ends_a_run_whose_output_no_one_reads(command, tmp_path):
    room = write_game(tmp_path / "game.txt", "p......... " + ".......... " * 8 + "........*o")
    question = [room, "--all"] if command == "solve" else ["0;1;21;;;2;add_1_;sub_1_;"]
    reader, writer = os.pipe()
    arguments = [sys.executable, "-m", "puzzlewright", command, *question, "--limit=0"]
    with subprocess.Popen(arguments, stdout=writer, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_for(lambda: not select.select([], [writer], [], 0)[1])
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 1
            assert "Traceback" not in process.stderr.read()
        finally:
            os.close(reader)
            os.close(writer)
