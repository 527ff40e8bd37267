"""The types of the arrays that calls return.

Narrow and unsigned integers go wrong in plain NumPy without a word: products overflow, differences wrap, and uint64
with a signed array gives floats. So an array is int64 wherever that can hold what the call could return.
One whose values can pass 2**64 holds Python ints.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._arguments import TOP

Integers: TypeAlias = NDArray[np.integer[Any]]

# What an element of an array of Python ints takes while it is worked out: two places, and two ints.
OBJECT_BYTES = 2 * (8 + 48)


def as_objects(found: NDArray[Any]) -> NDArray[Any]:
    """The same values as Python ints, unless those cannot fit."""
    if not found.dtype.hasobject:
        _core.require_room(found.size * OBJECT_BYTES, "so many Python ints")
    return found.astype(object)


def integer_type(dtype: DTypeLike | None, largest: int) -> np.dtype[Any]:
    """The type that the caller asks for, or else the default for values that can reach `largest`."""
    if dtype is None:
        return np.dtype(np.int64 if largest < 2**63 else np.uint64 if largest <= TOP else object)
    kind = np.dtype(dtype)
    if kind.kind not in "iu" or not kind.isnative:
        raise ValueError(f"dtype must be a native integer type, not {kind}")
    return kind


def typed(found: NDArray[Any], largest: int, dtype: DTypeLike | None = None) -> Integers:
    """The library's values, none above `largest`, in the type of integer_type(). One of the same size shares memory."""
    kind = integer_type(dtype, largest)
    if kind.hasobject:
        return as_objects(found)
    if largest > np.iinfo(kind).max and int(found.max(initial=0)) > np.iinfo(kind).max:
        raise OverflowError(f"the values up to {found.max()} do not fit {kind}")
    if kind == found.dtype:
        return found
    can_share = kind.itemsize == found.itemsize and not found.dtype.hasobject
    return found.view(kind) if can_share else found.astype(kind)


def to_words(values: NDArray[Any]) -> NDArray[np.uint64]:
    """The low and the high word of each Python int in turn, as the library takes them."""
    flat = values.reshape(-1)
    return np.stack([flat & TOP, flat >> 64], axis=1).astype(np.uint64).reshape(-1)


def from_words(words: NDArray[np.uint64]) -> NDArray[Any]:
    """The number in each row of words, the lowest first: as uint64 where all of them fit, or else as Python ints."""
    if not words[:, 1:].any():
        return words[:, 0].copy()
    values = as_objects(words[:, 0])
    for place, column in enumerate(words.T[1:], 1):
        values += column.astype(object) << 64 * place
    return values


def from_signed_words(words: NDArray[np.uint64]) -> Integers:
    """The same in two's complement: as int64 where all of them fit."""
    signed = words.view(np.int64)
    if (signed[:, 1:] == signed[:, :1] >> 63).all():
        return signed[:, 0].copy()
    is_negative = signed[:, -1] < 0
    values: Integers = as_objects(from_words(words)) - (is_negative.astype(object) << 64 * words.shape[1])
    return values
