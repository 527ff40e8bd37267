"""The primes of a range, as an array."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike
from typing_extensions import Unpack

from . import _core
from ._arguments import TOP, Number, native, ranged, room, wide_span
from ._arrays import Integers, integer_type, typed
from ._selection import Selection, choose

# In a range narrower than this, the checks and conversions of a call would take longer than the sieve.
_FEW = 2**16
_INT64 = np.dtype(np.int64)


def prime_type(dtype: DTypeLike | None, largest: int) -> np.dtype[Any]:
    kind = integer_type(dtype, largest)
    if kind.itemsize < 4:
        raise ValueError(f"dtype must be int64, uint64, int32 or uint32, not {kind}")
    return kind


@ranged
def primes(
    start: Number | None = None,
    stop: Number | None = None,
    *,
    dtype: DTypeLike | None = None,
    **options: Unpack[Selection],
) -> Integers:
    """The primes from start to stop, both included; primes(stop) starts at 0.

    The array is int64, or uint64 if a prime can reach 2**63, or of Python ints if one can pass 2**64. dtype may ask
    for int64, uint64, int32 or uint32; OverflowError if a prime of the range does not fit it.
    tuplet, pattern, forms, mod and residue are those of Selection. The first three give a row for each match.

    >>> primes(2, 11)
    array([ 2,  3,  5,  7, 11])
    >>> primes(13, tuplet=2).tolist()
    [[3, 5], [5, 7], [11, 13]]
    """
    first, last = (0, start) if stop is None else (start, stop)
    is_plain = type(first) is int and type(last) is int and dtype is None and not options
    if is_plain and 0 <= first <= last < 2**63 and last - first < _FEW:  # type: ignore[operator]
        return np.frombuffer(_core.few_primes(first, last), _INT64)  # type: ignore[arg-type]
    start, stop = wide_span(start, stop)
    chosen = choose(options)
    kind = prime_type(dtype, chosen.largest(stop))
    if not kind.hasobject and any(map(_core.is_prime, range(max(start, np.iinfo(kind).max + 1), stop + 1))):
        raise OverflowError(f"the primes up to {stop} do not fit {kind}")
    if not chosen.is_all or max(start, stop) > TOP:
        return typed(chosen.matches(start, stop), chosen.largest(stop), dtype)

    def fill(capacity: int) -> Integers:
        out = room(capacity, f"u{kind.itemsize}", "the primes of this range")
        out.resize(_core.fill_primes(start, stop, out, native(chosen.options)), refcheck=False)  # shrinks in place
        return out

    try:
        found = fill(_core.likely_most_primes(start, stop))
    except OverflowError:  # the proved bound can be over three times the count
        found = fill(_core.prime_count_bound(start, stop))
    return found if found.dtype == kind else found.view(kind)


class Forecast(NamedTuple):
    """What to expect of a search. Unless the pattern is admissible, forbidding_prime always divides a member."""

    matches: float
    seconds: float
    forbidding_prime: int | None


@ranged
def forecast(start: Number | None = None, stop: Number | None = None, **options: Unpack[Selection]) -> Forecast:
    """The matches that Hardy and Littlewood expect in a range, and the time to find them, within a factor of three.

    >>> round(forecast(1e12, tuplet=6).matches, -3), forecast(1e12, pattern=[0, 2, 4]).forbidding_prime
    (50000.0, 3)
    """
    chosen = choose(options)
    matches, seconds, prime = _core.forecast(chosen.pattern, *wide_span(start, stop), native(chosen.options))
    return Forecast(matches, seconds, prime or None)
