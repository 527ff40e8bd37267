"""Whole processes of the command line, against their rivals."""

import json
import tempfile
from pathlib import Path
from random import Random
from statistics import median

from page import bar_chart, table
from timing import Rig, ratio

WORKLOADS = Path(__file__).parents[2] / "bench" / "workloads.tsv"


def workloads(kind: str) -> list[list[str]]:
    """The jobs of one kind, each with what it is set against."""
    rows = (line.split("\t") for line in WORKLOADS.read_text().splitlines())
    return [cells for first, *cells in rows if first == kind]


def machine(rig: Rig) -> str:
    run = json.loads(rig.output("sievekit bench --workload l2 --size 0.001 --repeats 1 --json"))
    caches = " and ".join(f"{run[f'l{level}_bytes'] // 1024} KiB of L{level}" for level in (1, 2))
    rival = rig.output("primesieve --version").split(",")[0]
    return f"{run['cpu']}: {run['cores']} cores, {caches}, {run['isa']} kernels. Built by {run['compiler']}; {rival}."


def against_primesieve(rig: Rig) -> str:
    rows, bars = [], {}
    for job, arguments in workloads("primesieve"):
        pair = [f"sievekit {job}", f"primesieve {arguments} -q"]
        peaks = [rig.peak_mib(command) for command in pair]
        ours, theirs = rig.in_turn(pair)
        bars[job] = ratio(theirs, ours)
        rows.append([f"`{job}`", median(ours), median(theirs), bars[job], *peaks])
    chart = bar_chart("primesieve", "Times as fast as primesieve", bars)
    return chart + "\n\n" + table("Job | sievekit, s | primesieve, s | Ratio | Our peak, MiB | Its peak, MiB", rows)


def against_primecount(rig: Rig) -> str:
    rows = []
    for job, arguments in workloads("primecount"):
        ours, theirs = rig.in_turn([f"sievekit {job}", f"primecount {arguments}"])
        rows.append([f"`{job}`", median(ours), median(theirs), ratio(theirs, ours)])
    return table("Job | sievekit, s | primecount, s | Ratio", rows)


def searches(rig: Rig) -> str:
    rows = []
    for job, width in workloads("search"):
        alone, together = map(median, rig.in_turn([f"sievekit {job} -t 1", f"sievekit {job}"]))
        rows.append([f"`{job}`", alone, f"{float(width) / alone:.1e}".replace("e+", "e"), alone / together])
    return table("Job | One thread, s | Numbers a second | Speed-up on all threads", rows)


def against_gp(rig: Rig) -> str:
    rows = []
    for job, program in workloads("gp"):
        pair = [f"bash -c '{rig.build}/sievekit {job}'", f"bash -c 'gp -q -f <<< \"{program}\"'"]
        ours, theirs = rig.in_turn(pair)
        rows.append([f"`{job}`", median(ours), median(theirs), ratio(theirs, ours)])
    version = rig.output("gp --version-short").strip()
    return table(f"Job | sievekit, s | PARI/GP {version}, s | Ratio", rows)


def against_classics(rig: Rig) -> str:
    rows, bars = [], {}
    for job, algorithms in workloads("classic"):
        classic, *variants = algorithms.split(", ")
        slow, *others = rig.in_turn([f"sievekit {job} --algorithm {name}" for name in [classic, *variants]])
        for name, times in zip(variants, others, strict=True):
            bars[f"{job}, {name}"] = ratio(slow, times)
            rows.append([f"`{job}`", f"`{name}`", median(times), f"`{classic}`", median(slow), ratio(slow, times)])
    chart = bar_chart("classic", "Times as fast as the classic program", bars)
    return chart + "\n\n" + table("Job | `--algorithm` | Time, s | Classic program | Its time, s | Ratio", rows)


def files(rig: Rig) -> str:
    def afresh(command: str) -> float:
        for old in Path(folder).iterdir():
            old.unlink()
        return rig.seconds(command)

    rows = []
    for place, parent in [("RAM disk", "/dev/shm"), ("disk", rig.build)]:
        with tempfile.TemporaryDirectory(dir=parent) as folder:
            for stop, name in [("1e10", "p.primes"), ("2e9", "p.txt")]:
                path, job = Path(folder, name), f"list {stop} -o {name}"
                ours = f"sievekit list {stop} -o {path}"
                rig.output(ours)
                mib = round(path.stat().st_size / 2**20)
                label, rival = (
                    f"`dd` of {mib} MiB, synced",
                    f"dd if=/dev/zero of={path}.0 bs=1M count={mib} conv=fsync status=none",
                )
                if place == "RAM disk" and name == "p.txt":
                    label, rival = "`primesieve 2e9 -p > FILE`", f"sh -c 'primesieve 2e9 -p > {path}.0'"
                elif place == "RAM disk":
                    label, rival = "`count 1e10`", "sievekit count 1e10"
                mine, theirs = rig.in_turn([ours, rival], afresh)
                rows.append([f"`{job}`, {place}", mib, median(mine), label, median(theirs)])
    return table("Job | MiB written | Time, s | Beside it | Its time, s", rows)


def others(rig: Rig) -> str:
    jobs = ["count 1e18 --dist 1e10 -t 8", "count 1e18 --dist 1e10 --memory 128M", "list 2e10"]
    jobs += ["sg period .354 --limit 3e7", "file nth p.primes 3e8", "game wythoff --judge < million-pairs.txt"]
    jobs += ["sum 1e14", "table mu 1e12 --sum"]
    jobs += ["sg stats .6 4e6", "sg stats .104 5e5", "sg cold squares 1e8 --count", "count 1e10 --forms 2n+1"]
    jobs += ["sg stats wythoff 16000 -t 1", "sg cold wythoff 1e7 --count", "pi 1e13 --mod 4", "pi 1e13 --mod 30"]
    jobs += ["count 1e20 --dist 1e10", "count 1e24 --dist 1e8", "factor 18446744073709551557*18446744073709551533"]
    with tempfile.TemporaryDirectory() as folder:
        rig.output(f"sievekit list 1e10 -o {folder}/p.primes")
        bits = Random(1).getrandbits
        Path(folder, "million-pairs.txt").write_text(
            "1e6\n" + "".join(f"{bits(64)} {bits(64)}\n" for _ in range(10**6))
        )
        program = Path(rig.build, "sievekit").resolve()
        commands = {job: f"sh -c 'cd {folder} && exec {program} {job}'" for job in jobs}
        rows = [[f"`{job}`", rig.seconds(command), rig.peak_mib(command)] for job, command in commands.items()]
    return table("Job | Time, s | Peak MiB", rows)
