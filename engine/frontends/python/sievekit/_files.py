"""Files of primes."""

import functools
import os
from collections.abc import Callable
from typing import TypeAlias, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Number, Options, native, number, span, text

Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]


def _format(name: str | None) -> str:
    return "" if name is None else text(name, "format")


def write_primes(
    start: Number,
    stop: Number,
    path: Path,
    *,
    format: str | None = None,
    force: bool = False,
    resume: bool = False,
    **options: Unpack[Options],
) -> None:
    """Writes the primes from start to stop, both included, to a file that gets its name only when it is whole.

    format is "text", "csv", "json", "bfile", "u32", "u64", "npy" or "primes"; by default the extension decides.
    force replaces a file that exists. resume continues a job that was interrupted.
    """
    _core.write_primes(
        *span(start, stop), os.fsencode(path), _format(format), bool(force), bool(resume), native(options)
    )


class PrimeFile:
    """A file of primes in any format that write_primes has, or a list that another program wrote.

    `start` and `stop` are its range: stored in a .primes file, and otherwise the first prime to the last.
    len() is its number of primes. Damage, and a query that the file cannot answer, raise ValueError.
    """

    format: str
    start: int
    stop: int

    def __init__(self, path: Path, *, format: str | None = None, **options: Unpack[Options]) -> None:
        self._path = os.path.abspath(os.fsdecode(path))
        self._file = _core.PrimeFile(os.fsencode(path), _format(format), native(options))
        self.format, self._count, self.start, self.stop = self._file.info()

    def __reduce__(self) -> tuple[Callable[[str], "PrimeFile"], tuple[str]]:
        """A pickle holds the file's name, and opens it again."""
        return functools.partial(PrimeFile, format=self.format), (self._path,)

    def __len__(self) -> int:
        return self._count

    def __repr__(self) -> str:
        return f"<PrimeFile {self._path!r}: {self._count} primes from {self.start} to {self.stop}>"

    def _span(self, start: Number | None, stop: Number | None) -> tuple[int, int]:
        if start is None and stop is None:
            return self.start, self.stop
        if start is None or stop is None:
            raise TypeError("give both start and stop, or neither")
        return span(start, stop)

    def count(self, start: Number | None = None, stop: Number | None = None, **options: Unpack[Options]) -> int:
        """How many of its primes lie from start to stop, both included; by default, all."""
        return self._file.count(*self._span(start, stop), native(options))

    def primes(
        self, start: Number | None = None, stop: Number | None = None, **options: Unpack[Options]
    ) -> NDArray[np.uint64]:
        """Its primes from start to stop, both included; by default, all."""
        return self._file.primes(*self._span(start, stop), native(options))

    def nth(self, n: Number, **options: Unpack[Options]) -> int:
        """Its nth prime, counted from 1."""
        return self._file.nth(number(n, "n"), native(options))

    def verify(self, start: Number | None = None, stop: Number | None = None, **options: Unpack[Options]) -> None:
        """Raises ValueError unless it holds exactly the primes from start to stop, both included; by default, of
        its own range. It sieves them again."""
        self._file.verify(*self._span(start, stop), native(options))
