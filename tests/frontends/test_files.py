"""Writing files: kills, failed writes, resuming, and what NumPy makes of ours."""

import json
import os
import random
import resource
import select
import signal
import stat
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import visible_names

SMALL_CHUNKS = "--tile 4K --block 8K"
JOBS = [
    *[f"list 3e7 --format {name}" for name in ("text", "csv", "json", "jsonl", "bfile", "u32", "u64", "npy")],
    "list 1e8 --format primes",
    "list 1e14 --dist 5e7 --format primes",
    "list 1e8 --tuplet 2 --format npy",
    "list --first 1e6 1e9",
    "table phi 3e5 --format npy",
    "table factors 1e5",
    "sg table 1,3,4 1e6",
    "gaps 2e7 --min 10 --merit --format csv",
    "gaps 2e7 --min 10 --format json",
    "count 2e7 --every 100",
    "count 2e7 --mod 100003 --format jsonl",
    "sg cold 1,3,4 1e6 --format bfile",
    "sg table .77 3e5 --format json",
    "sum 2e7 --every 1000 --mod 10 --format tsv",
    "table mu,phi 1e6 --sum --every 10 --format npy",
]


def size_of(path):
    try:
        return os.path.getsize(path)
    except FileNotFoundError:
        return 0


@pytest.mark.parametrize("job", [pytest.param(job, marks=[] if "1e8" in job else [pytest.mark.slow]) for job in JOBS])
def test_resuming_gives_the_bytes_of_an_unbroken_run(sievekit, job):
    chance = random.Random(job)
    sievekit(f"{job} -o whole")
    whole = Path("whole").read_bytes()
    for fault in ("kill", "full", "torn", "journal"):
        for point in sorted(chance.randrange(1000, len(whole)) for _ in range(3)):
            command = f"{job} -o out --resume {SMALL_CHUNKS} -t {chance.choice([1, 2, 3])}"
            if fault == "kill":
                with sievekit.start(command) as child:
                    while child.poll() is None and size_of("out.partial") < point:
                        time.sleep(0.0002)
                    child.send_signal(chance.choice([signal.SIGKILL, signal.SIGTERM]))
            else:
                sievekit.interrupt(command, point)
                assert not os.path.exists("out")
            victim = {"torn": "out.partial", "journal": "out.journal"}.get(fault)
            if victim and size_of(victim) > 200:
                with open(victim, "r+b") as file:
                    file.seek(chance.randrange(150, size_of(victim)))
                    file.write(b"\0torn")
            if os.path.exists("out"):
                break
        sievekit(f"{job} -o out --resume --force")
        assert Path("out").read_bytes() == whole
        assert sorted(os.listdir()) == ["out", "whole"]
        os.remove("out")


@pytest.mark.parametrize(
    "job", ["list 3e7", "gaps 3e7 --min 2", "count 3e7 --every 50", "sg cold 1,3,4 4e6", "table phi 1e6"]
)
def test_resuming_keeps_the_work_that_was_done(sievekit, job):
    """A job that started over could not even write its first bytes again on this disk."""
    sievekit.interrupt(f"{job} -o out {SMALL_CHUNKS}", 6_000_000)
    kept = Path("out.partial").read_bytes()
    sievekit.interrupt(f"{job} -o out --resume {SMALL_CHUNKS}", 100_000)
    assert size_of("out.partial") > 4_000_000 and kept.startswith(Path("out.partial").read_bytes())
    sievekit(f"{job} -o out --resume")
    assert Path("out").read_text() == sievekit(job)


@pytest.mark.parametrize("job", ["gaps 1e9", "gaps 1e9 --first", "gaps 1e8 --histogram"])
def test_a_search_for_gaps_remembers_those_that_it_has_written(sievekit, job):
    whole = sievekit(job)
    sievekit.interrupt(f"{job} -o out {SMALL_CHUNKS}", max(len(whole) - 20, 300))
    sievekit(f"{job} -o out --resume")
    assert Path("out").read_text() == whole


