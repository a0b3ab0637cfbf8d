"""Loads a package of kernels as machine code, compiling it the first time.

Machine code is cached under a digest of its IR, so only an edit that changes the IR costs a compile.
Translating takes longer than many searches, though, so each installation also keeps an index entry: a
stamp of its source files, the name of the code that they gave, and what its entry points take.
"""

import ctypes
import hashlib
import inspect
import json
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from numbers import Integral
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm

from puzzlewright.native.cache import cache_path, read_entry, read_or_make, write_entry
from puzzlewright.native.layout import FAILED, Struct
from puzzlewright.native.memory import checks_bounds
from puzzlewright.native.targets import compiler_version, host_machine, host_processor

_ROOT = Path(__file__).parents[1]
_libraries: list["Library"] = []
_loading = threading.Lock()

log = logging.getLogger("puzzlewright")


def _source_files(folder: str | Path) -> Iterator[tuple[str, int, int]]:
    for entry in os.scandir(folder):
        if entry.name.endswith(".py") and entry.is_file():
            yield entry.name, entry.stat().st_mtime_ns, entry.stat().st_size
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _source_files(entry.path)


def _source_stamp() -> str:
    """Changes with any file's time or size, which is how Python itself notices an edit."""
    return hashlib.sha256(repr(sorted(_source_files(_ROOT))).encode()).hexdigest()


_STAMP_AT_IMPORT = _source_stamp()


def _type_name(kind: Any) -> str:
    if not isinstance(kind, type) or issubclass(kind, Integral):
        return "int"
    return f"{kind.__module__}.{kind.__qualname__}"


class Library:
    """The `ENTRY_POINTS` of a package of kernels, which take structs and integers and release the GIL."""

    def __init__(self, package: str, purpose: str) -> None:
        self.package = package
        self._purpose = purpose
        self._checks_bounds = checks_bounds()
        self._code: bytes | None = None
        self._engine: Any = None
        self._addresses: dict[str, int] = {}
        self._parameters: dict[str, list[str]] = {}
        """For each entry point, the `_type_name` of each parameter."""
        self._functions: dict[tuple[object, ...], Callable[..., int]] = {}
        """By name and types of arguments, so that a call is checked only the first time."""
        _libraries.append(self)

    def load(self) -> None:
        """Makes the kernels ready, so that no later call pays for it."""
        if self._engine is not None:
            return
        with _loading:
            if self._engine is not None:
                return
            if not self._find_code():
                # A program imports the libraries that it is likely to need, so they compile side by side.
                _build([library for library in _libraries if not library._find_code()])
            engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), host_machine())
            engine.add_object_file(llvm.ObjectFileRef.from_data(self._code))
            engine.finalize_object()
            self._engine = engine

    def address(self, name: str) -> int:
        self.load()
        if not (address := self._addresses.get(name) or self._engine.get_function_address(name)):
            raise LookupError(f"{self.package} has no entry point {name}")
        return self._addresses.setdefault(name, address)

    def call(self, name: str, *arguments: Struct | int) -> int:
        key = (name, *map(type, arguments))
        function = self._functions.get(key)
        if function is None:
            function = self._functions[key] = self._function(name, list(map(type, arguments)))
        result = function(*arguments)
        if result == FAILED:
            raise IndexError(f"the kernel {name} went out of bounds")
        return result

    def _function(self, name: str, given: list[type]) -> Callable[..., int]:
        address, wanted = self.address(name), self._parameters[name]
        fits = [each in map(_type_name, kind.__mro__) for each, kind in zip(wanted, given, strict=False)]
        if len(given) != len(wanted) or not all(fits):
            raise TypeError(f"{name} takes ({', '.join(wanted)}), not ({', '.join(map(_type_name, given))})")
        passed = [ctypes.c_void_p if issubclass(kind, Struct) else ctypes.c_int64 for kind in given]
        return ctypes.CFUNCTYPE(ctypes.c_int64, *passed)(address)

    def _cache_path(self, kind: str, source: object) -> Path:
        machine = (llvm.get_process_triple(), host_processor(), compiler_version())
        return cache_path(f"{self._purpose}-{kind}", source, self._checks_bounds, machine)

    def _index_path(self) -> Path:
        return self._cache_path("index", (_ROOT, self.package))

    def _find_code(self) -> bool:
        if self._code is None:
            index = self._index_path()
            stamp, _, rest = (read_entry(index) or b"").partition(b" ")
            if stamp == _STAMP_AT_IMPORT.encode():
                name, self._parameters = json.loads(rest)
                self._code = read_entry(index.with_name(name))
        return self._code is not None

    def _translate(self) -> tuple[str, Path]:
        """The IR, and where its code is cached."""
        from puzzlewright.native.translation import entry_points, translate

        functions = entry_points(self.package)
        ir = translate(functions, checks_bounds=self._checks_bounds)
        for function in functions:
            parameters = inspect.signature(function, eval_str=True).parameters.values()
            self._parameters[function.__name__] = [_type_name(each.annotation) for each in parameters]
        return ir, self._cache_path("code", ir)

    def _make_code(self, ir: str, path: Path) -> None:
        self._code = read_or_make(path, lambda: _compile(ir))
        # After an edit, this process holds a mixture of old and new modules that no other will.
        if _source_stamp() == _STAMP_AT_IMPORT:
            entry = f"{_STAMP_AT_IMPORT} {json.dumps([path.name, self._parameters])}"
            write_entry(self._index_path(), entry.encode())


def _build(libraries: list[Library]) -> None:
    sources, paths = zip(*(library._translate() for library in libraries), strict=True)
    if not all(map(read_entry, paths)):
        log.warning("Compiling for this machine. This happens once, and takes a few seconds.")
    with ThreadPoolExecutor(len(libraries)) as threads:
        list(threads.map(Library._make_code, libraries, sources, paths))


def _compile(ir: str) -> bytes:
    """In a child, since llvmlite compiles one thing at a time and keeps its memory."""
    # Anything that Python runs at its start or its exit may print, so the code comes between two marks.
    mark = os.urandom(16).hex()
    search_path = os.pathsep.join([str(_ROOT.parent), *filter(None, sys.path)])
    child = subprocess.run(
        [sys.executable, "-P", "-m", "puzzlewright.native.targets", mark],
        input=ir.encode(),
        env=os.environ | {"PYTHONPATH": search_path},
        capture_output=True,
        # Ctrl-C is for the parent, which may have work to save. The child ends within seconds anyway.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    if child.returncode:
        raise RuntimeError(f"could not compile the kernels:\n{child.stderr.decode(errors='replace')}")
    _, code, _ = child.stdout.split(mark.encode())
    return code
