"""The program in a container, and with its standard streams closed."""

import os
import subprocess
from pathlib import Path

import pytest


@pytest.mark.memory  # a sanitizer must be the first library that is loaded
@pytest.mark.parametrize("job", ["count 2e9", "nth 1e8 --algorithm sieve", "list 1e8 -o p.primes"])
def test_a_container_gets_the_threads_of_its_quota(sievekit, folder, job):
    subprocess.run(["cc", "-shared", "-fPIC", Path(__file__).with_name("container.c"), "-o", "mock.so"], check=True)
    files = {"cpu.max": "200000 100000", "pids.max": "8", "pids.current": "1"}
    for path, text in {"proc/self/cgroup": "0::/", **{f"sys/fs/cgroup/{name}": files[name] for name in files}}.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text + "\n")
    inside = {"LD_PRELOAD": str(folder / "mock.so"), "CONTAINER": str(folder)}

    assert b"threads  2\n" in sievekit.run(job + " --dry-run", env=inside).stdout
    assert sievekit.run(job, env=inside).returncode == 0
    assert Path("threads").read_text() == "started\n"


@pytest.mark.parametrize("closed", [(1, 2), (2,), (0, 1, 2)])
def test_no_file_takes_the_place_of_a_closed_stream(sievekit, closed):
    def close():
        for descriptor in closed:
            os.close(descriptor)

    assert subprocess.run(sievekit.command("factor 12 abc 35 -o f.txt"), preexec_fn=close, check=False).returncode == 2
    assert Path("f.txt").read_text() == "12: 2 2 3\n35: 5 7\n"
    assert subprocess.run(sievekit.command("list 1e6 -o p.txt --time"), preexec_fn=close, check=False).returncode == 0
    assert Path("p.txt").read_text() == sievekit("list 1e6")
