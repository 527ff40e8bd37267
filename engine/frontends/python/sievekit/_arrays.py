"""The types of the arrays that calls return.

Narrow and unsigned integers go wrong in plain NumPy without a word: products overflow, differences wrap, and uint64
with a signed array gives floats. So an array is int64 wherever that can hold what the call could return.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Integers: TypeAlias = NDArray[np.integer[Any]]


def integer_type(dtype: DTypeLike | None, largest: int) -> np.dtype[Any]:
    """The type that the caller asks for, or else the default for values that can reach `largest`."""
    if dtype is None:
        return np.dtype(np.int64 if largest < 2**63 else np.uint64)
    kind = np.dtype(dtype)
    if kind.kind not in "iu" or not kind.isnative:
        raise ValueError(f"dtype must be a native integer type, not {kind}")
    return kind


def typed(found: NDArray[np.unsignedinteger[Any]], largest: int, dtype: DTypeLike | None = None) -> Integers:
    """The library's values, none above `largest`, in the type of integer_type(). One of the same size shares memory."""
    kind = integer_type(dtype, largest)
    if largest > np.iinfo(kind).max and int(found.max(initial=0)) > np.iinfo(kind).max:
        raise OverflowError(f"the values up to {found.max()} do not fit {kind}")
    if kind == found.dtype:
        return found
    return found.view(kind) if kind.itemsize == found.itemsize else found.astype(kind)
