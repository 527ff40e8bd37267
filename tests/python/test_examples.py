"""The examples, at a small size."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import sievekit

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(*arguments):
    return subprocess.check_output([sys.executable, *arguments], text=True)


@pytest.mark.parametrize(
    ("study", "finding"),
    [("prime_race", "leads by 25"), ("mertens", "M(100000) = -48"), ("gap_merits", "72 after 31397")],
)
def test_a_study_draws_its_picture(study, finding):
    assert finding in run(EXAMPLES / f"{study}.py", "100000")
    assert Path(f"{study}.png").read_bytes().startswith(b"\x89PNG")


def test_the_race_goes_on_by_formula():
    assert "leads by 14252" in run(EXAMPLES / "prime_race.py", str(10**11))


@pytest.mark.parametrize(
    ("start", "width"),
    [
        (0, 2_000_000),
        (3, 1),
        (9, -1),
        (10**13 - 10**6, 3 * 10**6),
        (2**64 - 10**6, 2 * 10**6),
        (10**20, 10**4),
        (304599508537, 10**3),
        (1693182318746370, 2000),
    ],
)
def test_numpy_alone_reads_a_primes_file(start, width):
    sievekit.write_primes(start, start + width, "p.primes")
    found = run(EXAMPLES / "read_primes.py", "p.primes")
    assert list(map(int, found.split())) == sievekit.primes(start, start + width).tolist()


def test_cython_calls_the_c_interface():
    shutil.copytree(EXAMPLES / "cython", ".", dirs_exist_ok=True)
    run("setup.py", "--quiet", "build_ext", "--inplace")
    assert run("-c", "import reciprocals; print(round(reciprocals.up_to(10**6), 6))") == "2.887328\n"
