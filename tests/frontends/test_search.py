"""Hunting for patterns from the command line."""

import json
from pathlib import Path

import pytest


def test_a_dry_run_says_what_to_expect(sievekit):
    plan = json.loads(sievekit("count 1e18 --dist 1e12 --tuplet 6 --dry-run --json"))
    assert plan["method"] == "the pattern search" and abs(plan["expected_matches"] - 3413) < 10 and plan["seconds"] > 0
    assert "years" in sievekit("list --first 1 100 --tuplet 24 --dry-run")
    for job in ("count 100", "sum 100", "list --first 1", "count 100 --every 10"):
        assert "since 3 always divides a member" in sievekit(f"{job} --pattern 0,2,4 --dry-run")
    assert sievekit("list 100 --pattern 0,2,4") == "3 5 7\n"
    assert "only 1 from 0" in sievekit.refusal("list --first 2 --pattern 0,2,4 -o p.txt", 1)


def test_checkpoints_and_shards_give_the_same_sum(sievekit):
    job = "sum 1e15 --dist 2e11 --tuplet 7"
    whole = sum(int(line.split()[0]) for line in sievekit("list 1e15 --dist 2e11 --tuplet 7").splitlines())
    assert whole != 0 and int(sievekit(job)) == int(sievekit(f"{job} --checkpoint c")) == whole
    assert sum(int(sievekit(f"{job} --shard {index}/3")) for index in (1, 2, 3)) == whole


@pytest.mark.parametrize("name", ["p.txt", "p.json", "p.bfile", "p.txt.gz"])
def test_the_first_of_a_sparse_class_go_on_from_range_to_range(sievekit, name):
    job = "list --first 200 --mod 2^60 --residue 1"
    candidates = "\n".join(str(k * 2**60 + 1) for k in range(1, 6000)).encode()
    lines = [line.split() for line in sievekit("factor", candidates).splitlines()]
    assert sievekit(job).split() == [line[1] for line in lines if len(line) == 2][:200]
    sievekit(f"{job} -o fresh-{name}")
    for size in (1000, 2000):
        sievekit.interrupt(f"{job} -o {name} --resume", size)
    sievekit(f"{job} -o {name} --resume")
    assert Path(name).read_bytes() == Path(f"fresh-{name}").read_bytes()
