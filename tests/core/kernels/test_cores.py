"""Threads respect a CPU quota."""

import pytest

from evocore.kernels import cores
from evocore.kernels.crew import Crew


def v1(folder, time):
    return {f"{folder}/cpu.cfs_quota_us": time, f"{folder}/cpu.cfs_period_us": 100000}


@pytest.mark.parametrize(
    ("groups", "files", "limit"),
    [
        pytest.param(None, {}, None, id="not Linux"),
        pytest.param("0::/", {"cpu.max": "max 100000"}, None, id="v2, no limit"),
        pytest.param("0::/", {"cpu.max": "250000 100000"}, 3, id="v2, container"),
        pytest.param("0::/", {"cpu.max": "5000 50000"}, 1, id="v2, a tenth of a core"),
        pytest.param("0::/a/b:c", {"a/cpu.max": "2000 1000", "a/b/cpu.max": "1000 1000"}, 2, id="v2, a parent's"),
        pytest.param("0::/a/b", {"a/cpu.max": "4000 1000", "a/b/cpu.max": "3000 1000"}, 3, id="v2, the tightest"),
        pytest.param("2:cpu,cpuacct:/\n0::/", v1("cpu", -1), None, id="v1, no limit"),
        pytest.param("3:cpuset:/\n2:cpu,cpuacct:/docker/1f", v1("cpu", 200000), 2, id="v1, container"),
        pytest.param("1:cpu:/job", v1("cpu", -1) | v1("cpu/job", 400000), 4, id="v1, a job"),
        pytest.param("2:cpuset:/job\n1:cpu:/", v1("cpu/job", 400000), None, id="v1, another's job"),
    ],
)
def test_a_quota_is_found(groups, files, limit, tmp_path):
    texts = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (texts | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(f"{text}\n".encode())
    assert cores.quota(tmp_path) == limit


@pytest.mark.parametrize(("limit", "threads"), [(None, 64), (2, 2), (100, 64)])
def test_a_crew_keeps_to_it(limit, threads, monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(cores, "quota", lambda _: limit)
    assert Crew().threads == threads
