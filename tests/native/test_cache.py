"""What is compiled when. Each test runs a copy of the package, whose one small library it can edit."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import puzzlewright

KERNELS = """
from puzzlewright.answer import ANSWER
from puzzlewright.native.kernel import kernel

@kernel
def answer() -> int:
    return ANSWER

ENTRY_POINTS = (answer,)
"""
PROGRAM = """
import sys
from puzzlewright.native.library import Library
print(Library("puzzlewright.toy", "toy").call("answer"), "puzzlewright.native.translation" in sys.modules)
"""


class Installation:
    def __init__(self, folder):
        self.folder, self.package, self.cache = folder, folder / "puzzlewright", folder / "cache"
        source = Path(puzzlewright.__file__).parent
        shutil.copytree(source / "native", self.package / "native")
        for path in source.glob("*.py"):
            shutil.copy(path, self.package)
        self.write("toy.py", KERNELS)
        self.write("answer.py", "ANSWER = 42")

    def write(self, name, text):
        (self.package / name).write_text(text)

    def run(self, before=""):
        """The kernel's answer, and the steps that it took to get it."""
        variables = {"PYTHONPATH": str(self.folder), "PUZZLEWRIGHT_CACHE_DIR": str(self.cache)}
        command = [sys.executable, "-c", before + PROGRAM]
        child = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
        assert child.returncode == 0, child.stderr
        self.errors = child.stderr
        answer, translated = child.stdout.replace("Welcome", "").split()
        return int(answer), "translated" * (translated == "True") + ", compiled" * (
            "Compiling" in self.errors
        )


@pytest.fixture
def installation(tmp_path):
    return Installation(tmp_path)


def test_only_an_edit_that_changes_the_code_is_compiled(installation):
    assert installation.run() == (42, "translated, compiled")
    assert installation.run() == (42, "")
    installation.write("toy.py", "# A comment\n" + KERNELS)
    assert installation.run() == (42, "translated")
    installation.write("answer.py", "ANSWER = 420")
    assert installation.run() == (420, "translated, compiled")


def test_edit_under_a_running_program_does_not_leave_old_code_for_the_next(installation):
    edit = (
        "import pathlib, puzzlewright.answer as old, puzzlewright.native.library\n"
        "pathlib.Path(old.__file__).write_text('ANSWER = 7')"
    )
    assert installation.run(before=edit)[0] == 42
    assert installation.run()[0] == 7


def test_banner_of_the_compiling_child_stays_out_of_the_cache(installation):
    banners = "import atexit; print('Welcome', flush=True); atexit.register(print, 'Welcome')"
    (installation.folder / "sitecustomize.py").write_text(banners)
    assert installation.run() == (42, "translated, compiled")
    assert not any(b"Welcome" in path.read_bytes() for path in installation.cache.iterdir())
    assert installation.run() == (42, "")


def test_damaged_code_is_compiled_again(installation):
    installation.run()
    (code,) = installation.cache.glob("toy-code-*.bin")
    code.write_bytes(code.read_bytes()[:-10])
    assert installation.run() == (42, "translated, compiled")


def test_runs_without_a_cache_folder(installation):
    installation.cache.write_text("a file is in the way")
    assert installation.run()[0] == 42
    assert "PUZZLEWRIGHT_CACHE_DIR" in installation.errors
