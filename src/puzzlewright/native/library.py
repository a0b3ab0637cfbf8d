"""Loads a package of kernels as machine code, compiling it the first time.

Numba's own cache would do, but it needs Numba imported, which takes longer than most searches, and it
misses an edit to a callee in another file. So a child process builds one object file, cached under a
digest of all that went into it, and LLVM alone loads it.
"""

import contextlib
import ctypes
import hashlib
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import filelock
import llvmlite
import llvmlite.binding as llvm
import platformdirs

from puzzlewright.native.layout import Struct

_ROOT = Path(__file__).parents[1]
_DIGEST_BYTES = hashlib.sha256().digest_size
_loading = threading.Lock()

log = logging.getLogger("puzzlewright")


def _processor() -> tuple[str, str]:
    name = os.environ.get("NUMBA_CPU_NAME")
    return (name, "") if name else (llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten())


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(cpu=name, features=features, opt=3, jit=True)


class Library:
    """The entry points of a package of kernels, which take structs and integers and release the GIL.

    `sources` are patterns, below the top package, of every file that the machine code depends on.
    """

    def __init__(self, package: str, purpose: str, sources: tuple[str, ...]) -> None:
        self._package = package
        self._purpose = purpose
        self._sources = ("native/*.py", *sources)
        self._engine: Any = None
        self._function = cache(self._bind)

    def load(self) -> None:
        """Makes the kernels ready, so that no later call pays for it."""
        with _loading:
            if self._engine is None:
                engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
                engine.add_object_file(llvm.ObjectFileRef.from_data(self._object_code()))
                engine.finalize_object()
                self._engine = engine

    def address(self, name: str) -> int:
        self.load()
        address: int = self._engine.get_function_address(name)
        if not address:
            raise LookupError(f"{self._package} has no entry point {name}")
        return address

    def call(self, name: str, *arguments: Struct | int) -> int:
        result, exception = ctypes.c_int64(), ctypes.c_void_p()
        values = [ctypes.c_int64(value) if isinstance(value, int) else value for value in arguments]
        if self._function(name)(ctypes.byref(result), ctypes.byref(exception), *values) > 0:
            raise IndexError(f"the kernel {name} went out of bounds")
        return result.value

    def _bind(self, name: str) -> Callable[..., int]:
        return ctypes.CFUNCTYPE(ctypes.c_int32)(self.address(name))

    def _cache_file(self) -> Path:
        settings = (llvmlite.__version__, _processor(), os.environ.get("NUMBA_BOUNDSCHECK"), sys.platform)
        digest = hashlib.sha256(repr(settings).encode())
        for pattern in self._sources:
            for path in sorted(_ROOT.glob(pattern)):
                digest.update(path.read_bytes())
        folder = os.environ.get("PUZZLEWRIGHT_CACHE_DIR") or platformdirs.user_cache_dir("puzzlewright")
        return Path(folder, f"{self._purpose}-{digest.hexdigest()[:24]}.bin")

    def _object_code(self) -> bytes:
        path = self._cache_file()
        if code := _read_checked(path):
            return code
        with contextlib.ExitStack() as stack:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(filelock.FileLock(path.with_suffix(".lock")))
            except OSError as error:
                log.warning(f"Cannot cache compiled code ({error}). Set PUZZLEWRIGHT_CACHE_DIR to a folder.")
                return self._compile()
            if not (code := _read_checked(path)):
                code = self._compile()
                with contextlib.suppress(OSError):
                    path.write_bytes(hashlib.sha256(code).digest() + code)
            return code

    def _compile(self) -> bytes:
        log.warning(f"Compiling the {self._purpose} for this machine. This happens once, in under a minute.")
        # The child optimises the linked whole, so Numba need not optimise each function.
        environment = os.environ | {"NUMBA_OPT": "0", "NUMBA_DISABLE_JIT": "0"}
        environment["PYTHONPATH"] = os.pathsep.join([str(_ROOT.parent), *filter(None, sys.path)])
        command = [sys.executable, "-P", "-m", "puzzlewright.native.build", self._package]
        child = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
        if child.returncode:
            raise RuntimeError(f"could not compile the {self._purpose}:\n{child.stderr.decode()}")
        return child.stdout


def _read_checked(path: Path) -> bytes | None:
    """The cached code, unless it is missing or was cut short."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    digest, code = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
    return code if hashlib.sha256(code).digest() == digest else None
