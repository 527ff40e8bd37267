"""Arithmetic functions in bulk."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from typing_extensions import Unpack

from . import _core
from ._arguments import (
    TOP,
    Many,
    Number,
    Options,
    Path,
    Shard,
    native,
    number,
    numbers,
    positive,
    ranged,
    reporter,
    room,
    sharded,
    span,
    text,
    with_checkpoint,
)
from ._arrays import Integers, from_signed_words, integer_type, typed
from ._columns import Sums
from ._plans import planned

# Each function's values up to n are at most so many times n; those of the others are small. By Robin's inequality,
# sigma(n) / n stays below 7 for every 64-bit n.
_GROWTH = {"spf": 1, "gpf": 1, "phi": 1, "sigma": 7}


def _type_of(name: str, stop: int, dtype: DTypeLike | None) -> np.dtype[Any]:
    return integer_type(dtype, min(_GROWTH.get(text(name, "name"), 0) * stop, TOP))


def _both_ends(start: Number, stop: Number | None) -> tuple[int, int]:
    if stop is None:
        raise TypeError(
            "a table needs both its start and its stop, since place i holds the value at start + i; "
            "for one that is indexed by n itself, use indexed_table(name, stop)"
        )
    return span(start, stop)


def _columns(kinds: dict[str, np.dtype[Any]], start: int, stop: int, options: Options) -> dict[str, Integers]:
    size = max(stop - start + 1, 0)
    _core.require_room(min(size * sum(kind.itemsize for kind in kinds.values()), TOP), "this table")
    columns = {name: np.empty(size, kind) for name, kind in kinds.items()}
    _core.fill_tables(list(columns), start, list(columns.values()), native(options))
    return columns


def _names(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else [text(name, "name") for name in names]


def indexed_table(name: str, stop: Number, *, dtype: DTypeLike | None = None, **options: Unpack[Options]) -> Integers:
    """A function's values up to stop, included, with the value at n in place n. Place 0 holds 0.

    >>> indexed_table("spf", 15)[15].item()
    3
    """
    last = number(stop, "stop")
    values = room(last + 1, _type_of(name, last, dtype), "this table")
    values[0] = 0
    _core.fill_tables([text(name, "name")], 1, [values[1:]], native(options))
    return values


def table(
    name: str, start: Number, stop: Number | None = None, *, dtype: DTypeLike | None = None, **options: Unpack[Options]
) -> Integers:
    """A function's values from start to stop, both included, so that place i holds the value at start + i.

    Both ends must be given. To index by n itself, use indexed_table().

    The name is "spf", "gpf", "phi", "sigma", "tau", "omega", "bigomega", "mu" or "liouville". The array is int64, or
    uint64 if a value can reach 2**63. dtype may be any integer type; OverflowError if a value does not fit it.

    >>> table("mu", 1, 6)
    array([ 1, -1, -1,  0, -1,  1])
    """
    return tables([name], start, stop, dtype=dtype, **options)[name]


def table_at(name: str, n: Many, *, dtype: DTypeLike | None = None, **options: Unpack[Options]) -> Integers:
    """A function's value at each number of an array. Close numbers are sieved together, and the others factored.

    >>> table_at("phi", [10**18, 7]).tolist()
    [400000000000000000, 6]
    """
    given = numbers(n, "n")
    largest = int(given.max(initial=0)) if text(name, "name") in _GROWTH else 0
    values = np.empty(given.shape, _type_of(name, largest, dtype))
    _core.fill_table_at(name, given.reshape(-1), values.reshape(-1), native(options))
    return values


def tables(
    names: Iterable[str],
    start: Number,
    stop: Number | None = None,
    *,
    dtype: DTypeLike | None = None,
    **options: Unpack[Options],
) -> dict[str, Integers]:
    """Several of table(), by name, from one pass over the range.

    >>> {name: values.tolist() for name, values in tables(["phi", "tau"], 1, 4).items()}
    {'phi': [1, 1, 2, 2], 'tau': [1, 2, 2, 3]}
    """
    start, stop = _both_ends(start, stop)
    return _columns({name: _type_of(name, stop, dtype) for name in _names(names)}, start, stop, options)


@ranged
def table_blocks(
    names: Iterable[str],
    start: Number | None = None,
    stop: Number | None = None,
    *,
    size: Number = 2**22,
    dtype: DTypeLike | None = None,
    **options: Unpack[Options],
) -> Iterator[tuple[int, dict[str, Integers]]]:
    """tables() for a range of any width, `size` numbers at a time. Each block comes with its first number.

    >>> [(first, block["mu"].tolist()) for first, block in table_blocks(["mu"], 5, size=3)]
    [(1, [1, -1, -1]), (4, [0, -1])]
    """
    begin, last = span(start, stop, 1)
    most, progress = positive(size, "size"), reporter(options.pop("progress", None))
    kinds = {name: _type_of(name, last, dtype) for name in _names(names)}
    _columns(kinds, begin, max(begin - 1, 0), options)  # a wrong argument is refused now

    def generate() -> Iterator[tuple[int, dict[str, Integers]]]:
        for first in range(begin, last + 1, most):
            block = _columns(kinds, first, min(first + most - 1, last), options)
            if progress is not None:
                progress(min(first + most, last + 1) - begin, last + 1 - begin)
            yield first, block

    return generate()


@planned
@ranged
def sum_table(
    name: str,
    start: Number | None = None,
    stop: Number | None = None,
    *,
    checkpoint: Path | None = None,
    shard: Shard | None = None,
    **options: Unpack[Options],
) -> _core.Planned[int]:
    """The exact sum of table(name, start, stop), both ends included, in little memory.

    checkpoint and shard are as for count().

    >>> sum_table("mu", 1e6), sum_table("mu", 1e9)
    (212, -222)
    """
    whole = span(start, stop, 1)
    bounds = sharded(_core.Pattern([0]), whole, shard) if whole[0] != 0 else whole  # which every part refuses
    return _core.plan_sum_table(text(name, "name"), *bounds, with_checkpoint(options, checkpoint))


@ranged
def sum_table_every(
    name: str, start: Number | None = None, stop: Number | None = None, *, step: Number, **options: Unpack[Options]
) -> Sums:
    """sum_table() from start to each multiple of step in the range, and to stop, in one pass.

    >>> sum_table_every("mu", 300, step=100).sums.tolist()
    [1, -8, -5]
    """
    first, last = span(start, stop, 1)
    words = _core.running_table_sums(text(name, "name"), first, last, number(step, "step"), native(options))
    rows = words.reshape(-1, 4)  # two words of x, and two of the sum
    return Sums(keys=typed(rows[:, 0], last), sums=from_signed_words(rows[:, 2:]))
