"""The package among threads, signals and forks, and as it is installed."""

import bz2
import concurrent.futures
import gzip
import itertools
import lzma
import os
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest
import sievekit


def python(code):
    command = [sys.executable, "-c", "import sievekit\n" + textwrap.dedent(code)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def output(code):
    with python(code) as process:
        try:
            out, errors = process.communicate(timeout=120)
        finally:
            process.kill()
    assert (process.returncode, errors) == (0, "")
    return out.split()


@pytest.mark.parametrize(
    "call",
    ["count(10**18)", "sum_table('mu', 1e15)", "nth(10**16)", "sg_table('.007', 1e8)", "primes(10**17, tuplet=6)"],
)
def test_ctrl_c_ends_a_job_and_other_threads_run_meanwhile(call):
    # The timer's thread can send the signal only if the job has let go of the GIL.
    assert output(f"""
        import os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.3, os.kill, [os.getpid(), {signal.SIGINT}]).start()
        try:
            sievekit.{call}
        except KeyboardInterrupt:
            print(sievekit.count(100))
        """) == ["25"]


def test_forking_while_a_job_runs_and_exiting_before_it_ends():
    assert output("""
        import multiprocessing, threading, time
        threading.Thread(target=sievekit.count, args=[10**18], daemon=True).start()
        threading.Thread(target=lambda: any(sievekit.count(1e5) == 0 for _ in range(10**9)), daemon=True).start()
        time.sleep(0.1)
        with multiprocessing.get_context("fork").Pool(4) as pool:
            print(*set(pool.map(sievekit.count, [1e8] * 8)))
        """) == ["5761455"]


def test_progress_true_shows_a_bar():
    with python("sievekit.count(10**18, progress=True)") as process:
        shown = process.stderr.read(60)
        process.kill()
    assert "%|" in shown


def test_the_numpy_example():
    example = Path(__file__).parents[2] / "examples/goldbach.py"
    assert output(example.read_text())[-8:] == ["sum:", "True", "1000000", "is", "one", "in", "5402", "ways"]


def test_an_array_is_not_copied():
    peak, size = output("""
        found = sievekit.primes(0, 2 * 10**9)
        print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0], found.nbytes)
        """)
    assert int(size) == 8 * 98_222_287 and int(peak) * 1024 < int(size) * 1.1 + 64 * 2**20


def test_the_command_and_the_types_come_with_it():
    command = Path(sys.executable).with_name("sievekit")
    assert subprocess.check_output([command, "--version"], text=True) == f"sievekit {sievekit.__version__}\n"
    assert {"py.typed", "_core.pyi"} <= set(os.listdir(Path(sievekit.__file__).parent))


def test_it_has_compression():
    sievekit.write_primes(0, 100, "p.txt.zst")
    assert sievekit.PrimeFile("p.txt.zst")[24] == 97
    for suffix, codec in [("gz", gzip), ("xz", lzma), ("bz2", bz2)]:
        Path(f"p.txt.{suffix}").write_bytes(codec.compress(b"2\n3\n5\n"))
        assert list(sievekit.PrimeFile(f"p.txt.{suffix}")) == [2, 3, 5]


def test_it_has_topology(monkeypatch):
    monkeypatch.setenv("HWLOC_SYNTHETIC", "l2:1(size=123456) core:1 pu:1")
    assert output("print(sievekit.machine().l2_bytes)") == ["123456"]


@pytest.mark.skipif("SIEVEKIT_CARRIES_TBB" not in os.environ, reason="only the wheel of scripts/wheel does")
def test_the_wheel_uses_its_own_tbb():
    loaded = [line for line in Path("/proc/self/maps").read_text().splitlines() if "libtbb" in line]
    assert any("sievekit.libs" in line for line in loaded) and not any("libtbb.so" in line for line in loaded)


@pytest.mark.parametrize(
    "call",
    [
        "primes(10**13, tuplet=2)",
        "primes(10**13, mod=4, residue=1)",
        "primes(2**64, 2**64 + 10**12)",
        "gaps(10**13, least=2)",
        "count_every(10**13, step=100)",
        "sum_table_every('mu', 10**13, step=100)",
        "cold_heaps([1, 3, 4], 10**15)",
    ],
)
def test_a_result_that_cannot_fit_is_refused_before_memory_fills(call):
    code = f"""
        import resource
        resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
        try:
            sievekit.{call}
        except MemoryError as error:
            status = open("/proc/self/status").read()
            print("free" in str(error), int(status.split("VmHWM:")[1].split()[0]) < 400_000)
    """
    assert output(code) == ["True", "True"]


def test_primes_that_fit_are_not_refused_for_their_bound():
    code = """
        import resource
        used = int(open("/proc/self/status").read().split("VmSize:")[1].split()[0]) * 1024
        resource.setrlimit(resource.RLIMIT_AS, (used + 300 * 2**20,) * 2)
        print(len(sievekit.primes(10**15, 10**15 + 5 * 10**8, threads=1, memory="100M")))
    """
    assert output(code) == [str(sievekit.count(10**15, 10**15 + 5 * 10**8))]


@pytest.mark.parametrize("call", ["PrimeFile(path)", "sg_value('@' + path, 5)", "write_primes(0, 10**9, path)"])
@pytest.mark.parametrize("has_other_end", [False, True])
def test_ctrl_c_ends_a_wait_on_a_pipe(tmp_path, call, has_other_end):
    code = f"""
        import os, signal
        path = {str(tmp_path / "pipe")!r}
        os.mkfifo(path)
        if {has_other_end}:
            os.open(path, os.O_RDWR)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.5)
        try:
            sievekit.{call}
        except KeyboardInterrupt as error:
            print("interrupted", error.__context__)
    """
    assert output(code) == ["interrupted", "None"]


def test_threads_that_share_an_iterator_get_each_prime_once():
    iterator = sievekit.PrimeIterator(10**18, progress=lambda *_: time.sleep(0.001))
    with concurrent.futures.ThreadPoolExecutor(3) as pool:
        shares = list(pool.map(lambda _: list(itertools.islice(iterator, 100_000)), range(3)))
    found = sorted(itertools.chain(*shares))
    assert found == sievekit.primes(10**18, found[-1]).tolist()


def test_an_error_in_a_step_reaches_the_loop():
    with pytest.raises(MemoryError, match="budget"):
        for _ in sievekit.PrimeIterator(10**18, memory=1000):
            pass
