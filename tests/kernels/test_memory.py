"""The guard on memory, under mock control groups."""

from types import SimpleNamespace

import numpy as np
import pytest

import kernelcourse as kc
from kernelcourse import memory

MB = 10**6


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A function that writes the files of a computer with 64,000 MB free."""
    monkeypatch.setattr(memory, "MEMBERSHIP", tmp_path / "self")
    monkeypatch.setattr(memory, "GROUPS", tmp_path)
    monkeypatch.setattr(memory.psutil, "virtual_memory", lambda: SimpleNamespace(available=64_000 * MB))

    def write(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{content}\n")

    return write


def version2(folder, limit, use=300 * MB):
    stat = f"anon 5\ninactive_file {100 * MB}"
    return {f"{folder}memory.max": limit, f"{folder}memory.current": use, f"{folder}memory.stat": stat}


DOCKER_VERSION_1 = {
    "self": "5:cpu,cpuacct:/docker/1f\n4:memory:/docker/1f\n0::/",
    "memory/memory.limit_in_bytes": 500 * MB,
    "memory/memory.usage_in_bytes": 300 * MB,
    "memory/memory.stat": f"inactive_file 1\ntotal_inactive_file {50 * MB}",
}


@pytest.mark.parametrize(
    ("files", "free"),
    [
        ({}, 64_000),
        ({"self": "0::/"} | version2("", "max"), 64_000),
        ({"self": "0::/"} | version2("", 100_000 * MB), 64_000),
        ({"self": "0::/"} | version2("", 1000 * MB), 800),
        ({"self": "0::/"} | version2("", 100 * MB), 0),
        ({"self": "0::/hub/ada"} | version2("hub/ada/", 900 * MB) | version2("hub/", "max"), 700),
        ({"self": "0::/hub/ada"} | version2("hub/ada/", "max") | version2("hub/", 600 * MB), 400),
        (DOCKER_VERSION_1, 250),
    ],
)
def test_the_tightest_limit_counts(machine, files, free):
    machine(files)
    assert memory.free_memory() == free * MB


def test_a_gram_matrix_that_the_container_cannot_hold_is_refused(machine):
    machine({"self": "0::/"} | version2("", 1000 * MB))
    with pytest.raises(ValueError, match=r"take 512 MB.* 800 MB is free"):
        kc.KernelRidge(kc.RBF(), 1).fit(np.arange(8000), np.ones(8000))
