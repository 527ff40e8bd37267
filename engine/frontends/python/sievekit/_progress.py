"""What progress=True shows."""

import importlib
import importlib.util
import sys
from typing import Any


class Bar:
    """A tqdm bar if tqdm is installed, and otherwise a line on standard error. It goes when its job drops it."""

    def __init__(self) -> None:
        self._tqdm: Any = None
        self._has_drawn = False

    def __call__(self, done: int, total: int) -> None:
        if not self._has_drawn and importlib.util.find_spec("tqdm") is not None:
            self._tqdm = importlib.import_module("tqdm.auto").tqdm(total=total, unit="", unit_scale=True, leave=False)
        self._has_drawn = True
        if self._tqdm is None:
            share = done / max(total, 1)
            print(f"\r[{'#' * int(30 * share):.<30}] {share:6.1%}", end="", file=sys.stderr, flush=True)
        else:
            self._tqdm.total = total
            self._tqdm.update(done - self._tqdm.n)

    def __del__(self) -> None:
        if self._tqdm is not None:
            self._tqdm.close()
        elif self._has_drawn:
            print(f"\r{'':40}\r", end="", file=sys.stderr, flush=True)
