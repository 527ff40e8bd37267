"""stress: what it reports, on sound hardware and on faulty."""

import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

CPUS = sorted(os.sched_getaffinity(0))


@pytest.mark.slow
@pytest.mark.parametrize("options", ["-t 3", "--mode memory --memory 500M -t 1"])
def test_stress_checks_something_on_every_thread(sievekit, options):
    result = json.loads(sievekit(f"stress --duration 1 {options} --json"))
    assert result["threads"] == int(options[-1]) and result["checks"] >= 2 * result["threads"]


def test_stress_is_pinned_and_gives_its_tally_when_interrupted(sievekit):
    def hear_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    job = "stress --duration 1h -t 1 --pin cores"
    with sievekit.start(job, stdout=subprocess.PIPE, preexec_fn=hear_interrupts) as child:
        while child.poll() is None and len(os.sched_getaffinity(child.pid)) != 1:
            time.sleep(0.01)
        child.send_signal(signal.SIGINT)
        assert re.match(rb"interrupted: [1-9]\d* results were right", child.stdout.read())
    assert child.returncode == -signal.SIGINT


@pytest.mark.slow
def test_a_cycle_visits_every_core_with_one_thread(sievekit):
    result = json.loads(sievekit("stress --duration 1 --cycle --json"))
    assert (result["ok"], result["threads"]) == (True, 1)
    assert len({row["core"] for row in result["cpus"] if row["right"] >= 2}) == result["physical_cores"]


@pytest.mark.parametrize("cpu", {CPUS[0], CPUS[-1]})
def test_stress_names_the_core_and_the_range_of_a_fault(sievekit, faulty, cpu):
    job = "stress --duration 4m -o run.json --report page.html -q"
    message = faulty.refusal(job, 1, env={**os.environ, "FAULTY_CPU": str(cpu)})
    job, found, right = re.search(
        r"'(count \d+ \d+)' gave (\d+), but an independent sieve gives (\d+)", message
    ).groups()
    assert sievekit(job) == f"{right}\n" != f"{found}\n"
    result = json.loads(Path("run.json").read_text())
    assert not result["ok"] and [row["cpu_number"] for row in result["cpus"] if row["wrong"]] == [cpu]
    assert f"(CPU {cpu})" in message and f"(CPU {cpu})" in Path("page.html").read_text()


@pytest.mark.slow
def test_stress_names_the_page_of_a_stuck_bit(faulty):
    result = faulty.run("stress --duration 4m --mode memory --memory 560M -t 1", env={**os.environ, "FAULTY_PAGE": "1"})
    page = re.match(r"spoiled (\w+)", result.stderr.decode())[1]
    assert result.returncode == 1 and result.stdout.startswith(b"failed:")
    assert f"page of memory at {page} has wrong bits {1 << 50:#x} in the word at its byte 56" in result.stderr.decode()


@pytest.mark.memory
def test_the_memory_mode_plans_all_that_it_is_given(sievekit):
    plan = json.loads(sievekit("stress --mode memory --memory 2G -t 2 --dry-run --json"))
    assert 0.99 < plan["memory_bytes"] / 2**31 <= 1
