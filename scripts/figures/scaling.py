"""More threads, and more ranks."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean, mean, median

from commands import workloads
from page import table
from timing import Rig, ratio


def threads(rig: Rig) -> str:
    run = json.loads(rig.output(f"sievekit bench --shared --size 4 --repeats {max(rig.rounds, 3)} --json"))
    most = [row for row in run["scaling"] if row["threads"] == run["cores"]]
    rows = [[f"`{row['workload']}`", f"`{row['job']}`", row["speedup"]] for row in most]
    return table(f"Workload | Job | Speed-up on {run['cores']} threads", rows)


def sizes(rig: Rig) -> str:
    def rates(options: str) -> dict[str, float]:
        run = json.loads(rig.output(f"sievekit bench -t 2 --json {options}"))
        return {row["workload"]: row["millions_a_second"] for row in run["scaling"]}

    # The machine's speed drifts, so each larger run is set against runs of size 1 just before it and just after it.
    def figures(workload: str) -> list[float]:
        runs = [(1, 5), (8, 3), (1, 5), (64, 1), (1, 5)]
        before, at_8, between, at_64, after = (
            rates(f"--workload {workload} --size {size} --repeats {repeats}")[workload] for size, repeats in runs
        )
        return [median([before, between, after]), at_8 / mean([before, between]), at_64 / mean([between, after])]

    found = {f"`{workload}`": figures(workload) for workload in rates("--size 0.001 --repeats 1")}
    found["The score"] = [geometric_mean(column) for column in zip(*found.values(), strict=True)]
    rows = [[name, *own] for name, own in found.items()]
    return table("Workload | Millions a second at size 1 | Times that at size 8 | At size 64", rows)


def projected(rig: Rig, cores: int, job: str) -> float:
    script = Path(__file__).parents[1] / "project_scaling.py"
    return float(rig.output(f"{sys.executable} {script} {rig.build} {cores} {job}").split()[-1])


def many_cores(rig: Rig) -> str:
    rows = [[f"`{job}`", projected(rig, 256, job)] for job, *_ in workloads("many")]
    return table("Job | Projected for 256 cores", rows)


def projections(rig: Rig) -> str:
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
            rows.append([f"`{name}`", min(one) / min(two), projected(rig, 2, job), projected(rig, 64, job)])
    return table("Job | Measured on 2 cores | Projected for 2 | Projected for 64", rows)


def ranks(rig: Rig) -> str:
    job = "sievekit-mpi count 1e11 -t 1"
    commands = ["sievekit count 1e11 -t 2", f"mpirun -n 2 {job}"]
    commands += ["mpirun -n 2 sievekit-mpi count 100"]
    times = rig.in_turn(commands)
    rows = [[f"`{command}`", median(own), ratio(own, times[0])] for command, own in zip(commands, times, strict=True)]
    return table("Command | Time, s | Over the first", rows)
