"""Sets a projection for many cores against the real one-thread run. scripts/project-scaling runs this."""

import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

REPEATS = 5  # the fastest of these counts, on both sides
SECONDS = 15  # after which no more repeats are begun


@dataclass
class Phase:
    name: str
    tasks: int
    work: float
    seconds: float
    traffic: int


def run(program: Path, arguments: list[str], threads: int, output: Path | None) -> str:
    """Returns what the program says on standard error. Its results are discarded."""
    if output:
        output.unlink(missing_ok=True)
    command = [str(program), *arguments, "--threads", str(threads), "--time", "--quiet"]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr.splitlines()[0] if done.stderr else f"{program} failed")
    return done.stderr


def phases_in(report: str) -> list[Phase]:
    rows = [line.split("\t")[1:6] for line in report.splitlines() if line.startswith("phase\t")]
    return [Phase(name, int(tasks), float(work), float(span), int(moved)) for name, tasks, work, span, moved in rows]


def disk_seconds(output: Path) -> float:
    """Writes as many bytes again in the output's place, as `dd conv=fsync` would."""
    size, part = output.stat().st_size, memoryview(os.urandom(1 << 22))
    output.unlink()
    start = time.perf_counter()
    with output.open("wb", buffering=0) as file:
        while size > 0:
            size -= file.write(part[:size])
        os.fsync(file.fileno())
    return time.perf_counter() - start


def output_of(arguments: list[str]) -> Path | None:
    """The regular file that the command would create. It is removed between runs, so it must not exist."""
    named = [Path(name) for flag, name in pairwise(arguments) if flag in ("-o", "--output")]
    if named and named[0].is_file():
        sys.exit(f"{named[0]} exists; name an output that can be written and removed again")
    return named[0] if named and str(named[0]) != "-" and not named[0].exists() else None


def main() -> None:
    if len(sys.argv) < 4 or not sys.argv[2].isdigit():
        sys.exit("usage: scripts/project-scaling CORES ARGS...")
    build, cores, arguments = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:]
    output = output_of(arguments)
    alone: list[float] = []
    disk, projections = [], []
    start = time.perf_counter()
    while len(alone) < REPEATS and time.perf_counter() - start < SECONDS:
        alone.append(float(re.findall(r"time: (\S+) s", run(build / "sievekit", arguments, 1, output))[-1]))
        projections.append(phases_in(run(build / "sievekit-projected", arguments, cores, output)))
        if output:
            disk.append(disk_seconds(output))
            output.unlink()
    phases = min(projections, key=lambda found: sum(phase.seconds for phase in found))
    seconds = sum(phase.seconds for phase in phases)

    print(f"{'phase':24}{'tasks':>8}{'work, s':>10}{'time, s':>10}{'busy':>6}{'memory traffic, MB':>20}")
    for phase in phases:
        busy = phase.work / cores / phase.seconds if phase.seconds else 0
        times = f"{phase.work:10.4f}{phase.seconds:10.4f}"
        print(f"{phase.name:24}{phase.tasks:8}{times}{busy:6.0%}{phase.traffic / 1e6:20.0f}")
    if disk:
        print(f"the disk alone takes {min(disk):.4f} s for as many bytes")
        seconds = max(seconds, min(disk))
    traffic = sum(phase.traffic for phase in phases) / seconds / 1e9
    print(f"one thread takes {min(alone):.4f} s; {cores} cores would take {seconds:.4f} s and {traffic:.0f} GB/s")
    print(f"speed-up {min(alone) / seconds:.2f}")


if __name__ == "__main__":
    main()
