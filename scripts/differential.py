#!/usr/bin/env python3
"""Runs seeded random jobs, with random options, against simple oracles, and against primesieve and PARI/GP where
they are on the PATH. Prints each command whose answer differs, and exits 1 if there is one."""

import argparse
import functools
import itertools
import json
import multiprocessing
import re
import subprocess
import sys
from collections import Counter
from random import Random

from random_jobs import Job, ask, case

WRONG = "wrong"


def random_options(random: Random, job: Job, sets: list[str]) -> list[str]:
    options = ["--algorithm", random.choice(job.algorithms), "--isa", random.choice(sets)]
    options += ["--threads", str(random.choice([1, 1, 2, 3, 4, 7, 16, 64]))]
    if random.random() < 0.5:  # small tiles bring the tiers' edges down into the range
        tile = random.randint(1, 16) * 512
        options += ["--tile", str(tile), "--block", str(2 ** random.randint((tile - 1).bit_length(), 17))]
    return options


def run(command: list[str], memory: str | None) -> subprocess.CompletedProcess[str]:
    """A budget may be refused, if the message names a larger one; that one is then tried."""
    result = subprocess.run(command + (["--memory", memory] if memory else []), capture_output=True, text=True)
    least = re.search(r"needs at least ([\d.]+) (\w+) of memory, but the budget is", result.stderr)
    if result.returncode == 1 and least and least[1] + least[2] != memory:
        return run(command, least[1] + least[2])
    return result


def run_case(program: str, sets: list[str], seed: int) -> Counter[str]:
    random = Random(seed)
    tally: Counter[str] = Counter()
    for job in case(random):
        command = [program, *job.command.split(), *random_options(random, job, sets)]
        result = run(command, random.choice([None, None, "1M", f"{random.randint(8, 100)}M"]))
        tally[job.judge] += 1
        if (result.returncode, result.stdout, result.stderr) != (0, job.answer, ""):
            tally[WRONG] += 1
            print(f"seed {seed}: differs from {job.judge}:", *result.args, result.stderr.strip(), flush=True)
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=100_000, help="at least this many (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="of the first case; the next cases count up from it")
    parser.add_argument("--sievekit", default="build/sievekit")
    options = parser.parse_args()
    sets = json.loads(ask(options.sievekit, "info", "--json"))["instruction_sets"]
    total: Counter[str] = Counter()
    seeds = itertools.count(options.seed)
    with multiprocessing.Pool() as pool:
        while (done := total.total() - total[WRONG]) < options.jobs:
            batch = list(itertools.islice(seeds, 1 + (options.jobs - done) // 14))  # a case has at most 14 jobs
            total += sum(pool.map(functools.partial(run_case, options.sievekit, sets), batch, 1), Counter())
    wrong = total.pop(WRONG, 0)
    print(f"{wrong} wrong in {done} jobs:", ", ".join(f"{n} against {judge}" for judge, n in total.most_common()))
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
