"""Compiles a package of kernels into one object file: `python -m puzzlewright.native.build PACKAGE`.

The file goes to standard output. It needs neither Numba nor Python to run.
"""

import importlib
import sys

import llvmlite.binding as llvm

from puzzlewright.native.library import target_machine


def build(package: str) -> bytes:
    """Links the package's `ENTRY_POINTS` under their own names, and optimises them as a whole."""
    machine = target_machine()
    entry_points = importlib.import_module(package).ENTRY_POINTS
    module = llvm.parse_assembly("")
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    symbols = {}
    for entry_point in entry_points:
        (compiled,) = entry_point.overloads.values()
        module.link_in(llvm.parse_assembly(compiled.library.get_llvm_str()))
        symbols[compiled.fndesc.mangled_name] = entry_point.__name__
    for function in module.functions:
        if function.name in symbols:
            function.name, function.linkage = symbols[function.name], "external"
        elif not function.is_declaration:
            function.linkage = "internal"
    for variable in module.global_variables:
        if not variable.is_declaration:
            variable.linkage = "internal"
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    # The loops run a few times each, over vectors already: unrolling them only fills the cache.
    tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = False
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    sys.stdout.buffer.write(build(sys.argv[1]))
