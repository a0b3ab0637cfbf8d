"""The kernels and a game's levels in the form that a page runs. `web/static/engine` reads them."""

from puzzlewright.native.webassembly import compile_module
from puzzlewright.wasm.levels import pack_levels

__all__ = ["engine_module", "pack_levels", "solver_module"]


def engine_module() -> bytes:
    return compile_module("puzzlewright.engine.kernels")


def solver_module() -> bytes:
    """For the worker that searches for hints."""
    return compile_module("puzzlewright.wasm.kernels")
