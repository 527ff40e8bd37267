"""More threads, and more ranks."""

import json
import re
import tempfile
from pathlib import Path
from statistics import median, quantiles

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
    alone = {row["workload"]: row["samples"] for row in run["scaling"] if row["threads"] == 1}
    for row in (row for row in run["scaling"] if row["threads"] == cores):
        name, share = f"`{row['workload']}`", row["serial_share"]
        speedups = [a / b for a, b in zip(alone[row["workload"]], row["samples"], strict=True)]
        most, _, least = (max(0, (cores / speedup - 1) / (cores - 1)) for speedup in quantiles(speedups))
        measured.append([name, f"`{row['job']}`", row["speedup"], f"{share:.1%} ({least:.1%} to {most:.1%})"])
        amdahl = [[n / (1 + (n - 1) * s) for s in (share, most, least)] for n in PROJECTED]
        projected.append([name, *("{:.0f} ({:.0f} to {:.0f})".format(*speedups) for speedups in amdahl)])
    return "\n\n".join(
        [
            chart,
            "**Measured.**",
            table(f"Workload | Job | Speed-up on {cores} threads | Serial share (quartiles)", measured),
            "**Projected, not measured.**",
            table("Workload | " + " | ".join(f"Speed-up on {n} cores" for n in PROJECTED), projected),
        ]
    )


def ranks(rig: Rig) -> str:
    job = "sievekit-mpi count 1e11 -t 1"
    commands = ["sievekit count 1e11 -t 2", f"mpirun -n 2 {job}"]
    commands += ["mpirun -n 2 sievekit-mpi count 100", "sievekit count 1e11 -t 1"]
    times = rig.in_turn(commands)
    rows = [[f"`{command}`", median(own), ratio(own, times[0])] for command, own in zip(commands, times, strict=True)]
    return table("Command | Time, s | Over the first", rows)
