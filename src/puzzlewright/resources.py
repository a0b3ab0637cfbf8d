"""How much memory and how many threads this process may use.

A container sees its host's memory and cores, but is killed or throttled at the limits of its control
group, and of every group above that one. psutil knows nothing of them, and the libraries that do (Dask,
joblib) read only the topmost group.
"""

import contextlib
import math
import os
import sys
import time
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path, PurePosixPath

import psutil

_PROCESS = Path("/proc/self")
_MEMORY_FILES = (
    ("memory.max", "memory.current", ""),
    ("memory.high", "memory.current", ""),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
)
"""A limit, the use that counts against it, and the prefix in `memory.stat`: twice for v2, then for v1."""


def default_memory_limit() -> int:
    """Half of the memory that is available to this process, in MB."""
    available, _ = _measure(int(time.monotonic()))
    if sys.platform == "linux":
        import resource

        # Searches reserve several times the address space that they may write to.
        if (cap := resource.getrlimit(resource.RLIMIT_AS)[0]) > 0:
            available = min(available, (cap - psutil.Process().memory_info().vms) // 3)
    return max(1, available // 2 >> 20)


def default_threads() -> int:
    """One for each core that this process may run on, within its quota of processor time."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return math.ceil(min(cores, _measure(int(time.monotonic()))[1]))


@lru_cache(maxsize=1)
def _measure(second: int) -> tuple[int, float]:
    """The bytes and the cores that are to be had. Read once a second, since every small solve asks."""
    memory = [room for group in _groups("memory") for room in _free_memory(group)]
    quotas = [quota for group in _groups("cpu") for quota in _cpu_quota(group)]
    return min([psutil.virtual_memory().available, *memory]), min(quotas, default=math.inf)


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's control groups, and of the groups above them."""
    memberships = [line.split(":", 2) for line in _read(_PROCESS / "cgroup").splitlines()]
    for mount in _read(_PROCESS / "mountinfo").splitlines():
        place, _, system = mount.partition(" - ")
        if system.startswith("cgroup2 "):
            wanted = ""
        elif system.startswith("cgroup ") and controller in system.split()[-1].split(","):
            wanted = controller
        else:
            continue
        root, folder = place.split()[3:5]
        for _, controllers, name in memberships:
            if wanted in controllers.split(","):
                # A container may have just its own group mounted, under a name that the host gave it.
                group = PurePosixPath(name)
                inner = group.relative_to(root) if group.is_relative_to(root) else PurePosixPath()
                yield from (Path(folder, part) for part in (inner, *inner.parents))


def _free_memory(group: Path) -> Iterator[int]:
    for limit_file, usage_file, prefix in _MEMORY_FILES:
        if (limit := _read(group / limit_file)).isdigit():
            figures = dict(line.split() for line in _read(group / "memory.stat").splitlines())
            # The kernel gives up cached files before it kills.
            cached = sum(int(figures.get(f"{prefix}{age}_file", 0)) for age in ("active", "inactive"))
            used = max(0, int(_read(group / usage_file) or 0) - cached)
            yield min(int(limit), int(figures.get("hierarchical_memory_limit", limit))) - used


def _cpu_quota(group: Path) -> Iterator[float]:
    words = _read(group / "cpu.max").split() or [
        _read(group / f"cpu.cfs_{name}_us") for name in ("quota", "period")
    ]
    if all(word.isdigit() for word in words):  # No quota is written `max`, or -1.
        yield int(words[0]) / int(words[1])


def _read(path: Path) -> str:
    with contextlib.suppress(OSError):
        return os.fsdecode(path.read_bytes()).strip()
    return ""
