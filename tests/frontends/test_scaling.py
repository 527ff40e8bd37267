"""Many threads: their memory, a system that refuses them, and the projection."""

import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from conftest import ROOT


@pytest.mark.memory
@pytest.mark.parametrize(
    ("job", "most"),
    [
        ("count 1e14 --dist 3e9 -t 128", 384),
        ("list 3e9 -t 128", 320),
        ("count 3e9 -t 4096 --memory 32M", 32),
        ("list 1e9 -t 4096 --memory 64M", 64),
        ("list 1e8 -t 64 --memory 48M -o p.zst", 48),
        ("gaps 1e9 --min 2 --memory 48M -t 8", 48),
        ("list 2e9 -o m.primes --memory 16M -t 64", 16),
        ("sg stats 1..4e6 4e6 --memory 100M --json", 100),
        ("table phi 1e16 --dist 2e7 --sum -t 4096 --memory 32M", 32),
    ],
)
def test_memory_does_not_follow_the_threads(sievekit, job, most):
    assert sievekit.peak_mib(job) < most


@pytest.mark.memory
@pytest.mark.parametrize(
    "job",
    [
        "count 1e18 --dist 1e8",
        "list 1e7 -o p.gz",
        "count 1e8 --algorithm eratosthenes-baseline",
        "table phi 1e7 --sum --algorithm linear-blocked",
        "table factors 1e14 --dist 1e5 --algorithm eratosthenes-blocked",
        "sg stats squares 1e6",
        "sg stats .6 3e5",
    ],
)
def test_the_least_memory_that_a_refusal_names_is_enough(sievekit, job):
    number, unit = re.search(r"at least ([\d.]+) (\w)iB", sievekit.refusal(f"{job} --memory 1M", 1)).groups()
    assert sievekit.peak_mib(f"{job} --memory {number}{unit}") <= float(number) * {"M": 1, "G": 1024}[unit]


@pytest.mark.memory
def test_what_cannot_fit_the_budget_is_refused_within_it(sievekit):
    assert sievekit.peak_mib("sg stats 1..1e7 1e7 --memory 100M", refusal="the budget is 100 MiB") < 100
    heaps = b"5000000\n" + b"3 " * 5_000_000
    assert sievekit.peak_mib("game sum 1,2 --judge --memory 20M", heaps, refusal="the budget is 20 MiB") < 20
    assert sievekit.peak_mib("game nim --judge --memory 20M", heaps) < 20


@pytest.mark.memory
def test_a_file_of_moves_keeps_to_the_budget(sievekit):
    Path("same").write_text("1 3 4\n" * 1_000_000)
    assert sievekit.peak_mib("sg stats @same 100 --memory 16M") < 16
    Path("many").write_text(" ".join(map(str, range(1, 4_000_000, 2))))
    assert "memory budget" in sievekit.refusal("sg stats @many 100 --memory 16M", 1)


@pytest.mark.memory
def test_refused_threads_are_done_without(sievekit):
    def limit():
        resource.setrlimit(resource.RLIMIT_NPROC, (3, 3))
        if os.getuid() == 0:  # root is exempt from the limit
            os.setuid(54321)

    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        command = [shutil.copy(sievekit.path, folder), "count", "3e9", "-t", "16"]
        assert subprocess.check_output(command, preexec_fn=limit) == b"144449537\n"


def test_a_projection_shares_the_work_and_cleans_up(sievekit):
    script = [sys.executable, ROOT / "scripts/project_scaling.py", Path(sievekit.path).parent]
    lines = subprocess.check_output([*script, "8", "list", "1e8", "-o", "p.primes"], text=True).splitlines()
    assert re.fullmatch(r"speed-up \d+\.\d\d", lines[-1]) and "the disk" in lines[-3] and os.listdir() == []
    assert any(re.match(r"sieve segments +[1-9]\d ", line) for line in lines)


def test_a_projection_gives_the_tasks_to_all_its_workers(sievekit):
    """Both figures come from one set of timed steps, so the speed of the machine cancels out."""
    projected = Path(sievekit.path).with_name("sievekit-projected")
    result = subprocess.run([projected, "count", "4e9", "-t", "8"], capture_output=True, text=True, check=True)
    (phase,) = (line.split("\t") for line in result.stderr.splitlines() if "sieve segments" in line)
    work, seconds = float(phase[3]), float(phase[4])
    assert result.stdout == "189961812\n" and work / 8 <= seconds < work - 0.01
    assert int(phase[6]) == 8
