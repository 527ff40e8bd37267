"""Arithmetic functions in bulk."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._arguments import Number, Options, native, ranged, room, span, text

# The functions whose values are not uint64.
_NARROW = {"tau": np.uint32, "omega": np.uint8, "bigomega": np.uint8, "mu": np.int8, "liouville": np.int8}


@ranged
def table(
    name: str, start: Number, stop: Number | None = None, *, dtype: DTypeLike | None = None, **options: Unpack[Options]
) -> NDArray[np.integer[Any]]:
    """A function's values from start to stop, both included; table(name, stop) starts at 1, as the functions do.

    The array is uint64 for "spf", "gpf", "phi" and "sigma", uint32 for "tau", uint8 for "omega" and "bigomega", and
    int8 for "mu" and "liouville". dtype may be any integer type; OverflowError if a value does not fit it.

    >>> table("mu", 1, 6)
    array([ 1, -1, -1,  0, -1,  1], dtype=int8)
    """
    start, stop = span(start, stop, 1)
    kind = np.dtype(_NARROW.get(text(name, "name"), np.uint64) if dtype is None else dtype)
    if kind.kind not in "iu" or not kind.isnative:
        raise ValueError(f"dtype must be a native integer type, not {kind}")
    values = room(max(stop - start + 1, 0), kind, "this table")
    _core.fill_table(text(name, "name"), start, values, native(options))
    return values


@ranged
def sum_table(name: str, start: Number, stop: Number | None = None, **options: Unpack[Options]) -> int:
    """The exact sum of table(name, start, stop), both ends included, in little memory.

    >>> sum_table("mu", 1e6)
    212
    """
    return _core.sum_table(text(name, "name"), *span(start, stop, 1), native(options))