@pytest.mark.parametrize(
    ("job", "first"),
    [
        ("gaps 1e17", "1"),
        ("count 1e17 --every 1e10", "10000000000"),
        ("list 1e18 --pattern 0,2,6,8,12,18,20,26", "11"),
    ],
)
def test_first_lines_are_not_held_back(sievekit, job, first):
    """Each job takes days, and the first two would never fill a buffer."""
    with sievekit.start(job, stdout=subprocess.PIPE) as child:
        try:
            assert select.select([child.stdout], [], [], 30)[0], "nothing came in half a minute"
            assert child.stdout.readline().split()[0].decode() == first
            assert child.poll() is None
        finally:
            child.kill()


@pytest.mark.parametrize("extension", ["primes", "txt", "u32"])
def test_more_parts_are_merged_than_can_be_open(sievekit, extension):
    for part in range(1, 61):
        sievekit(f"list 1e5 --shard {part}/60 -o part-{part}.{extension}")
    parts = " ".join(visible_names())
    result = sievekit.run(
        f"file merge all.txt {parts}", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (24, 24))
    )
    assert result.stderr == b"" and Path("all.txt").read_text() == sievekit("list 1e5")


def test_an_unfinished_file_is_kept_from_other_jobs(sievekit):
    sievekit.interrupt(f"list 1e7 -o out {SMALL_CHUNKS}", 2_000_000)
    assert "different job" in sievekit.refusal("list 2e7 -o out --resume", 1)
    assert "--resume" in sievekit.refusal("list 1e7 -o out", 1)
    assert "unfinished" in sievekit.refusal("file info out.partial", 1)
    assert size_of("out.partial") == 2_000_000
    sievekit("list 10 -o out --force")
    assert os.listdir() == ["out"]


def test_an_existing_file_survives(sievekit):
    Path("out").write_text("precious")
    assert "--force" in sievekit.refusal("list 100 -o out", 1)
    assert "--force" in sievekit.refusal("count 1e15 -o out", 1)
    sievekit.interrupt("list 1e6 -o out --force", 1000)
    assert Path("out").read_text() == "precious"


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("list 1e18 -o out.txt", 1, "free"),
        ("list 1e18 -o out.primes --split 1e15", 1, "free"),
        ("gaps 1e18 --min 2 -o out.txt", 1, "free"),
        ("count 1e18 --every 10 -o out.txt", 1, "free"),
        ("sg cold 1..3 1e18 -o out.txt", 1, "free"),
        ("list 5e9 -o out.u32", 2, "u32"),
        ("list --first 10 2^32-100 -o out.u32", 2, "u32"),
        ("table sigma 2^64-1e6 2^64-1 -o out.npy", 1, "does not fit"),
        ("list 100 --tuplet 2 -o out.primes", 2, "cannot be written"),
        ("list 1e9 -o out.txt --memory 1M", 1, "memory"),
        ("list 100 -o nowhere/out.txt", 1, "No such file"),
        ("list 100 -o out.parquet", 2, "only Python's write_primes"),
        ("count 100 -o out.XLSX", 2, "does not write .xlsx"),
        *[(f"list 100 -o out.{name}", 2, "give --format") for name in ("bin", "DAT", "u16", "raw.gz")],
        ("list 100 -o out.txt.xz", 2, "only as .gz and .zst"),
        ("list 100 -o out.primes.gz", 2, "cannot be compressed"),
        ("list 100 --index-from 5", 2, "bfile"),
        ("list 100 --format npy", 2, "name a file"),
        ("list 100 --shard 0/3 -o out", 2, "from 1"),
    ],
)
def test_refusals_leave_nothing_behind(sievekit, arguments, status, words):
    assert words in sievekit.refusal(arguments, status)
    assert os.listdir() == []


