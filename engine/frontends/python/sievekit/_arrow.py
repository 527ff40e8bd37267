"""Primes and tables as streams of Arrow batches, which DuckDB and Polars query without a file."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from typing_extensions import Unpack

from ._arguments import TOP, Number, Options, ranged, span, wide_span
from ._arrays import integer_type
from ._factors import factor_range
from ._parquet import pyarrow, reader_of
from ._selection import Selection, choose, reusable
from ._streams import blocks
from ._tables import table_blocks, tables

# As many rows as a row group of Parquet has by default.
BATCH_ROWS = 2**20


@ranged
def arrow_primes(start: Number | None = None, stop: Number | None = None, **options: Unpack[Selection]) -> Any:
    """primes(start, stop) as a pyarrow.RecordBatchReader, which sieves as it is read.

    The column is `prime`, or for matches the columns are `p1`, `p2` and so on.

    >>> arrow_primes(10, tuplet=2).read_all().to_pydict()
    {'p1': [3, 5], 'p2': [5, 7]}
    """
    first, last = wide_span(start, stop)
    options = reusable(options)
    chosen = choose(options)
    if (largest := chosen.largest(last)) > TOP:
        raise OverflowError(f"Arrow's integers end at 2**64 - 1, and this range reaches {largest}")
    members = chosen.pattern.members()
    names = ["prime"] if members == 1 else [f"p{place + 1}" for place in range(members)]
    found = blocks(first, last, size=BATCH_ROWS // members, **options)
    empty = dict.fromkeys(names, np.empty(0, integer_type(None, largest)))
    return reader_of(empty, (block.reshape(-1, members).T for block in found))


def _numbers(first: int, last: int, stop: int) -> Any:
    kind = integer_type(None, stop)
    return np.arange(last - first + 1, dtype=kind) + kind.type(first)


@ranged
def arrow_tables(
    names: Iterable[str], start: Number | None = None, stop: Number | None = None, **options: Unpack[Options]
) -> Any:
    """tables(names, start, stop) as a pyarrow.RecordBatchReader, after a column `n`. It sieves as it is read.

    >>> arrow_tables(["mu"], 3).read_all().to_pydict()
    {'n': [1, 2, 3], 'mu': [1, -1, -1]}
    """
    begin, last = span(start, stop, 1)
    names = [names] if isinstance(names, str) else list(names)
    found = table_blocks(names, begin, last, size=BATCH_ROWS, **options)
    empty = {"n": _numbers(1, 0, last), **tables(names, last + 1 if last < TOP else last, last)}
    return reader_of(
        empty, ([_numbers(first, min(first + BATCH_ROWS - 1, last), last), *block.values()] for first, block in found)
    )


def arrow_factors(start: int, stop: int, options: Options) -> Any:
    """The columns `n` and `factors`, which holds lists."""
    kind = integer_type(None, stop)

    def columns(first: int, last: int) -> Iterator[Any]:
        offsets, factors = factor_range(first, last, **options)
        yield _numbers(first, last, stop)
        yield pyarrow().LargeListArray.from_arrays(offsets, factors.astype(kind))

    found = (columns(first, min(first + BATCH_ROWS - 1, stop)) for first in range(start, stop + 1, BATCH_ROWS))
    return reader_of(dict(zip(("n", "factors"), columns(1, 0), strict=True)), found)
