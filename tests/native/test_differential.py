"""Random kernels give the same results as machine code, as WebAssembly and as plain Python.

For a longer run, set PUZZLEWRIGHT_KERNEL_SEEDS to a number of modules.
"""

import json
import os
import random
import subprocess

import pytest
from support.node import NODE
from support.random_kernels import EDGES, PLAIN_INSTRUCTIONS, new_scratch, plain_scratch, random_module

from puzzlewright.native.library import Library
from puzzlewright.native.webassembly import compile_module
from puzzlewright.wasm.image import Blobs, write_image

KERNELS, CALLS = 20, 2000
CALL_IN_NODE = """
const [path, root, blobs, calls] = JSON.parse(require("fs").readFileSync(0));
const env = {
  __linear_memory: new WebAssembly.Memory({ initial: 16 }),
  __stack_pointer: new WebAssembly.Global({ value: "i32", mutable: true }, root),
};
const compiled = new WebAssembly.Module(require("fs").readFileSync(path));
const kernels = new WebAssembly.Instance(compiled, { env }).exports;
for (const [address, bytes] of blobs) new Uint8Array(env.__linear_memory.buffer).set(bytes, address);
for (const [name, ...numbers] of calls) console.log(String(kernels[name](root, ...numbers.map(BigInt))));
"""


def in_python(text, calls):
    namespace, scratch = {}, plain_scratch()
    exec(text, namespace)
    namespace |= PLAIN_INSTRUCTIONS
    return [namespace[name](scratch, *numbers) for name, *numbers in calls]


def in_machine_code(module, calls):
    library, scratch = Library(module, "random"), new_scratch()
    return [library.call(name, scratch, *numbers) for name, *numbers in calls]


def in_webassembly(module, calls, path):
    path.write_bytes(compile_module(module))
    blobs = Blobs()
    image = write_image(new_scratch(), blobs, ())
    contents = [(address, list(list(blobs.indexes)[index])) for address, index in image["blobs"]]
    question = json.dumps([str(path), image["root"], contents, [list(map(str, call)) for call in calls]])
    return list(
        map(int, subprocess.check_output([NODE, "-e", CALL_IN_NODE], input=question.encode()).split())
    )


@pytest.mark.parametrize("seed", range(int(os.environ.get("PUZZLEWRIGHT_KERNEL_SEEDS", 2))))
def test_three_ways_to_run_a_kernel_agree(seed, tmp_path, monkeypatch):
    module, text = f"random_kernels_{seed}", random_module(seed, KERNELS)
    (tmp_path / f"{module}.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PUZZLEWRIGHT_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("PUZZLEWRIGHT_CHECK_BOUNDS", str(seed % 2 or ""))
    monkeypatch.setattr("puzzlewright.native.library._libraries", [])
    chance, calls = random.Random(seed), []
    for _ in range(CALLS):
        numbers = [
            chance.choice([*EDGES, *(chance.getrandbits(64) - (1 << 63) for _ in range(8))]) for _ in "ab"
        ]
        calls += [(f"kernel_{chance.randrange(KERNELS)}", *numbers), ("digest",)]
    expected = in_python(text, calls)
    assert len(set(expected)) > CALLS / 2
    assert in_machine_code(module, calls) == expected
    assert in_webassembly(module, calls, tmp_path / "kernels.wasm") == expected
