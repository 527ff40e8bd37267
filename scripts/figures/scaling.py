"""More threads, and more ranks."""

import json
import re
import tempfile
from pathlib import Path
from statistics import median

from page import save_chart, table
from timing import Rig, ratio

PROJECTED = (16, 128)


def threads(rig: Rig) -> str:
    with tempfile.TemporaryDirectory() as folder:
        run = json.loads(rig.output(f"sievekit bench --repeats {5 * rig.rounds} --json --report {folder}/page.html"))
        charts = re.findall(r"<svg.*?</svg>", Path(folder, "page.html").read_text(), re.S)[:6]
    placed = [f'<g transform="translate({i % 3 * 310} {i // 3 * 235})">{svg}</g>\n' for i, svg in enumerate(charts)]
    chart = save_chart("scaling", "Measured speed-up by threads", 930, 470, "".join(placed))

    cores, measured, projected = run["cores"], [], []
    for row in (row for row in run["scaling"] if row["threads"] == cores):
        name, times = f"`{row['workload']}`", zip(row["samples"], row["cpu_samples"], strict=True)
        speedups = [median(cpu / wall for wall, cpu in times), row["speedup"]]  # by busy cores, and by the clock
        shares = [max(0, (cores / speedup - 1) / (cores - 1)) for speedup in speedups]
        measured.append([name, f"`{row['job']}`", row["speedup"], *(f"{share:.1%}" for share in shares)])
        projected.append([name, *(" or ".join(f"{n / (1 + (n - 1) * s):.0f}" for s in shares) for n in PROJECTED)])
    return "\n\n".join(
        [
            chart,
            "**Measured.**",
            table(f"Workload | Job | Speed-up on {cores} threads | Serial, by idle cores | By speed-up", measured),
            "**Projected, not measured**, from the first share or the second.",
            table("Workload | " + " | ".join(f"Speed-up on {n} cores" for n in PROJECTED), projected),
        ]
    )


def ranks(rig: Rig) -> str:
    job = "sievekit-mpi count 1e11 -t 1"
    commands = ["sievekit count 1e11 -t 2", f"mpirun -n 2 {job}"]
    commands += ["mpirun -n 2 sievekit-mpi count 100"]
    times = rig.in_turn(commands)
    rows = [[f"`{command}`", median(own), ratio(own, times[0])] for command, own in zip(commands, times, strict=True)]
    return table("Command | Time, s | Over the first", rows)
