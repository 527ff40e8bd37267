"""--dry-run states a job's plan, and does none of it."""

import json

import pytest


def plan_of(sievekit, arguments):
    return json.loads(sievekit(f"{arguments} --dry-run --json"))


@pytest.mark.parametrize(
    "arguments",
    [
        "count 2^64-1",
        "count 1e17 --tuplet 3",
        "list 1e16",
        "list --first 1e14",
        "sum 1e16",
        "nth 1e15",
        "gaps 1e16 --min 500",
        "table mu 1e14 --sum",
        "table factors 1e13",
        "sg table squares 5e7",
        "sg stats .6 5e7",
        "sg period .6 --limit 5e7",
    ],
)
def test_a_job_of_hours_is_planned_at_once(sievekit, arguments):
    plan = plan_of(sievekit, f"{arguments} -t 16 --memory 8G")
    assert plan.keys() - {"expected_matches", "seconds"} == {"method", "threads", "tasks", "memory_bytes"}
    assert plan["threads"] == 16
    assert int(plan["tasks"]) > 16
    assert 0 < plan["memory_bytes"] <= 8 << 30


def test_the_text_names_each_figure(sievekit):
    lines = sievekit("list 1e18 --dist 1e10 -o p.txt -t 3 --dry-run").splitlines()
    assert [line.split()[0] for line in lines] == ["method", "threads", "tasks", "memory", "file"]
    assert "bucket sieve" in lines[0]
    assert lines[1].split() == ["threads", "3"]


@pytest.mark.parametrize(
    "arguments", ["list 1e8 -o p.txt", "list 1e8 -o p.primes", "list 1e8 -o p.npy", "table phi 1e6 -o p.npy"]
)
def test_the_size_of_a_file_is_foretold_and_none_is_made(sievekit, folder, arguments):
    stated = plan_of(sievekit, arguments)["file_bytes"]
    assert not list(folder.iterdir())
    sievekit(arguments)
    (file,) = folder.iterdir()
    assert 1 <= int(stated) / file.stat().st_size < 1.15


def test_a_job_that_would_be_refused_is_refused(sievekit):
    assert "budget" in sievekit.refusal("count 1e10 --algorithm eratosthenes-baseline --memory 1G --dry-run", 1)


@pytest.mark.memory
@pytest.mark.parametrize(
    "arguments",
    [
        "count 1e14 --dist 1e9 -t 2",
        "count 1e18 --dist 2e9 -t 4",
        "list 2e9 -t 8",
        "count 5e8 --algorithm linear-blocked",
        "table phi 1e14 --dist 1e7 --sum",
        "sg stats powers:2 1e7",
    ],
)
def test_the_memory_is_near_the_real_peak(sievekit, arguments):
    stated = plan_of(sievekit, arguments)["memory_bytes"] / 2**20
    assert stated == pytest.approx(sievekit.peak_mib(arguments), rel=0.15, abs=8)
