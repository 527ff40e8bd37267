"""Measures the figures of docs/benchmarks.md again, and rewrites its tables and charts. Run nothing else meanwhile.

It needs the programs in build/ (cmake --preset bench), GNU time, and for their sections primesieve, primecount, gp,
mpirun, perf, and a Python that has the sievekit package.
A section whose program is missing is left as it is, and named.
"""

import argparse
import sys
from collections.abc import Callable

import commands
import libraries
import scaling
from page import DOCS
from timing import Rig

import kernels

SECTIONS: dict[str, Callable[[Rig], str]] = {
    "machine": commands.machine,
    "primesieve": commands.against_primesieve,
    "primecount": commands.against_primecount,
    "search": commands.searches,
    "gp": commands.against_gp,
    "classic": commands.against_classics,
    "scaling": scaling.threads,
    "sizes": scaling.sizes,
    "projection": scaling.projections,
    "many": scaling.many_cores,
    "mpi": scaling.ranks,
    "tiers": kernels.tiers,
    "profile": kernels.profile,
    "library": libraries.cpp,
    "python": libraries.python,
    "calls": libraries.calls,
    "files": commands.files,
    "others": commands.others,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 scripts/figures", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--rounds", type=int, default=3, help="for the long jobs; short ones get more")
    parser.add_argument("--build", default="build")
    parser.add_argument("--python", default="python3")
    options = parser.parse_args()
    for name in set(options.sections) - SECTIONS.keys():
        parser.error(f"there is no section {name}")
    rig = Rig(options.build, options.python, options.rounds)
    manual, status = DOCS / "benchmarks.md", 0
    for name in options.sections or SECTIONS:
        try:
            figures = SECTIONS[name](rig)
        except FileNotFoundError as error:
            print(f"{name}: left as it is, for want of {error.filename}", file=sys.stderr)
            status = 1
            continue
        print(f"{name}\n{figures}\n", flush=True)
        before, mark, rest = manual.read_text().partition(f"<!-- {name} -->\n")
        manual.write_text(f"{before}{mark}{figures}\n{rest[rest.index('<!-- end -->') :]}")
    return status


sys.exit(main())
