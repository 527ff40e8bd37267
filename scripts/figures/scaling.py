"""More threads, and more ranks."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from commands import workloads
from page import table
from timing import Rig, ratio


def threads(rig: Rig) -> str:
    run = json.loads(rig.output(f"sievekit bench --shared --size 4 --repeats {max(rig.rounds, 3)} --json"))
    most = [row for row in run["scaling"] if row["threads"] == run["cores"]]
    rows = [[f"`{row['workload']}`", f"`{row['job']}`", row["speedup"]] for row in most]
    return table(f"Workload | Job | Speed-up on {run['cores']} threads", rows)


def sizes(rig: Rig) -> str:
    rates: dict[str, list[float]] = {}
    for size, repeats in [(1, 9), (8, 3), (64, 1)]:
        run = json.loads(rig.output(f"sievekit bench --size {size} --repeats {repeats} -t 2 --json"))
        for row in run["scaling"]:
            rates.setdefault(f"`{row['workload']}`", []).append(row["millions_a_second"])
        rates.setdefault("The score", []).append(run["all_thread_score"])
    rows = [[name, first, *(rate / first for rate in others)] for name, (first, *others) in rates.items()]
    return table("Workload | Millions a second at size 1 | Times that at size 8 | At size 64", rows)


def projections(rig: Rig) -> str:
    def projected(cores: int, job: str) -> float:
        script = Path(__file__).parents[1] / "project_scaling.py"
        return float(rig.output(f"{sys.executable} {script} {rig.build} {cores} {job}").split()[-1])

    def afresh(command: str) -> float:
        seconds = rig.seconds(command)
        for written in Path(folder).glob("p.*"):
            written.unlink()
        return seconds

    rows = []
    with tempfile.TemporaryDirectory(dir=rig.build) as folder:
        rig.output(f"sievekit list 1e10 -o {folder}/all.primes")
        for name, *_ in workloads("projection"):
            job = " ".join(f"{folder}/{word}" if ".p" in word or ".t" in word else word for word in name.split())
            one, two = rig.in_turn([f"sievekit {job} -t {threads}" for threads in (1, 2)], afresh)
            rows.append([f"`{name}`", min(one) / min(two), projected(2, job), projected(64, job)])
    return table("Job | Measured on 2 cores | Projected for 2 | Projected for 64", rows)


def ranks(rig: Rig) -> str:
    job = "sievekit-mpi count 1e11 -t 1"
    commands = ["sievekit count 1e11 -t 2", f"mpirun -n 2 {job}"]
    commands += ["mpirun -n 2 sievekit-mpi count 100"]
    times = rig.in_turn(commands)
    rows = [[f"`{command}`", median(own), ratio(own, times[0])] for command, own in zip(commands, times, strict=True)]
    return table("Command | Time, s | Over the first", rows)