def test_two_writers_do_not_mix(sievekit):
    with sievekit.start("gaps 1e15 -o out") as first:
        while not os.path.exists("out.partial"):
            time.sleep(0.001)
        message = sievekit.refusal("list 100 -o out --force", 1)
        first.kill()
    assert "another process" in message


def test_fifos_devices_and_links_are_written_in_place(sievekit):
    os.mkfifo("pipe")
    with subprocess.Popen(["cat", "pipe"], stdout=subprocess.PIPE) as reader:
        sievekit("list 10 -o pipe")
        assert reader.stdout.read() == b"2\n3\n5\n7\n"
    assert stat.S_ISFIFO(os.stat("pipe").st_mode)
    sievekit("list 1e6 -o /dev/null --format primes")
    os.symlink("target", "link")
    sievekit("count 10 -o link")
    assert (os.readlink("link"), Path("target").read_text()) == ("target", "4\n")


def test_a_split_resumes(sievekit):
    job = f"list 2e7 -o p.txt --split 4M {SMALL_CHUNKS}"
    os.mkdir("p-0002.txt.partial")
    assert "p-0002.txt.partial" in sievekit.refusal(job, 1)
    os.rmdir("p-0002.txt.partial")
    finished = os.stat("p-0001.txt").st_ino
    assert "different job" in sievekit.refusal("list 3e7 -o p.txt --split 4M --resume", 1)
    sievekit(f"{job} --resume")
    assert os.stat("p-0001.txt").st_ino == finished
    assert "".join(Path(name).read_text() for name in visible_names()) == sievekit("list 2e7")


@pytest.mark.parametrize("dtype", ["uint64", "int64", "int32", "uint16", "float64", "float32"])
def test_we_load_numpys_arrays(sievekit, dtype):
    np.save("p.npy", np.array([2, 3, 5, 7], dtype))
    assert sievekit("file list p.npy 3 10") == "3\n5\n7\n"


@pytest.mark.parametrize(
    "array",
    [np.array([2.5, 3.0]), np.array([2.0**53]), np.array([2, 3], ">u8"), np.array([[3, 5], [5, 7]]), np.array([-2, 3])],
)
def test_other_arrays_are_refused(sievekit, array):
    np.save("p.npy", array)
    assert "p.npy" in sievekit.refusal("file count p.npy", 1)


@pytest.mark.parametrize(("command", "answers"), [("factor", b"4: 2 2\n7: 7\n"), ("is-prime", b"false\ntrue\n")])
def test_a_bad_word_does_not_stop_the_rest(sievekit, command, answers):
    for result, status in (
        (sievekit.run(command, b"4 3\x005\x00\n" + b"0" * 300_000 + b"11 7"), 1),
        (sievekit.run(f"{command} 4 x y 7"), 2),
    ):
        assert (result.returncode, result.stdout, result.stderr.count(b"sievekit: ")) == (status, answers, 2)


def test_utf16_needs_its_mark(sievekit):
    assert sievekit("factor", "35 6".encode("utf-16")) == "35: 5 7\n6: 2 3\n"
    assert "byte order mark" in sievekit.refusal("factor", 1, "35".encode("utf-16-le"))


def test_a_verdict_says_what_it_has_not_checked(sievekit):
    Path("p.txt").write_text("Small primes\n2\n3\n5\n")
    unchecked = "ok: 3 primes from 2 to 5; the ends are unchecked without --range; 1 line passed over\n"
    assert sievekit("file verify p.txt") == unchecked
    assert sievekit("file verify p.txt --range 0 6") == "ok: all 3 primes from 0 to 6; 1 line passed over\n"
    verdict = json.loads(sievekit("file verify p.txt --json"))
    assert (verdict["ends_checked"], verdict["lines_passed_over"]) == (False, 1)
    sievekit("list 6 -o p.primes")
    assert sievekit("file verify p.primes") == "ok: all 3 primes from 0 to 6\n"


