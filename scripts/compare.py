#!/usr/bin/env python3
"""Times sievekit against primesieve and against its own classic programs, and prints the tables of docs/benchmarks.md.

Each pair of commands runs in turn, as whole processes. The ratio is the median over the pairs, which holds while
the machine's speed drifts. Run nothing else meanwhile.
"""

import argparse
import shlex
import statistics
import subprocess
import time

# A job, and what its rival is given: primesieve's arguments, or the classic program's name.
GROUPS: dict[str, list[tuple[str, str]]] = {
    "count": [
        ("count 1e6", "1e6"),
        ("count 1e9 -t 1", "1e9 -t1"),
        ("count 1e10 -t 1", "1e10 -t1"),
        ("count 1e10", "1e10"),
        *[(f"count 1e{n} --dist 1e10 -t 1", f"1e{n} -d1e10 -t1") for n in (12, 14, 16, 18)],
        ("count 1e18 --dist 1e10", "1e18 -d1e10"),
        ("count 1e19 --dist 1e6", "1e19 -d1e6"),
        ("count 1e18 --dist 1000", "1e18 -d1000"),
    ],
    "queries": [
        ("list 2e9", "2e9 -p"),
        ("list 1e18 --dist 1e9", "1e18 -d1e9 -p"),
        ("count 1e10 --tuplet 2", "1e10 -c2"),
        ("count 1e10 --tuplet 4", "1e10 -c4"),
        ("count 1e11 --tuplet 6", "1e11 -c6"),
        ("nth 5e8", "5e8 -n"),
    ],
    "classic": [
        ("count 1e9 -t 1", "eratosthenes-baseline"),
        ("count 1e9 -t 1 --algorithm linear-blocked", "linear-baseline"),
        ("count 1e9 --algorithm linear-blocked", "linear-baseline"),
        *[(f"table {name} 2e8 --sum", "linear-baseline") for name in ("phi", "mu", "spf")],
        ("table phi 2e8 --sum --algorithm linear-blocked", "linear-baseline"),
        ("sg stats squares 4e6", "baseline"),
        ("sg stats primes 5e5", "baseline"),
        ("sg stats .6 1e6", "rare-baseline"),
    ],
}


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def row(ours: list[str], rival: list[str], pairs: int) -> str:
    times = [(seconds(ours), seconds(rival)) for _ in range(pairs)]
    ratio = statistics.median(theirs / mine for mine, theirs in times)
    mine, theirs = (statistics.median(side) for side in zip(*times, strict=True))
    return f"| `{shlex.join(ours[1:])}` | {mine:.3f} | {theirs:.3f} | {ratio:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--group", action="append", choices=list(GROUPS), help="default: all")
    parser.add_argument("--sievekit", default="build/sievekit")
    parser.add_argument("--primesieve", default="primesieve")
    parser.add_argument("--pairs", type=int, default=3)
    options = parser.parse_args()
    for group in options.group or GROUPS:
        print("| Job | sievekit, s | Rival, s | Ratio |\n|---|---|---|---|")
        for job, other in GROUPS[group]:
            ours = [options.sievekit, *job.split()]
            if group == "classic":
                rival = [options.sievekit, *job.split(" --algorithm")[0].split(), "--algorithm", other]
            else:
                rival = [options.primesieve, *other.split(), "-q"]
            print(row(ours, rival, options.pairs), flush=True)
        print()


if __name__ == "__main__":
    main()
