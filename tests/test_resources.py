import os
from types import SimpleNamespace

import pytest

from puzzlewright import resources

MB = 1 << 20
V2 = "1 0 0:1 / {0}/v2 rw shared:4 - cgroup2 cgroup2 rw"
V1 = (
    "1 0 0:1 {root} {0}/memory rw - cgroup cgroup rw,memory\n"
    "2 0 0:2 {root} {0}/cpu rw - cgroup cgroup rw,cpu,cpuacct"
)
V1_GROUPS = "4:memory:/docker/a\n3:cpuset:/\n1:cpu,cpuacct:/docker/a"


@pytest.fixture
def limits(tmp_path, monkeypatch):
    """The defaults on a host of 16 GB and 8 cores that has these files."""

    def measure(mounts, groups, files, root="/"):
        files |= {"mountinfo": mounts.format(tmp_path, root=root), "cgroup": groups}
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{content}\n")
        return resources.default_memory_limit(), resources.default_threads()

    monkeypatch.setattr(resources, "_PROCESS", tmp_path)
    monkeypatch.setattr(resources, "_measure", resources._measure.__wrapped__)
    monkeypatch.setattr(resources.psutil, "virtual_memory", lambda: SimpleNamespace(available=16384 * MB))
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    return measure


def test_without_limits_the_host_counts(limits):
    assert limits(V2, "0::/a", {"v2/a/memory.max": "max", "v2/a/cpu.max": "max 100000"}) == (8192, 8)


def test_the_tightest_group_above_counts_less_what_it_cannot_give_up(limits):
    files = {
        "v2/a/b/memory.max": 4096 * MB,
        "v2/a/memory.max": 512 * MB,
        "v2/a/memory.current": 412 * MB,
        "v2/a/memory.stat": f"anon {112 * MB}\nactive_file {100 * MB}\ninactive_file {200 * MB}",
        "v2/a/cpu.max": "150000 100000",
        "v2/other/memory.max": MB,
    }
    assert limits(V2, "0::/a/b", files) == (200, 2)


@pytest.mark.parametrize(("root", "folder"), [("/", "docker/a"), ("/docker/a", ".")])
def test_version_1_from_the_host_and_from_a_container(limits, root, folder):
    files = {
        f"memory/{folder}/memory.limit_in_bytes": 512 * MB,
        f"cpu/{folder}/cpu.cfs_quota_us": 50000,
        f"cpu/{folder}/cpu.cfs_period_us": 100000,
    }
    assert limits(V1, V1_GROUPS, files, root) == (256, 1)
