"""Files of primes and of tables."""

import functools
import operator
import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray
from typing_extensions import Unpack

from . import _core
from ._arguments import (
    TOP,
    Number,
    Options,
    Path,
    Shard,
    native,
    number,
    output,
    positive,
    shard_numbers,
    span,
    text,
    wide,
    wide_span,
)
from ._arrays import Integers, from_words, typed
from ._arrow import arrow_factors, arrow_primes, arrow_tables
from ._parquet import ParquetJob, is_parquet
from ._plans import Job, planned
from ._selection import Selection, choose, reusable


@planned
def write_primes(
    start: Number,
    stop: Number,
    path: Path,
    *,
    format: str | None = None,
    force: bool = False,
    resume: bool = False,
    split: Number | str | None = None,
    shard: Shard | None = None,
    first_index: Number | None = None,
    **options: Unpack[Selection],
) -> Job[None]:
    """Writes the primes, or matches of a Selection, from start to stop, both included, to a file.

    The file gets its name only when it is whole. format is "text", "csv", "json", "jsonl", "bfile", "u32", "u64",
    "npy", "primes" or "parquet"; by default the extension decides. force replaces a file that exists, and resume
    continues a job that was interrupted. split writes numbered files of at most that size. shard=(i, n) writes part i
    of n, from 1. first_index numbers the rows of a b-file, if not from 1.
    """
    if is_parquet(path, format):
        rows = arrow_primes(start, stop, **options)
        return ParquetJob(rows, path, force, resume=resume, split=split, shard=shard, first_index=first_index)
    chosen = choose(options)
    part = [] if shard is None else [shard_numbers(shard)]
    target = output(path, format, force, resume, split, first_index)
    return _core.plan_write_primes(*wide_span(start, stop), chosen.pattern, part, target, native(chosen.options))


@planned
def write_table(
    name: str,
    start: Number,
    stop: Number,
    path: Path,
    *,
    format: str | None = None,
    force: bool = False,
    resume: bool = False,
    **options: Unpack[Options],
) -> Job[None]:
    """Writes table(name, start, stop), both ends included, as write_primes() writes. The name may be "factors"."""
    first, last = span(start, stop)
    if is_parquet(path, format):
        rows = arrow_factors(first, last, options) if name == "factors" else arrow_tables(name, first, last, **options)
        return ParquetJob(rows, path, force, resume=resume)
    return _core.plan_write_table(text(name, "name"), first, last, output(path, format, force, resume), native(options))


