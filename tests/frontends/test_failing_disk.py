"""Syncs that fail and file systems without locks, injected by failing_disk.c."""

import errno
import filecmp
import os
import subprocess
import time
from pathlib import Path

import pytest
from test_files import SMALL_CHUNKS

pytestmark = pytest.mark.memory  # a sanitizer must be the first library that is loaded


@pytest.fixture(scope="session")
def disk(tmp_path_factory):
    library = tmp_path_factory.mktemp("disk") / "failing_disk.so"
    subprocess.run(["cc", "-shared", "-fPIC", Path(__file__).with_name("failing_disk.c"), "-o", library], check=True)
    return lambda **faults: {"LD_PRELOAD": str(library), **{name: str(value) for name, value in faults.items()}}


def bytes_not_written(sievekit, disk, job, name):
    """Runs the job, and returns how many bytes of the file it has left as they were."""
    assert sievekit.run(job, env=disk(WRITE_LOG="log")).returncode == 0
    written = bytearray(os.path.getsize(name))
    for line in Path("log").read_text().splitlines() if os.path.exists("log") else []:
        inode, offset, size = map(int, line.split())
        if inode == os.stat(name).st_ino:
            written[offset : offset + size] = b"\1" * size
    Path("log").unlink(missing_ok=True)
    return written.count(0)


@pytest.mark.parametrize("name", ["p.txt", "p.primes", "p.json", "p.csv.gz"])
def test_all_is_written_again_after_a_failed_sync(sievekit, disk, name):
    job = f"list 2e7 {SMALL_CHUNKS} -o {name} --resume"
    for _ in range(2):
        assert "cannot sync" in sievekit.refusal(job, 1, env=disk(FAIL_SYNC=1))
    assert not os.path.exists(name)
    assert bytes_not_written(sievekit, disk, job, name) == 0
    assert "all 1270607" in sievekit(f"file verify {name} --range 0 2e7")


def test_after_any_other_failure_the_work_is_kept(sievekit, disk):
    job = f"list 3e7 {SMALL_CHUNKS} -o p.txt --resume"
    sievekit.interrupt(job, 8_000_000)
    assert 6_000_000 < bytes_not_written(sievekit, disk, job, "p.txt") <= 8_000_000


LARGE_JOB = "list 2e8"  # over 80 MB in each format, so most of it goes past the cache


@pytest.mark.parametrize("name", ["p.txt", "p.npy", "p.json"])
def test_a_large_file_survives_full_disks_and_failed_syncs(sievekit, disk, name):
    sievekit(f"{LARGE_JOB} -o cached-{name} --memory 64M")
    job = f"{LARGE_JOB} -o {name} --resume"
    for size in (40_000_001, 60 << 20):
        sievekit.interrupt(job, size)
    assert "cannot sync" in sievekit.refusal(job, 1, env=disk(FAIL_SYNC=1))
    assert bytes_not_written(sievekit, disk, job, name) == 0
    assert filecmp.cmp(name, f"cached-{name}", shallow=False)


def test_a_large_file_keeps_its_work_after_a_kill(sievekit, disk):
    job = "list 1e9 -o p.u64 -t 3 --resume"
    with sievekit.start(job) as process:
        wait_for("p.u64.partial")
        with Path("p.u64.partial").open("rb") as partial:
            while not any(os.pread(partial.fileno(), 8, 150 << 20)):
                assert process.poll() is None
        process.kill()
    assert bytes_not_written(sievekit, disk, job, "p.u64") > 64 << 20
    assert "all 50847534" in sievekit("file verify p.u64 --range 0 1e9")


@pytest.mark.parametrize("offset", [0, 50_000_000])
def test_a_file_system_may_refuse_writes_past_its_cache(sievekit, disk, offset):
    assert sievekit.run(f"{LARGE_JOB} -o p.txt", env=disk(NO_DIRECT=offset)).returncode == 0
    assert "all 11078937" in sievekit("file verify p.txt --range 0 2e8")


def test_a_checkpoint_is_written_again_after_a_failed_sync(sievekit, disk):
    job = "sg stats grundy 50 --checkpoint values"
    assert "cannot sync" in sievekit.refusal(job, 1, env=disk(FAIL_SYNC=1))
    assert bytes_not_written(sievekit, disk, job, "values") == 0
    assert bytes_not_written(sievekit, disk, job, "values") == os.path.getsize("values")


def wait_for(path):
    while not os.path.exists(path):
        time.sleep(0.001)


@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK, 524])
def test_a_second_writer_is_refused_where_there_are_no_locks(sievekit, disk, number):
    no_locks = disk(FLOCK_ERRNO=number)
    with sievekit.start("is-prime -o out", stdin=subprocess.PIPE, env=no_locks) as first:
        wait_for("out.partial")
        assert "another process is writing" in sievekit.refusal("list 10 -o out --force", 1, env=no_locks)
        first.kill()
    result = sievekit.run("list 10 -o out --force", env=no_locks)
    assert (result.returncode, result.stderr, os.listdir()) == (0, b"", ["out"])


def test_the_lock_of_another_host_is_respected(sievekit, disk):
    os.makedirs("values.lock")
    Path("values.lock/elsewhere.999999999").touch()
    message = sievekit.refusal("sg stats grundy 50 --checkpoint values", 1, env=disk(FLOCK_ERRNO=errno.ENOLCK))
    assert "remove values.lock/elsewhere.999999999" in message


def test_writers_do_not_mix_where_every_lock_is_granted(sievekit, disk):
    granted = disk(FLOCK_ERRNO=0)
    with sievekit.start("is-prime -o out --force", stdin=subprocess.PIPE, stderr=subprocess.PIPE, env=granted) as first:
        wait_for("out.partial")
        assert sievekit.run("list 10 -o out --force", env=granted).returncode == 0
        assert b"taken over" in first.communicate(b"4 5 6")[1]
    assert Path("out").read_text() == "2\n3\n5\n7\n"
