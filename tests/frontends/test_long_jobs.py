"""Running values, shards and checkpoints give what the plain job gives."""

import json
import os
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


def chunks_in(path):
    """The first and last number of each chunk that a checkpoint has closed."""
    stored = Path(path).read_bytes() if Path(path).exists() else b""
    records = stored[stored.find(b"\n") + 1 :]
    words = np.frombuffer(records[: len(records) // 48 * 48], "<u8").reshape(-1, 6)
    return words[words[:, 0] == 1, 1:3].tolist()


@pytest.mark.parametrize(
    "job",
    [
        "count 6e8 --tuplet 2",
        "count 6e8 --mod 30",
        "sum 6e8 --mod 4 --residue 1",
        "gaps 6e8 --merit",
        "gaps 6e8 --first",
        "gaps 6e8 --min 200",
        "gaps 6e8 --histogram",
        "table mu,phi 4e7 --sum",
    ],
)
def test_joined_chunks_give_the_plain_result(sievekit, job):
    for _ in ("sieving", "from the finished checkpoint"):
        assert sievekit(f"{job} --checkpoint saved") == sievekit(job)
    assert len(chunks_in("saved")) > 1


@pytest.mark.slow
def test_a_killed_job_goes_on(sievekit):
    job = "gaps 5e9 --histogram -t 1"
    with sievekit.start(f"{job} --checkpoint saved", stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not chunks_in("saved"):
            time.sleep(0.002)
        process.kill()
    before, kept = Path("saved").read_bytes(), chunks_in("saved")
    assert 0 < kept[-1][1] < 5e9
    assert "different job" in sievekit.refusal("gaps 6e9 --histogram --checkpoint saved", 1)
    assert Path("saved").read_bytes() == before

    # A job that started over would have to write these chunks again.
    os.link("saved", "same-file")
    sievekit.interrupt(f"{job} --checkpoint saved", 100)
    assert chunks_in("same-file") == chunks_in("saved") == kept
    assert sievekit(f"{job} --checkpoint saved") == sievekit("gaps 5e9 --histogram")
    chunks = chunks_in("saved")
    assert chunks[: len(kept)] == kept and sum(last - first + 1 for first, last in chunks) == 5e9 + 1


def test_a_job_that_was_killed_while_it_wrote_goes_on(sievekit):
    job = "gaps 1e7 --min 20 -o gaps.jsonl --checkpoint saved"
    sievekit.interrupt(job, 4_500_000)
    assert Path("gaps.jsonl.partial").exists()
    sievekit(job)
    assert Path("gaps.jsonl").read_text() == sievekit("gaps 1e7 --min 20 --json")


@pytest.mark.memory
@pytest.mark.parametrize("job", ["gaps 1e8 --min 2", "count 1e9 --mod 2000003"])
def test_a_checkpoint_keeps_to_the_memory_cap(sievekit, job):
    assert sievekit.peak_mib(f"{job} --checkpoint saved --memory 48M") < 48


def test_a_checkpoint_never_replaces_another_file(sievekit):
    Path("notes").write_text("mine\n")
    assert "is not a journal" in sievekit.refusal("count 1e6 --checkpoint notes", 1)
    assert Path("notes").read_text() == "mine\n"
    for job in ("count 1e6", "gaps 1e6"):
        assert "the output needs the name" in sievekit.refusal(f"{job} -o out --checkpoint out.journal", 2)
