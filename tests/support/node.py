"""Runs the page's engine under Node."""

import base64
import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import playwright

from puzzlewright import wasm

# Playwright brings a Node of its own, so the tests need no other.
NODE = shutil.which("node", path=Path(playwright.__file__).with_name("driver"))


def _text(data):
    return base64.b64encode(data).decode()


class Node:
    """Calls the functions of `engine.mjs`."""

    def __init__(self, process):
        self._process = process

    def call(self, name, *arguments):
        self._process.stdin.write(json.dumps([name, *arguments], default=_text) + "\n")
        self._process.stdin.flush()
        return json.loads(self._process.stdout.readline())

    def load(self, game, levels=(1,), hints=False):
        """Later calls name these levels by their index."""
        self.call("load", wasm.pack_levels(game, levels, hints=hints))


@contextmanager
def running_node():
    command = [NODE, Path(__file__).with_name("engine.mjs")]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        node = Node(process)
        node.call("compile", wasm.engine_module(), wasm.solver_module())
        yield node
