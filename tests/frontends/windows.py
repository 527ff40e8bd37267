"""The program for Windows, under Wine, beside the one for Linux. scripts/package runs these."""

import gzip
import json
import os
import pty
import select
import signal
import subprocess
import time
import zipfile
from pathlib import Path

import pytest
from conftest import Program


@pytest.fixture
def linux():
    return Program(os.environ["SIEVEKIT_FOR_LINUX"])


def hear_interrupts():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def wait_for(child, path, size):
    while not (os.path.exists(path) and os.path.getsize(path) >= size):
        assert child.poll() is None
        time.sleep(0.002)


@pytest.mark.parametrize(
    "job",
    [
        *[
            f"list 3e7 -o p.{kind}"
            for kind in ("txt", "csv", "json", "bfile", "u32", "npy", "primes", "txt.gz", "u64.zst")
        ],
        "list 1e30 --dist 1e5 -o p.primes",
        "gaps 1e7 --min 20 --merit -o g.txt",
        "table phi,mu 1e5 -o t.npy",
        "sg table .77 1e4 -o s.txt",
        "list 1e7 --split 1M -o π.txt",
    ],
)
def test_files_have_the_same_bytes(sievekit, linux, job):
    def written(program):
        program(job)
        files = {path: path.read_bytes() for path in Path().iterdir()}
        for path in files:
            path.unlink()
        return files

    assert written(sievekit) == written(linux)


def test_standard_streams_are_binary(sievekit, linux):
    raw = sievekit.run("list 1e6 --format u32").stdout
    assert raw == linux.run("list 1e6 --format u32").stdout and b"\n" in raw and b"\x1a" in raw
    assert sievekit("file count - --from u32", raw) == "78498\n"


def test_text_is_read_from_files_archives_and_pipes(sievekit):
    text = sievekit("list 2e7")
    Path("p.txt").write_text(text, newline="\r\n")
    with zipfile.ZipFile("p.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("p.txt", text.encode("utf-16"))
    assert sievekit("file list p.txt") == sievekit("file list p.zip") == text
    assert sievekit("file list -", gzip.compress(text.encode(), 1)) == text


def test_unicode_paths_and_wildcards(sievekit):
    os.mkdir("素数 é")
    for part in (1, 2):
        sievekit(f"list 1e6 --shard {part}/2 -o '素数 é\\𠮷{part}.primes'")
        os.rename(f"素数 é/𠮷{part}.primes", f"часть{part}.primes")
    sievekit("file merge π.primes часть*.primes")
    assert sievekit("file count π.primes") == "78498\n"
    assert "π.primes exists" in sievekit.refusal("list 9 -o π.primes", 1)
    assert "No such file" in sievekit.refusal("file count missing.txt", 1)
    assert "is a folder" in sievekit.refusal("file count .", 1)


def test_a_file_is_replaced_even_while_it_is_read(sievekit):
    Path("p.txt").write_text("old")
    sievekit("list 100 -o p.txt --force")
    sievekit("file extend p.txt 200")
    sievekit("list 1e6 -o NUL --format primes")
    assert os.listdir() == ["p.txt"] and Path("p.txt").read_text() == sievekit("list 200")


def test_a_file_begun_on_one_system_is_resumed_on_the_other(sievekit, linux):
    job = "list 2e9 -o p.primes --resume -t 1"
    linux.interrupt(job, 5_000_000)
    with sievekit.start(job) as child:
        wait_for(child, "p.primes.partial", 20_000_000)
        child.kill()
    linux.interrupt(job, 30_000_000)
    sievekit(job)
    assert os.listdir() == ["p.primes"] and "all 98222287" in linux("file verify p.primes")


@pytest.mark.parametrize("job", ["count 1e9", "sg stats .6 1e5"])
def test_a_checkpoint_serves_both_systems(sievekit, linux, job):
    assert sievekit(f"{job} --checkpoint a") == linux(f"{job} --checkpoint a")
    assert linux(f"{job} --checkpoint b") == sievekit(f"{job} --checkpoint b")


def test_two_writers_do_not_mix(sievekit):
    with sievekit.start("gaps 1e15 -o out") as first:
        wait_for(first, "out.partial", 0)
        message = sievekit.refusal("list 100 -o out --force", 1)
        first.kill()
    assert "another process" in message


def test_a_closed_pipe_ends_it_quietly(sievekit):
    with sievekit.start("list 1e15", stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        assert child.stdout.readline() == b"2\n"
        child.stdout.close()
        assert (child.wait(60), child.stderr.read()) == (141, b"")


def test_the_console_shows_progress_and_hears_ctrl_c(sievekit):
    """Wine makes a console of the terminal that the process controls."""
    child, screen = pty.fork()
    if child == 0:
        hear_interrupts()
        os.execv(sievekit.path, sievekit.command("stress --duration 2m"))
    shown = b""
    for wanted in (b"left", b"right,"):
        while wanted not in shown and select.select([screen], [], [], 30)[0]:
            shown += os.read(screen, 1000)
        os.write(screen, b"\x03" if wanted == b"left" else b"")
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 130
    assert b"%" in shown and b"interrupted:" in shown


def test_memory_is_capped(sievekit):
    assert sievekit("count 1e16 --dist 5e8 --memory 16M") == sievekit("count 1e16 --dist 5e8")
    assert "can be spared" in sievekit.refusal("count 1e13 --algorithm eratosthenes-baseline", 1)


def test_bench_writes_its_report(sievekit):
    sievekit("bench --size 0.01 --repeats 1 -t 1,2 --pin cores -q -o run.json --report run.html")
    run = json.loads(Path("run.json").read_text())
    assert run["all_thread_score"] > 0 and "Windows" in run["system"] and "socket" in run["topology"]
    assert run["l1_bytes"] > 0 and run["memory_bytes"] > 0 and run["cpu"] != "unknown"
    assert "<svg" in Path("run.html").read_text()


def test_only_files_are_wildcards(sievekit):
    os.mkdir("2032")
    assert sievekit("pi 2**32") == "203280221\n"
    for part in (1, 2):
        sievekit(f"list 100 --shard {part}/2 -o part-{part}.txt")
    assert sievekit("file merge - part-*") == sievekit("file merge - *part*") == sievekit("list 100")
    assert sievekit("file count part-1.t?t") == "15\n"
    assert "stands for 2 files" in sievekit.refusal("file count part-*", 2)


def test_paths_may_be_long(sievekit):
    folder = Path(*["f" * 100] * 4)
    folder.mkdir(parents=True)
    for _ in range(2):
        sievekit(f"list 1e6 --shard 1/1 -o {folder}/p.primes --force")
    assert sievekit(f"file verify {folder}/*.primes").startswith("ok: all 78498 primes")


def test_onetbb_looks_for_processor_groups():
    """Wine shows one group, so this can only see that oneTBB was built to ask the system for them."""
    library = Path(os.environ["SIEVEKIT_TBB_LIBRARY"])
    assert b"__imp_LoadLibrary" in library.read_bytes()
