"""Running values, shards and checkpoints give what the plain job gives."""

import json
import subprocess
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pytest


def rows(text):
    return [[int(word) for word in line.split()] for line in text.splitlines()]


@pytest.mark.parametrize(
    "job",
    [
        "count 1e5 --every 3e4 --mod 4",
        "sum 1e5 --every 3e4",
        "table mu,phi 1e5 --sum --every 3e4",
        "gaps 1e5 --min 50",
        "gaps 1e5 --histogram",
    ],
)
def test_every_format_has_the_same_rows(sievekit, job):
    expected = rows(sievekit(job))
    for name in ["r.npy", "r.csv", "r.json"]:
        sievekit(f"{job} -o {name}")
    assert np.load("r.npy").tolist() == expected
    assert np.loadtxt("r.csv", np.int64, delimiter=",", skiprows=1).tolist() == expected
    assert [[int(value) for value in row.values()] for row in json.loads(Path("r.json").read_text())] == expected


def test_several_functions_are_columns(sievekit):
    assert sievekit("table phi,mu 5 6 --format csv") == "n,phi,mu\n5,4,-1\n6,2,1\n"
    sievekit("table phi,mu 5 6 -o t.npy")
    assert np.load("t.npy").tolist() == [[4, -1], [2, 1]]


@pytest.mark.parametrize("parts", [3, 41])
def test_shards_add_up_or_join(sievekit, parts):
    """41 parts are narrower than the gaps, and cut the tuplets."""

    def each(job):
        return [sievekit(f"{job} --shard {part}/{parts}") for part in range(1, parts + 1)]

    for job in ["count 400 --tuplet 3", "sum 2^64-200 2^64+200", "table mu 400 --sum"]:
        assert sum(map(int, each(job))) == int(sievekit(job))
    for job in ["table phi 400", "gaps 1100 1400 --min 4"]:
        assert "".join(each(job)) == sievekit(job)
    sizes = sum((Counter(dict(rows(part))) for part in each("gaps 1100 1400 --histogram")), Counter())
    assert sizes == dict(rows(sievekit("gaps 1100 1400 --histogram")))


def test_records_have_no_shards(sievekit):
    assert "--min" in sievekit.refusal("gaps 1e6 --shard 1/2", 2)


@pytest.mark.parametrize(
    "job",
    ["count 1e6 --tuplet 2", "sum 1e30 --dist 1e4", "gaps 1e6 --merit", "gaps 1e6 --first", "table mu,phi 1e5 --sum"],
)
def test_a_checkpoint_changes_no_result(sievekit, job):
    for _ in ("sieving", "from the finished checkpoint"):
        assert sievekit(f"{job} --checkpoint saved") == sievekit(job)


@pytest.mark.slow
def test_a_killed_job_goes_on(sievekit):
    job = "gaps 5e9 --histogram -t 1"
    saved = Path("saved")
    with sievekit.start(f"{job} --checkpoint saved", stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not (saved.exists() and saved.stat().st_size > 1000):
            time.sleep(0.002)
        process.kill()
    before = saved.read_bytes()
    assert "job" in sievekit.refusal("gaps 6e9 --histogram --checkpoint saved", 1)
    assert saved.read_bytes() == before
    assert sievekit(f"{job} --checkpoint saved") == sievekit("gaps 5e9 --histogram")


def test_a_checkpoint_never_replaces_another_file(sievekit):
    Path("notes").write_text("mine\n")
    sievekit.refusal("count 1e6 --checkpoint notes", 1)
    assert Path("notes").read_text() == "mine\n"
