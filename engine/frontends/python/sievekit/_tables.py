"""Arithmetic functions in bulk."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias, Unpack

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._arguments import TOP, Number, Options, Path, native, number, output, positive, ranged, reporter, room, span, text

Column: TypeAlias = NDArray[np.integer[Any]]

# The functions whose values are not uint64.
_NARROW = {"tau": np.uint32, "omega": np.uint8, "bigomega": np.uint8, "mu": np.int8, "liouville": np.int8}


def _type_of(name: str, dtype: DTypeLike | None) -> np.dtype[Any]:
    kind = np.dtype(_NARROW.get(text(name, "name"), np.uint64) if dtype is None else dtype)
    if kind.kind not in "iu" or not kind.isnative:
        raise ValueError(f"dtype must be a native integer type, not {kind}")
    return kind


def _names(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else [text(name, "name") for name in names]


def indexed_table(name: str, stop: Number, *, dtype: DTypeLike | None = None, **options: Unpack[Options]) -> Column:
    """A function's values up to stop, included, with the value at n in place n. Place 0 holds 0.

    >>> indexed_table("spf", 15)[15].item()
    3
    """
    values = room(number(stop, "stop") + 1, _type_of(name, dtype), "this table")
    values[0] = 0
    _core.fill_tables([text(name, "name")], 1, [values[1:]], native(options))
    return values


@ranged
def table(
    name: str, start: Number, stop: Number | None = None, *, dtype: DTypeLike | None = None, **options: Unpack[Options]
) -> Column:
    """A function's values from start to stop, both included, so that place i holds the value at start + i.

    table(name, stop) starts at 1, as the functions do. To index by n itself, use indexed_table().

    The array is uint64 for "spf", "gpf", "phi" and "sigma", uint32 for "tau", uint8 for "omega" and "bigomega", and
    int8 for "mu" and "liouville". dtype may be any integer type; OverflowError if a value does not fit it.

    >>> table("mu", 1, 6)
    array([ 1, -1, -1,  0, -1,  1], dtype=int8)
    """
    return tables([name], start, stop, dtype=dtype, **options)[name]


@ranged
def tables(
    names: Iterable[str],
    start: Number,
    stop: Number | None = None,
    *,
    dtype: DTypeLike | None = None,
    **options: Unpack[Options],
) -> dict[str, Column]:
    """Several of table(), by name, from one pass over the range.

    >>> {name: values.tolist() for name, values in tables(["phi", "tau"], 4).items()}
    {'phi': [1, 1, 2, 2], 'tau': [1, 2, 2, 3]}
    """
    start, stop = span(start, stop, 1)
    size = max(stop - start + 1, 0)
    kinds = {name: _type_of(name, dtype) for name in _names(names)}
    _core.require_room(min(size * sum(kind.itemsize for kind in kinds.values()), TOP), "this table")
    columns = {name: np.empty(size, kind) for name, kind in kinds.items()}
    _core.fill_tables(list(columns), start, list(columns.values()), native(options))
    return columns


@ranged
def table_blocks(
    names: Iterable[str],
    start: Number,
    stop: Number | None = None,
    *,
    size: Number = 2**22,
    dtype: DTypeLike | None = None,
    **options: Unpack[Options],
) -> Iterator[tuple[int, dict[str, Column]]]:
    """tables() for a range of any width, `size` numbers at a time. Each block comes with its first number.

    >>> [(first, block["mu"].tolist()) for first, block in table_blocks(["mu"], 5, size=3)]
    [(1, [1, -1, -1]), (4, [0, -1])]
    """
    begin, last = span(start, stop, 1)
    most, listed, progress = positive(size, "size"), _names(names), reporter(options.pop("progress", None))
    tables(listed, begin, max(begin - 1, 0), dtype=dtype, **options)  # a wrong argument is refused now

    def generate() -> Iterator[tuple[int, dict[str, Column]]]:
        for first in range(begin, last + 1, most):
            block = tables(listed, first, min(first + most - 1, last), dtype=dtype, **options)
            if progress is not None:
                progress(min(first + most, last + 1) - begin, last + 1 - begin)
            yield first, block

    return generate()


@ranged
def sum_table(name: str, start: Number, stop: Number | None = None, **options: Unpack[Options]) -> int:
    """The exact sum of table(name, start, stop), both ends included, in little memory.

    >>> sum_table("mu", 1e6), sum_table("mu", 1e9, algorithm="combinatorial")
    (212, -222)
    """
    return _core.sum_table(text(name, "name"), *span(start, stop, 1), native(options))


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
) -> None:
    """Writes table(name, start, stop), both ends included, as write_primes() writes. The name may be "factors"."""
    _core.write_table(text(name, "name"), *span(start, stop), output(path, format, force, resume), native(options))
