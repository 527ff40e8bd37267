"""Checks that the shared library under a prefix has a versioned soname, and exports its headers' API and no more."""

import re
import subprocess
import sys
from pathlib import Path

prefix = Path(sys.argv[1])
library = next(prefix.rglob("libsievekit.so"))
assert re.search(r"SONAME +libsievekit\.so\.\d+\n", subprocess.check_output(["objdump", "-p", library], text=True))

headers = "".join(path.read_text() for path in (prefix / "include/sievekit").iterdir() if path.name != "export.h")
functions = set(re.findall(r"(?<!class )SIEVEKIT_API [^(;]*?(\w+)\(", headers))
classes = set(re.findall(r"class SIEVEKIT_API (\w+)", headers))

exported = set()
for line in subprocess.check_output(["nm", "-DC", "--defined-only", library], text=True).splitlines():
    if " A " not in line:  # the version's own name
        name = re.search(r"(sievekit_\w+)|sievekit::(?:detail::\w+_layer::|wide::)?(\w+)", line)
        assert name, line
        exported.add(name[1] or name[2])
assert exported == functions | classes, exported ^ (functions | classes)
