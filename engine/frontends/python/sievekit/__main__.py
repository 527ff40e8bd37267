"""`python -m sievekit` is the command line that came with the package."""

import os
import sys
from importlib.metadata import files

program = next(file.locate() for file in files("sievekit") or [] if file.name == "sievekit")
os.execv(program, ["sievekit", *sys.argv[1:]])
