"""sievekit-mpi against the single process, on this machine's loopback only."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, visible_names

PROGRAM = str(Path(os.environ.get("SIEVEKIT_MPI", ROOT / "build/sievekit-mpi")).resolve())
SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,tcp",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "ASAN_OPTIONS": "detect_leaks=0",  # Open MPI keeps memory to the end
}


def start(ranks, arguments, launcher=()):
    command = [os.environ.get("MPIEXEC", "mpirun"), *launcher, "-n", str(ranks), PROGRAM, *shlex.split(arguments)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, env={**os.environ, **SETTINGS}, text=True, **pipes)


def finish(job):
    with job:
        try:
            out, errors = job.communicate(timeout=300)
        finally:
            job.terminate()
    return job.returncode, out, errors


def mpi(ranks, arguments):
    status, out, errors = finish(start(ranks, arguments))
    assert status == 0, errors
    return out


def kill_a_rank(job, ready, rank):
    while not ready():
        assert job.poll() is None, "the job ended before it could be killed"
        time.sleep(0.002)
    children = "".join(path.read_text() for path in Path(f"/proc/{job.pid}/task").glob("*/children"))
    os.kill(sorted(map(int, children.split()))[rank], signal.SIGKILL)
    assert finish(job)[0] != 0


def holds(path, size):
    return lambda: os.path.exists(path) and os.path.getsize(path) > size


@pytest.mark.parametrize("ranks", [1, 2, pytest.param(3, marks=pytest.mark.slow)])
def test_ranks_that_size_their_own_chunks(sievekit, ranks):
    assert mpi(ranks, "count 1e9") == "50847534\n"
    assert mpi(ranks, "gaps 1e7 --json") == sievekit("gaps 1e7 --json")


# Chunks this narrow cut every match, and leave some gaps with whole chunks inside them.
@pytest.mark.parametrize(
    ("job", "chunk"),
    [
        ("count 2000 --tuplet 3", 5),
        ("count 3000 --pattern 0,30,60 --mod 4 --residue 3", 7),
        ("count 2^64-3000 2^64-1 --tuplet 2", 31),
        ("sum 2^64-1000 2^64-1", 100),
        ("gaps 1400", 7),
        ("gaps 114 1360 --min 4", 3),
        ("gaps 2^64-400 2^64-1 --histogram", 9),
        ("table mu 1e4 --sum", 333),
        ("count 1e6 --mod 5003", 300_000),
        ("gaps 1e6 --min 2", 300_000),
        ("count 2^64-3000 2^64+3000 --tuplet 2", 31),
        ("sum 2^128-2000 2^128-1", 100),
        ("gaps 1e30 --dist 3000", 50),
        ("table sigma 2^64-50 2^64-1 --sum", 7),
    ],
)
def test_edges_of_chunks(sievekit, job, chunk):
    assert mpi(3, f"{job} --chunk {chunk}") == sievekit(job)


def test_shards_above_64_bits(sievekit):
    mpi(2, "list 2^64-1e4 2^64+1e4 -o part.txt --shards 5")
    assert "".join(path.read_text() for path in sorted(Path().glob("part-*"))) == sievekit("list 2^64-1e4 2^64+1e4")


def test_shards_join_to_one_process_file(sievekit):
    mpi(3, "list 5 1e7 -o part.primes --shards 7")
    assert visible_names() == [f"part-000{i}.primes" for i in range(1, 8)]
    sievekit("file merge all.primes " + " ".join(visible_names()))
    sievekit("list 5 1e7 -o one.primes")
    assert Path("all.primes").read_bytes() == Path("one.primes").read_bytes()
    status, _, errors = finish(start(2, "list 5 1e7 -o part.primes --shards 7"))
    assert status == 1 and "part-0001.primes exists" in errors and not os.path.exists("part.primes.chunks")

    mpi(2, "list 200 --tuplet 3 -o triplets.txt --shards 40")
    assert "".join(path.read_text() for path in sorted(Path().glob("triplets-*"))) == sievekit("list 200 --tuplet 3")


@pytest.mark.slow
@pytest.mark.parametrize("rank", [0, 2])
def test_a_killed_job_resumes_on_fewer_ranks(sievekit, rank):
    job = "gaps 2e9 --histogram --chunk 1e7 -o gaps.txt"
    kill_a_rank(start(3, job), holds("gaps.txt.chunks", 20_000), rank)
    journal = Path("gaps.txt.chunks")
    journal.write_bytes(journal.read_bytes()[:-100])  # as if cut inside a chunk's words
    assert "--resume" in finish(start(1, job))[2]
    assert "different job" in finish(start(1, "gaps 2e9 -o gaps.txt --resume"))[2]
    mpi(2, "gaps 2e9 --histogram -o gaps.txt --resume")
    assert os.listdir() == ["gaps.txt"] and Path("gaps.txt").read_text() == sievekit("gaps 2e9 --histogram")


@pytest.mark.slow
def test_a_killed_listing_keeps_its_finished_shards(sievekit):
    job = "list 4e9 -o part.primes --shards 400 --resume"
    kill_a_rank(start(2, job), holds("part.primes.chunks", 1000), 1)
    first = os.stat("part-0001.primes")
    Path("part-0400.primes").write_text("mine")
    assert "part-0400.primes exists" in finish(start(1, job))[2]
    os.remove("part-0400.primes")
    mpi(3, job)
    assert len(visible_names()) == 400 and os.stat("part-0001.primes").st_ino == first.st_ino
    sievekit("file merge all.primes " + " ".join(visible_names()))
    assert sievekit("file verify all.primes") == "ok: all 189961812 primes from 0 to 4000000000\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("count 9 -o r.txt --journal ./r.txt --force", "another for the journal"),
        ("list 9 -o /dev/null", "regular files"),
    ],
)
def test_names_that_would_do_harm(arguments, words):
    assert words in finish(start(1, arguments))[2] and os.listdir() == []


def test_a_version_1_journal_resumes(sievekit):
    shutil.copy(ROOT / "tests/fixtures/v1-gaps.chunks", "j")
    assert mpi(2, "gaps 1000 --journal j --resume") == sievekit("gaps 1000")


@pytest.mark.parametrize("extension", ["json", "tsv", "npy"])
def test_a_listing_of_version_2_0_is_finished_in_its_form(sievekit, extension):
    for path in (ROOT / "tests/fixtures/v3").glob(f"ranks*.{extension}*"):
        shutil.copy(path, ".")
    mpi(2, f"list 100 -o ranks.{extension} --shards 3 --resume")
    shards = visible_names()
    assert len(shards) == 3
    for index, name in enumerate(shards, 1):
        primes = sievekit(f"list 100 --shard {index}/3").split()
        if extension == "npy":
            assert np.load(name).dtype == "uint64" and list(map(str, np.load(name))) == primes
        elif extension == "json":
            assert json.loads(Path(name).read_text()) == [{"prime": prime} for prime in primes]
        else:
            assert Path(name).read_text().split() == primes


def test_ranks_share_the_cores_and_waste_is_named():
    cores = len(os.sched_getaffinity(0))
    assert f"threads  {max(-(-cores // 2), 1)}\n" in mpi(2, "count 1e13 --dry-run")
    status, output, errors = finish(start(1, "count 100", ["--bind-to", "hwthread"]))
    assert (status, output, "--bind-to none" in errors) == (0, "25\n", cores > 1)


def test_a_file_that_takes_a_shards_name_is_not_replaced():
    job = start(1, "list 2e9 -o part.primes --shards 50")
    while not os.path.exists("part-0001.primes"):
        assert job.poll() is None
        time.sleep(0.001)
    Path("part-0050.primes").write_text("mine")
    assert "part-0050.primes exists" in finish(job)[2] and Path("part-0050.primes").read_text() == "mine"


@pytest.mark.parametrize("job", ["count 1e7 -o count.txt", "list 1e7 -o part.primes --shards 3"])
def test_a_finished_job_can_be_run_again(job):
    mpi(2, f"{job} --resume")
    before = {name: os.stat(name).st_ino for name in os.listdir()}
    mpi(2, f"{job} --resume")
    assert {name: os.stat(name).st_ino for name in os.listdir()} == before


def test_a_fifo_is_opened_once():
    os.mkfifo("fifo")
    job = start(2, "count 100 -o fifo")
    answer = Path("fifo").read_text()
    assert (finish(job)[0], answer) == (0, "25\n")


def test_help_and_errors_come_once():
    assert mpi(3, "count --help").count("Examples:") == 1
    status, out, errors = finish(start(3, "table mu 10"))
    assert (status, out, errors.count("add --sum")) == (2, "", 1)


def test_a_failure_on_any_rank_ends_the_job():
    status, out, errors = finish(start(2, "count 1e15 1e16 --algorithm eratosthenes-baseline"))
    assert (status, out) == (1, "") and "memory" in errors
