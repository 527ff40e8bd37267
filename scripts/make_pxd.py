"""Writes Cython's declarations of the C headers: make_pxd.py OUTPUT HEADER..."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

INDENT = "    "
STATEMENT = re.compile(r"(?:typedef|SIEVEKIT_API) (?:[^;{]|\{[^}]*\})*;")
COMPOUND = re.compile(r"typedef (enum|struct) (\w+) (?:\{(.*)\} )?\2")


def declare(statement: str) -> Iterator[str]:
    """The lines for one C statement. A callback must not raise."""
    statement = re.sub(r"(\(\*\w+\)\([^)]*\))", r"\1 noexcept nogil", statement)
    if compound := COMPOUND.fullmatch(statement):
        kind, name, body = compound.groups()
        members = (body or "pass").split("," if kind == "enum" else ";")
        yield f"ctypedef {kind} {name}:"
        yield from (INDENT + member.strip() for member in members if member.strip())
    elif statement.startswith("typedef"):
        yield "c" + statement
    else:
        yield statement.removeprefix("SIEVEKIT_API ").replace("(void)", "()")


def declarations(header: Path) -> Iterator[str]:
    code = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.DOTALL)
    for constant in re.findall(r"#define (\w+) \d+", code):
        yield f"enum: {constant}"
    for statement in STATEMENT.findall(code):
        yield from declare(" ".join(statement.removesuffix(";").split()))


def main(output: Path, *headers: Path) -> None:
    lines = ["from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t"]
    for header in headers:
        lines += ["", f'cdef extern from "sievekit/{header.name}" nogil:']
        lines += [INDENT + line for line in declarations(header)]
    output.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