def test_file_commands(sievekit):
    for index in (1, 2):
        sievekit(f"list 1000 --shard {index}/2 -o part{index}.primes")
    sievekit("file merge all.primes part2.primes part1.primes")
    sievekit("file convert all.primes all.u32")
    assert sievekit("file info all.primes").splitlines()[2:] == [
        "count 168",
        "first 2",
        "last 997",
        "start 0",
        "stop 1000",
    ]
    assert sievekit("file nth all.u32 100") == "541\n"
    assert sievekit("file count all.primes 100 200") == "21\n"
    assert sievekit("file verify all.u32 --range 0 1000") == "ok: all 168 primes from 0 to 1000\n"
    assert "1009 is missing" in sievekit.refusal("file verify --range 0 2000 all.u32", 1)
    assert "not sieved" in sievekit("file verify all.primes --quick")
    assert [sievekit(f"file {ask} all.primes 97") for ask in ("prev", "is-prime", "next")] == [
        "89\n",
        "true\n",
        "101\n",
    ]
    sievekit("file extend all.primes 2000")
    assert sievekit("file count all.primes 0 2000") == "303\n"


def test_the_primes_format_is_compact(sievekit):
    for start, most in (("9e9", 0.77), ("1e18", 1.01)):
        sievekit(f"list {start} --dist 1e7 -o p.primes --force")
        assert size_of("p.primes") / int(sievekit("file count p.primes")) < most


def test_split_refuses_an_earlier_jobs_extra_files(sievekit):
    sievekit("list 1e5 --split 20K -o s.txt")
    assert "s-0002.txt is left" in sievekit.refusal("list 100 --split 20K -o s.txt --force", 1)
    assert "regular files" in sievekit.refusal("list 100 --split 20K -o /dev/stdout", 2)


