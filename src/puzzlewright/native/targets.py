"""Optimises the kernels' IR for a processor, and emits an object file. This takes seconds.

As a program it does so for this machine: IR comes from standard input, and the object goes to standard
output, between two copies of the first argument.
"""

import os
import sys
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm


def host_processor() -> tuple[str, str]:
    """Its name and features."""
    name = os.environ.get("PUZZLEWRIGHT_CPU")
    return (name, "") if name else (llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten())


def host_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return jit_machine(llvm.get_process_triple(), *host_processor())


def jit_machine(triple: str, processor: str, features: str) -> Any:
    """For code that a process loads into itself."""
    return llvm.Target.from_triple(triple).create_target_machine(processor, features, opt=3, jit=True)


def webassembly_machine() -> Any:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    # Without the feature `atomics`, LLVM makes atomic instructions plain ones, which is right for one thread.
    features = "+simd128,+bulk-memory,+nontrapping-fptoint,+sign-ext"
    target = llvm.Target.from_triple("wasm32-unknown-unknown")
    return target.create_target_machine(features=features, opt=3, reloc="static", codemodel="default")


def compiler_version() -> tuple[str, bytes]:
    """With the IR and the machine, all that an object file depends on."""
    return llvmlite.__version__, Path(__file__).read_bytes()


def emit_object(ir: str, machine: Any) -> bytes:
    module = llvm.parse_assembly(
        f'target triple = "{machine.triple}"\ntarget datalayout = "{machine.target_data}"\n{ir}'
    )
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    # The loops run a few times each, over vectors already: unrolling them only fills the cache.
    tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    mark = sys.argv[1].encode()
    sys.stdout.buffer.write(mark + emit_object(sys.stdin.buffer.read().decode(), host_machine()) + mark)
