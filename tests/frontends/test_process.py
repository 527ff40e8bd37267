"""Pipes, signals, terminals and memory."""

import json
import os
import pty
import re
import resource
import select
import signal
import subprocess

import pytest


def default_interrupt():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize("disposition", [signal.SIG_DFL, signal.SIG_IGN])
@pytest.mark.parametrize("arguments", ["list 2^64-1", "list --first 1e15", "gaps 1e18 --min 250"])
def test_a_closed_pipe_ends_it_quietly(sievekit, arguments, disposition):
    def set_disposition():
        signal.signal(signal.SIGPIPE, disposition)

    with sievekit.start(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=set_disposition) as child:
        assert child.stdout.readline()
        child.stdout.close()
        assert child.wait(60) == -signal.SIGPIPE
        assert child.stderr.read() == b""


@pytest.mark.parametrize("arguments", ["list 1e7", "list 10", "count 10", "info", "--help"])
def test_a_full_device_is_an_error(sievekit, arguments):
    with open("/dev/full", "wb") as full:
        assert "No space left" in sievekit.refusal(arguments, 1, stdout=full)


def test_progress_in_a_log_is_plain_lines(sievekit):
    with sievekit.start("list 1e13 --progress", stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
        line = child.stderr.readline().decode()
        child.kill()
    assert re.fullmatch(r"[\d.]+%, [\d.]+ \w+ numbers/s(, [\d.]+ \w+ written)?, \d+ \w+ left\n", line), line


def test_progress_shows_on_a_terminal_and_ctrl_c_clears_it(sievekit):
    screen, terminal = pty.openpty()
    with sievekit.start("count 1e15", stderr=terminal, preexec_fn=default_interrupt) as child:
        shown = b""
        while b"left" not in shown and select.select([screen], [], [], 60)[0]:
            shown += os.read(screen, 1000)
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == -signal.SIGINT
    assert b"%" in shown
    assert b"/s" in shown
    while select.select([screen], [], [], 0.2)[0]:
        shown += os.read(screen, 1000)
    assert shown.endswith(b"\r\033[K")


def test_binary_never_goes_to_a_terminal(sievekit):
    _, terminal = pty.openpty()
    assert "terminal" in sievekit.refusal("list 100 --format u64", 2, stdout=terminal)
    assert "terminal" in sievekit.refusal(f"list 100 --format u64 -o {os.ttyname(terminal)}", 2)


def test_answers_come_while_input_is_still_open(sievekit):
    with sievekit.start("is-prime", stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as child:
        for number, answer in ((b"7\n", b"true\n"), (b"8\n", b"false\n")):
            child.stdin.write(number)
            assert child.stdout.readline() == answer


def test_the_default_thread_count_follows_affinity(sievekit):
    def one_core():
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    assert b'"threads":1,' in sievekit.run("info --json", preexec_fn=one_core).stdout


@pytest.mark.memory
@pytest.mark.parametrize(
    ("arguments", "most_mib"),
    [
        ("count 1e10 -t 2", 32),
        ("count 1e9 -t 2 --algorithm linear-blocked", 64),
        ("table mu 1e10-1e8 1e10 --sum -t 2", 64),
        ("table factors 1e14 --dist 3e6 -t 8 --memory 64M", 64),
        ("table mu 1e13 --sum -t 8 --memory 48M", 48),
        ("list 1e11 --dist 1e9 -t 2", 64),
        ("list 1e9 -t 8 --memory 40M", 40),
        ("count 1e18 --dist 4e9 -t 8 --memory 128M", 128),
        ("count 1e15 --dist 4e9 --tuplet 2 -t 32 --memory 48M", 48),
        ("list 1e12 --dist 2e9 --forms 2n+1 -t 32 --memory 48M", 48),
        ("list 1e17 --dist 1e9 -t 8 --memory 128M", 128),
        ("count 1e16 --dist 5e8 --memory 16M", 16),
        ("list 1e16 --dist 2e8 --memory 16M", 16),
    ],
)
def test_peak_memory(sievekit, arguments, most_mib):
    assert sievekit.peak_mib(arguments) < most_mib


@pytest.mark.memory
@pytest.mark.parametrize(
    ("arguments", "enough_mib"),
    [
        ("count 1e9", 40),
        ("list 1e7", 40),
        ("count 1e17 --dist 3e8", 40),
        ("count 5e7 --algorithm eratosthenes-baseline", 150),
        ("table phi 1e6", 40),
        ("sg stats squares 3e5", 40),
    ],
)
def test_little_address_space_costs_threads_but_never_the_answer(sievekit, arguments, enough_mib):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (mib << 20, mib << 20))

    expected = sievekit(arguments.split(" --algorithm")[0]).encode()
    for mib in (40, 150, 700):
        if mib < enough_mib:
            assert "of memory, but only" in sievekit.refusal(f"{arguments} -t 64", 1, preexec_fn=limit)
        elif mib == enough_mib or "--algorithm" not in arguments:
            result = sievekit.run(f"{arguments} -t 64", preexec_fn=limit)
            assert (result.returncode, result.stderr, result.stdout == expected) == (0, b"", True), mib


@pytest.mark.memory
def test_bench_runs_in_little_address_space(sievekit):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (150 << 20, 150 << 20))

    result = sievekit.run(
        "bench --size 0.002 --repeats 1 --workload l2,linear,output,sg -t 1,64 --json", preexec_fn=limit
    )
    assert result.returncode == 0, result.stderr
    assert {row["workload"] for row in json.loads(result.stdout)["scaling"]} == {"l2", "linear", "output", "sg"}
    assert b"the system gives only" in result.stdout