def test_a_report_is_never_said_to_be_resumable_and_outlives_a_taken_name(sievekit, folder):
    with sievekit.start("is-prime -o answers.txt", stdin=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        while not (folder / "answers.txt.partial").exists():
            assert child.poll() is None
        (folder / "answers.txt").write_text("mine")
        assert b"the result is in answers.txt.partial" in child.communicate(b"7")[1]
    assert (folder / "answers.txt.partial").read_text() == "true\n"
    (folder / "answers.txt").unlink()
    assert "--resume" not in sievekit.refusal("is-prime 7 -o answers.txt", 1)


@pytest.mark.slow
def test_converting_does_not_need_standard_output(sievekit):
    sievekit("list 1e9 -o p.primes")
    reader, writer = os.pipe()
    os.close(reader)
    assert sievekit.run("file convert p.primes /dev/null --format csv", stdout=writer).returncode == 0
    os.close(writer)


def test_an_empty_value_is_not_dropped(sievekit):
    sievekit("list 100 -o p.txt")
    assert "--range" in sievekit.refusal("file verify p.txt --range '' 100", 2)


@pytest.mark.parametrize(
    "job", ["list 3e6 -o p.txt", "list 3e6 -o p.primes", "list 3e6 -o p.csv.gz", "table mu 1e5 -o p.npy"]
)
def test_resuming_a_finished_file_checks_it(sievekit, job):
    sievekit(job)
    path = Path(job.split()[-1])
    before = path.stat().st_ino, path.read_bytes()
    sievekit(f"{job} --resume")
    assert (path.stat().st_ino, path.read_bytes()) == before and os.listdir() == [path.name]
    for other in (before[1][:-1], before[1] + b"7", before[1][:999] + bytes([before[1][999] ^ 1]) + before[1][1000:]):
        path.write_bytes(other)
        assert "not what this job writes" in sievekit.refusal(f"{job} --resume", 1)


def test_leftovers_do_not_block_a_retry(sievekit):
    job = f"list 2e7 -o p.txt --split 4M {SMALL_CHUNKS}"
    sievekit.interrupt(job, 2_000_000)
    for name in ("p-0001.txt.partial", "p-0001.txt.journal"):
        os.remove(name)
    sievekit(job)
    sievekit(f"{job} --resume")
    Path("out.partial").touch(0o444)
    sievekit("list 10 -o out --force")
    assert os.stat("out").st_mode & 0o200 and not list(Path().glob("*.journal"))


def test_a_resumed_conversion_notices_any_change_of_its_input(sievekit):
    sievekit("list 3e6 -o in.txt")
    sievekit.interrupt("file convert in.txt out.u64", 1_000_000)
    status, text = os.stat("in.txt"), Path("in.txt").read_text()
    Path("in.txt").write_text(text.replace("\n48611\n", "\n48613\n"))
    os.utime("in.txt", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert "different job" in sievekit.refusal("file convert in.txt out.u64 --resume", 1)
    Path("in.txt").write_text(text)
    sievekit("file convert in.txt out.u64 --resume")
    assert "all 216816" in sievekit("file verify out.u64 --range 0 3e6")


def test_standard_output_is_written_where_it_stands(sievekit):
    with open("log", "wb", buffering=0) as log:
        log.write(b"before\n")
        sievekit.run("list 3 -o /dev/stdout", stdout=log)
        log.write(b"after\n")
    assert Path("log").read_text() == "before\n2\n3\nafter\n"


@pytest.mark.parametrize(("option", "first"), [("", 1), ("--index-from 26", 26), ("--index-from true", 26)])
def test_b_files_number_on_through_their_parts(sievekit, option, first):
    job = f"list 100 1e5 --format bfile {option}"
    whole = sievekit(job)
    assert whole.startswith(f"{first} 101\n") and whole.endswith(f"\n{first + 9566} 99991\n")
    assert "".join(sievekit(f"{job} --shard {index}/3") for index in (1, 2, 3)) == whole
    sievekit(f"{job} --split 40K -o b.txt")
    assert len(visible_names()) > 2 and "".join(Path(name).read_text() for name in visible_names()) == whole


def test_resuming_keeps_the_format_that_a_file_was_begun_in(sievekit):
    sievekit.interrupt(f"list 1e7 -o p.bin --format u32 {SMALL_CHUNKS}", 2_000_000)
    sievekit("list 1e7 -o p.bin --resume")
    assert "all 664579" in sievekit("file verify p.bin --from u32 --range 0 1e7")


def test_json_lines_under_the_name_json_open_and_stay_lines(sievekit):
    sievekit("list 100 -o p.json --format jsonl")
    sievekit("file extend p.json 200")
    assert Path("p.json").read_text() == sievekit("list 200 --json")


def test_file_commands_take_what_their_namesakes_take(sievekit):
    sievekit("list 100 -o a.primes")
    sievekit("list 100 -o b.txt")
    Path("c.txt").write_text("2 3 7 11\n")
    assert sievekit("file count a.primes 30") == "10\n"
    assert sievekit("file list b.txt 5") == "2\n3\n5\n"
    assert sievekit("file is-prime a.primes", b"91 97\n") == "false\ntrue\n"
    assert all(name in sievekit("file info a.primes b.txt") for name in ["a.primes", "b.txt"])
    result = sievekit.run("file verify a.primes c.txt b.txt")
    assert result.returncode == 1 and b"c.txt" in result.stderr and b"b.txt" in result.stdout


@pytest.mark.parametrize("name", ["f.txt", "f.csv", "f.json", "f.npy", "f.u64"])
def test_a_list_with_forms_is_read_back(sievekit, name):
    sievekit(f"list 1e5 --forms 2n+1,4n+3 -o {name}")
    assert sievekit(f"file list {name} --forms 2n+1,4n+3") == sievekit("list 1e5 --forms 2n+1,4n+3")
    sievekit(f"file verify {name} --forms 2n+1,4n+3 --range 0 1e5")
