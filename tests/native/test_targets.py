"""The kernels compile for machines that the tests do not run on."""

import itertools
import json
import subprocess
from pathlib import Path

import llvmlite.binding as llvm
import pytest
from support import kernels
from support.node import NODE

import puzzlewright
from puzzlewright.native.targets import emit_object, jit_machine
from puzzlewright.native.translation import entry_points, translate
from puzzlewright.native.webassembly import compile_module

# Of each system, the oldest processor, since a missing instruction is what becomes a call to a library.
SYSTEMS = {
    "x86_64-pc-windows-msvc-elf": ("x86-64", {"memset", "memcpy", "memmove"}),
    "x86_64-apple-darwin": ("core2", {"_memset", "_memcpy", "_memmove", "___bzero", "_memset_pattern16"}),
    "arm64-apple-darwin": ("apple-m1", {"_memset", "_memcpy", "_memmove", "_bzero", "_memset_pattern16"}),
    "aarch64-unknown-linux-gnu": ("generic", {"memset", "memcpy", "memmove"}),
}
CALL_IN_NODE = """
const [path, calls] = JSON.parse(require("fs").readFileSync(0));
const env = {
  __linear_memory: new WebAssembly.Memory({ initial: 16 }),
  __stack_pointer: new WebAssembly.Global({ value: "i32", mutable: true }, 1 << 20),
  __indirect_function_table: new WebAssembly.Table({ element: "anyfunc", initial: 2 }),
};
const compiled = new WebAssembly.Module(require("fs").readFileSync(path));
const kernels = new WebAssembly.Instance(compiled, { env }).exports;
env.__indirect_function_table.set(1, kernels.count_once);
console.log(JSON.stringify(calls.map(([name, ...numbers]) => Number(kernels[name](...numbers.map(BigInt))))));
"""


@pytest.mark.slow
@pytest.mark.parametrize("triple", SYSTEMS)
def test_kernels_need_nothing_but_the_c_library(triple, tmp_path):
    lief = pytest.importorskip("lief")
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    processor, c_library = SYSTEMS[triple]
    folders = sorted(Path(puzzlewright.__file__).parent.glob("*/kernels/__init__.py"))
    functions = [f for path in folders for f in entry_points(f"puzzlewright.{path.parents[1].name}.kernels")]
    path = tmp_path / "kernels.o"
    path.write_bytes(emit_object(translate(functions), jit_machine(triple, processor, "")))
    binary = lief.parse(path)  # Its symbols do not keep it alive.
    symbols = [symbol for symbol in binary.symbols if symbol.name]
    undefined = {s.name for s in symbols if (s.numberof_sections if "apple" in triple else s.shndx) == 0}
    defined = {symbol.name.lstrip("_") for symbol in symbols if symbol.name not in undefined}
    assert {"play_move", *(function.__name__ for function in functions)} <= defined
    assert undefined <= c_library


def test_webassembly_agrees_with_python(tmp_path, monkeypatch):
    monkeypatch.setenv("PUZZLEWRIGHT_CACHE_DIR", str(tmp_path))
    path = tmp_path / "kernels.wasm"
    path.write_bytes(compile_module("support.kernels"))
    cases = list(itertools.product(kernels.PLAIN_PYTHON, range(-4, 5), range(-4, 5)))
    calls = [(function.__name__, a, b) for function, a, b in cases] + [("call_by_address", 1, 4096)] * 2
    output = subprocess.check_output(
        [NODE, "-e", CALL_IN_NODE], input=json.dumps([str(path), calls]).encode()
    )
    assert json.loads(output) == [*(function(a, b) for function, a, b in cases), 0, 1]
