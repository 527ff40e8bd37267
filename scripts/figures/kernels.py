"""Where the sieve's time goes."""

import json
import re
import subprocess
import tempfile
from collections import Counter

from page import table
from timing import Rig

TIERS = {
    "Limit: a plain store in L1": ["limit/stores"],
    "Limit: setting a bit of a word in L1": ["limit/updates"],
    "Columns in L1": ["cross_off/columns"],
    "Other primes in L1": ["cross_off/L1"],
    "Blocks in L2": ["cross_off/L2"],
    "Blocks in L3": ["cross_off/L3"],
    "The bucket sieve, all in cache": ["list_multiples", "fill_buckets", "empty_bucket"],
}

# A part of the work, and words in the names of its functions.
PARTS = {
    "Pre-sieve": "presieve",
    "Columns and queued multiples": "loops::cross_off<",
    "Other plane primes": "cross_off_groups|certain_multiples|sift_multiples",
    "Bucket sieve": "list_multiples|fill_buckets|empty_bucket|locate",
    "Bits to counts or numbers": "count_ones|extract|interleave",
    "Digits": "format_lines",
    "The rest": "",
}


def medians(rig: Rig, pattern: str, field: str) -> dict[str, float]:
    """From the Google Benchmark suites, by name."""
    flags = f"--benchmark_repetitions={3 * rig.rounds} --benchmark_min_time=0.1 --benchmark_enable_random_interleaving"
    run = json.loads(rig.output(f"sievekit-bench '--benchmark_filter={pattern}' {flags} --benchmark_format=json"))
    return {row["run_name"]: row[field] for row in run["benchmarks"] if row.get("aggregate_name") == "median"}


def tiers(rig: Rig) -> str:
    isa = json.loads(rig.output("sievekit info --json"))["isa"]
    rates = medians(rig, f"^kernel/({isa}/.*/multiples|limit)", "items_per_second")

    def nanoseconds(*parts: str) -> float:
        return sum(1e9 / rate for name, rate in rates.items() for part in parts if f"/{part}/" in name)

    cycle = nanoseconds("limit/cycles")
    rows = [[tier, nanoseconds(*parts), nanoseconds(*parts) / cycle] for tier, parts in TIERS.items()]
    return table("Tier | ns a multiple | Cycles", rows)


def profile(rig: Rig) -> str:
    rows = []
    for job in ["count 1e10", *(f"count 1e{n} --dist 1e10" for n in (12, 14, 16, 18)), "list 2e10"]:
        with tempfile.TemporaryDirectory() as folder:
            record = rig.words(f"perf record -q -o {folder}/data sievekit {job} -t 1")
            subprocess.run(record, stdout=subprocess.DEVNULL, check=True)
            report = rig.output(f"perf report -q -i {folder}/data --stdio --sort symbol")
        shares: Counter[str] = Counter()
        for share, symbol in re.findall(r"([\d.]+)% +(.*)", report):
            shares[next(part for part, words in PARTS.items() if re.search(words, symbol))] += round(100 * float(share))
        rows.append([f"`{job}`", *(f"{shares[part] / shares.total():.0%}" for part in PARTS)])
    return table("Job, on one thread | " + " | ".join(PARTS), rows)