class PrimeFile:
    """A file of primes in any format that write_primes has, or a list that another program wrote.

    `start` and `stop` are its range: stored in a .primes file or a part's manifest, or else first prime to last.
    It has len(), `in`, indexing, slicing and iteration, as a sorted list does. Damage raises ValueError, and so
    does a query that the file cannot answer, such as `in` for a number outside its range.
    """

    format: str
    start: int
    stop: int
    lines_passed_over: int  # in text: titles, remarks and comments

    def __init__(
        self, path: Path, *, format: str | None = None, column: str | int | None = None, **options: Unpack[Selection]
    ) -> None:
        """column names a table's column, or numbers it from 1. A Selection says that the file lists its matches."""
        options = reusable(options)
        self._path = os.path.abspath(os.fsdecode(path))
        self._chosen = choose(options)
        self._given: dict[str, Any] = {key: value for key, value in options.items() if key not in self._chosen.options}
        self._given["column"] = column
        self._file = _core.PrimeFile(
            os.fsencode(path),
            "" if format is None else text(format, "format"),
            "" if column is None else str(column),
            self._chosen.pattern,
            native(self._chosen.options),
        )
        self._read_info()

    def _read_info(self) -> None:
        self.format, self._count, self.start, self.stop, self.lines_passed_over = self._file.info()

    def __reduce__(self) -> tuple[Callable[[str], "PrimeFile"], tuple[str]]:
        """A pickle holds the file's name, and opens it again."""
        return functools.partial(PrimeFile, format=self.format, **self._given), (self._path,)

    def __contains__(self, n: Number) -> bool:
        return self._file.is_prime(wide(n, "n"))

    @overload
    def __getitem__(self, index: SupportsIndex) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> Integers: ...
    def __getitem__(self, index: SupportsIndex | slice) -> int | Integers:
        """As for a list, from 0. A slice reads all the primes between its ends. Of matches, these are first members."""
        if not isinstance(index, slice):
            if not -self._count <= operator.index(index) < self._count:
                raise IndexError(f"the file has {self._count} primes, so there is none at index {index}")
            return self.nth(operator.index(index) % self._count + 1)
        places = range(self._count)[index]
        if not places:
            return typed(np.empty(0, np.uint64), self.stop)
        low, high = sorted((places[0], places[-1]))
        found = self._members(self[low], self[high] + self._chosen.pattern.span(), {})
        return typed(found[:: self._chosen.pattern.members()][:: places.step], self.stop)

    def __iter__(self) -> Iterator[int]:
        for block in self.blocks(size=2**16):
            yield from block.tolist()

    def blocks(self, *, size: Number = 2**20) -> Iterator[Integers]:
        """All its primes, in arrays of `size`."""
        most = positive(size, "size")
        return (self[first : first + most] for first in range(0, self._count, most))

    def __len__(self) -> int:
        return self._count

    def __repr__(self) -> str:
        return f"<PrimeFile {self._path!r}: {self._count} primes from {self.start} to {self.stop}>"

    def _members(self, start: int, stop: int, options: Options) -> NDArray[Any]:
        if min(stop, self.stop) <= TOP and not self._chosen.forms:
            return self._file.primes(start, stop, self._chosen.pattern.members(), native(options))
        return from_words(self._file.wide_primes(start, stop, native(options)).reshape(-1, 2))

    def _span(self, start: Number | None, stop: Number | None) -> tuple[int, int]:
        if start is None and stop is None:
            return self.start, self.stop
        if start is None or stop is None:
            raise TypeError("give both start and stop, or neither")
        return wide_span(start, stop)

    def count(self, start: Number | None = None, stop: Number | None = None, **options: Unpack[Options]) -> int:
        """How many of its primes lie from start to stop, both included; by default, all."""
        return self._file.count(*self._span(start, stop), native(options))

    def primes(
        self,
        start: Number | None = None,
        stop: Number | None = None,
        *,
        dtype: DTypeLike | None = None,
        **options: Unpack[Options],
    ) -> Integers:
        """Its primes from start to stop, both included; by default, all."""
        first, last = self._span(start, stop)
        largest = self._chosen.largest(min(last, self.stop))
        return self._chosen.in_rows(typed(self._members(first, last, options), largest, dtype))

    def nth(self, n: Number, **options: Unpack[Options]) -> int:
        """Its nth prime, counted from 1."""
        return self._file.nth(number(n, "n"), native(options))

    def verify(self, start: Number | None = None, stop: Number | None = None, **options: Unpack[Options]) -> None:
        """Raises ValueError unless it holds exactly the primes from start to stop, both included; by default, of
        its own range. It sieves them again."""
        self._file.verify(*self._span(start, stop), native(options))

    def check(self, **options: Unpack[Options]) -> None:
        """Raises ValueError if its structure, order or checksums are wrong. It does not sieve."""
        self._file.check(native(options))

    def next_prime(self, x: Number) -> int:
        """Its least prime above x."""
        return self._file.next_prime(wide(x, "x"))

    def prev_prime(self, x: Number) -> int:
        """Its greatest prime below x."""
        return self._file.prev_prime(wide(x, "x"))

    def write(
        self,
        path: Path,
        start: Number | None = None,
        stop: Number | None = None,
        *,
        format: str | None = None,
        force: bool = False,
        resume: bool = False,
        first_index: Number | None = None,
        **options: Unpack[Options],
    ) -> None:
        """Converts it, or its part from start to stop, both included, as write_primes() writes."""
        target = output(path, format, force, resume, first_index=first_index)
        self._file.write(*self._span(start, stop), target, native(options))

    def extend(self, stop: Number, **options: Unpack[Options]) -> "PrimeFile":
        """Checks the file, and replaces it by one that goes on to `stop`. This object becomes that, and is returned."""
        self._file = self._file.extended(wide(stop, "stop"), native(options))
        self._read_info()
        return self


def merge_files(
    files: Iterable[PrimeFile | Path],
    path: Path,
    start: Number | None = None,
    stop: Number | None = None,
    *,
    format: str | None = None,
    force: bool = False,
    resume: bool = False,
    first_index: Number | None = None,
    **options: Unpack[Options],
) -> None:
    """Joins files, given in any order, as write_primes() writes. ValueError if they overlap or leave a gap.

    Parts of a job must all be there, unless start and stop, both included, say that less is meant.
    """
    if (start is None) != (stop is None):
        raise TypeError("give both start and stop, or neither")
    ends = None if start is None else wide_span(start, stop)
    given = list(files)
    target = output(path, format, force, resume, first_index=first_index)
    paths = [os.fsencode(file) for file in given if not isinstance(file, PrimeFile)]
    if len(paths) == len(given):  # then they need not all be open at once
        return _core.merge_paths(paths, _core.Pattern([0]), ends, target, native(options))
    opened = [file if isinstance(file, PrimeFile) else PrimeFile(file, **options) for file in given]
    _core.merge([file._file for file in opened], ends, target, native(options))
