"""Commands with known answers, from cases/*.tsv.

A row is: arguments, output, standard input, remark. "|" is a line break. "!2 WORDS" expects status 2, no
output, and a message with those words. The values come from PARI/GP, primesieve, coreutils factor, the
OEIS, and the octal game tables of Flammenkamp and Czajka.
"""

import re
from pathlib import Path

import pytest

ROWS = [
    [*row.split("\t"), ""][:3]
    for file in sorted((Path(__file__).parent / "cases").glob("*.tsv"))
    for row in file.read_text().splitlines()
    if not row.startswith("#")
]


SLOW = re.compile(r"1e10|--dist 1e9|2\^64-1e8|nth 1e8|pi 1e13|21529|nth 1e11|763622|2e10 -|tuplet 12|period \.16$")
CASES = [pytest.param(*row, id=row[0], marks=[pytest.mark.slow] if SLOW.search(row[0]) else []) for row in ROWS]


@pytest.mark.parametrize(("arguments", "expected", "stdin"), CASES)
def test_case(sievekit, arguments, expected, stdin):
    result = sievekit.run(arguments, stdin.replace("|", "\n").encode())
    if expected.startswith("!"):
        status, words = expected[1:].split(" ", 1)
        assert result.returncode == int(status) and words in result.stderr.decode()
        assert not result.stdout
    else:
        assert (result.returncode, result.stderr) == (0, b"")
        assert result.stdout.decode() == expected.replace("|", "\n") + "\n"
