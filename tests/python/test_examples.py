"""The examples, at a small size."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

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


def test_cython_calls_the_c_interface():
    shutil.copytree(EXAMPLES / "cython", ".", dirs_exist_ok=True)
    run("setup.py", "--quiet", "build_ext", "--inplace")
    assert run("-c", "import reciprocals; print(round(reciprocals.up_to(10**6), 6))") == "2.887328\n"
