"""Calls from C++ and from Python."""

import errno
import subprocess
from statistics import median

from page import DOCS, shown, table
from timing import Rig, ratio

from kernels import medians

NUMPY_SIEVE = """
def sieve(stop):
    odd = np.ones((stop + 1) // 2, bool)
    for p in range(3, int(stop**0.5) + 1, 2):
        if odd[p // 2]:
            odd[p * p // 2 :: p] = False
    found = 2 * np.flatnonzero(odd) + 1
    found[0] = 2
    return found
"""

# A name, its set-up, its call, and the stop. SymPy is too slow and too large for the full one.
CALLS = [
    ("`sievekit.primes`", "import sievekit", "sievekit.primes(0, stop)", "2e9"),
    ("`sievekit.primes`, one thread", "import sievekit", "sievekit.primes(0, stop, threads=1)", "2e9"),
    ("The primesieve binding", "import primesieve.numpy", "primesieve.numpy.primes(stop)", "2e9"),
    ("A NumPy sieve of odd numbers", NUMPY_SIEVE, "sieve(stop)", "2e9"),
    ("`sievekit.primes`", "import sievekit", "sievekit.primes(0, stop)", "2e7"),
    ("SymPy's `sieve.primerange`", "import sympy", "list(sympy.sieve.primerange(stop + 1))", "2e7"),
]


def cpp(rig: Rig) -> str:
    times = {name.split("/real_time")[0]: time for name, time in medians(rig, "^library/", "real_time").items()}
    if not any(name.endswith("/primesieve") for name in times):
        raise FileNotFoundError(errno.ENOENT, "not linked", "libprimesieve in sievekit-bench")

    def cell(call: str) -> str:
        ours, theirs = times[f"library/{call}/sievekit"], times[f"library/{call}/primesieve"]
        return f"{shown(ours)} ({shown(theirs / ours)})"

    starts = ["0", "1e6", "1e8", "1e9", "1e12"]
    calls = {f"`count_primes`, {n} numbers": f"count {n}" for n in ("1e2", "1e4", "1e5")}
    calls |= {f"`primes`, {n} numbers": f"vector {n}" for n in ("1e2", "1e4", "1e5")}
    calls |= {f"A new iterator's `fill`, {n} primes": f"fill {n}" for n in ("1e1", "1e3", "1e4")}
    small = ([title, *(cell(f"{call} from {start}") for start in starts)] for title, call in calls.items())
    jobs = {
        "Iterate to 1e10, one thread": "iterate 1e10 from 0",
        "Iterate over 1e10 numbers at 1e15, one thread": "iterate 1e10 from 1e15",
        "Iterate over 1,000 chunks of 1e6 numbers at 1e12": "iterate 1e9 from 1e12 in chunks of 1e6",
        "Fill a vector to 2e9, all threads against one": "vector 2e9 from 0",
    }
    large = []
    for title, job in jobs.items():
        ours, theirs = (times[f"library/{job}/{name}"] / 1e6 for name in ("sievekit", "primesieve"))
        large.append([title, ours, theirs, theirs / ours])
    return "\n\n".join(
        [
            table("Job | sievekit, s | libprimesieve, s | Ratio", large),
            table("Microseconds a call (times as fast) | " + " | ".join(f"From {start}" for start in starts), small),
        ]
    )


def calls(rig: Rig) -> str:
    result = subprocess.run(
        [rig.python, DOCS.parent / "bench/python_calls.py"], capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        raise FileNotFoundError(errno.ENOENT, "not installed", f"sievekit in {rig.python}")
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    cells = (
        [f"`{call}`", 1e3 * float(ours), f"`{other}`", float(theirs) / float(ours)]
        for call, ours, other, theirs in rows
    )
    return table("Call | Time, ms | Beside it | Times as fast", cells)


def python(rig: Rig) -> str:
    def runs(code: str) -> bool:
        return subprocess.run([rig.python, "-c", code], capture_output=True, check=False).returncode == 0

    if not runs("import sievekit"):
        raise FileNotFoundError(errno.ENOENT, "not installed", f"sievekit in {rig.python}")
    peaks = {}

    def seconds(code: str) -> float:
        if not code:  # one C++ call, also in a process of its own
            command = "sievekit-bench '--benchmark_filter=^library/vector 2e9.*/sievekit' --benchmark_min_time=1e-9"
            return float(rig.output(f"{command} --benchmark_format=csv").splitlines()[-1].split(",")[2]) / 1e6
        took, kib = subprocess.check_output([rig.python, "-c", code], text=True).split()
        peaks[code] = round(int(kib) / 1024)
        return float(took)

    programs = {
        f"import time, numpy as np\n{setup}\nstop = int({stop})\nstart = time.perf_counter()\nfound = {call}\n"
        "print(time.perf_counter() - start, open('/proc/self/status').read().split('VmHWM:')[1].split()[0])": (
            name,
            stop,
        )
        for name, setup, call, stop in CALLS
        if runs(setup)
    }
    native, ours = rig.in_turn(["", next(iter(programs))], seconds)
    times = rig.in_turn(list(programs), seconds)
    rows = [[*programs[code], median(own), peaks[code]] for code, own in zip(programs, times, strict=True)]
    verdict = f"To 2e9 the array is 749 MiB, and the call takes {ratio(ours, native):.2f} times as long as C++'s."
    return table("Call | To | Time, s | Peak MiB of the process", rows) + "\n\n" + verdict
