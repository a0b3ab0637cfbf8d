"""Compiles kernels to WebAssembly, for a page to run."""

import re

from puzzlewright.native.cache import cache_path, read_or_make
from puzzlewright.native.targets import compiler_version, emit_object, webassembly_machine
from puzzlewright.native.translation import entry_points, translate


def compile_module(*packages: str) -> bytes:
    """One module with the entry points of these packages of kernels. It is compiled once, then cached.

    It is LLVM's object file, which instantiates without a linker. From `env` it imports:

    - `__linear_memory`. The module's own constants, a few hundred bytes at most, lie at its start.
    - `__stack_pointer`, a mutable `i32`. The stack grows down from it, and it must be a multiple of 64.
    - `__indirect_function_table`, if a kernel uses `call`. An address is an index in that table.

    An entry point takes an `i32` for a struct and an `i64` for an integer, and returns an `i64`. Structs keep
    their layout, since a 32-bit pointer is the low half of its word.
    """
    ir = translate(function for package in packages for function in entry_points(package))
    ir = re.sub(r"(?m)^(define i64 @(\w+).*)\{$", r'\1"wasm-export-name"="\2" {', ir)
    path = cache_path("webassembly", ir, compiler_version())
    return read_or_make(path, lambda: emit_object(ir, webassembly_machine()))
