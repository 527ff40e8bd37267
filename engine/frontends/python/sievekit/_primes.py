"""Questions about the primes below 2**64."""

from collections.abc import Sequence
from typing import Any, Unpack, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._arguments import Number, Options, native, number, numbers, ranged, room, span
from ._arrays import Integers, integer_type, typed
from ._plans import planned
from ._selection import Selection, choose


def prime_type(dtype: DTypeLike | None, largest: int) -> np.dtype[Any]:
    kind = integer_type(dtype, largest)
    if kind.itemsize < 4:
        raise ValueError(f"dtype must be int64, uint64, int32 or uint32, not {kind}")
    return kind


@ranged
def primes(
    start: Number, stop: Number | None = None, *, dtype: DTypeLike | None = None, **options: Unpack[Selection]
) -> Integers:
    """The primes from start to stop, both included; primes(stop) starts at 0.

    The array is int64, or uint64 if a prime can reach 2**63. dtype may ask for either, or for int32 or uint32;
    OverflowError if a prime of the range does not fit it.
    tuplet, pattern, forms, mod and residue are those of Selection. The first three give a row for each match.

    >>> primes(2, 11)
    array([ 2,  3,  5,  7, 11])
    >>> primes(13, tuplet=2).tolist()
    [[3, 5], [5, 7], [11, 13]]
    """
    start, stop = span(start, stop)
    chosen = choose(options)
    kind = prime_type(dtype, chosen.largest(stop))
    first_unfit = max(start, np.iinfo(kind).max + 1)
    if any(map(_core.is_prime, range(first_unfit, stop + 1))):
        raise OverflowError(f"the primes up to {stop} do not fit {kind}")
    if not chosen.is_all:
        members = typed(_core.matches(chosen.pattern, start, stop, native(chosen.options)), chosen.largest(stop), kind)
        return members.reshape(-1, chosen.pattern.members()) if chosen.has_rows else members
    bound, likely = _core.prime_count_bound(start, stop), _core.likely_most_primes(start, stop)
    found = room(bound, f"u{kind.itemsize}", "the primes of this range", likely)
    found.resize(_core.fill_primes(start, stop, found, native(chosen.options)), refcheck=False)  # shrinks in place
    return found if found.dtype == kind else found.view(kind)


@planned
def nth(
    n: Number, *, after: Number | None = None, before: Number | None = None, **options: Unpack[Options]
) -> _core.Planned[int]:
    """The nth prime, counted from 1: of all, or strictly after or before a number. ValueError if there is none.

    >>> nth(1), nth(2, after=11), nth(2, before=11)
    (2, 17, 5)
    """
    if before is None:
        return _core.plan_nth_prime_after(
            number(n, "n"), 0 if after is None else number(after, "after"), native(options)
        )
    if after is not None:
        raise ValueError("give after or before, not both")
    return _core.plan_nth_prime_before(number(n, "n"), number(before, "before"), native(options))


def next_prime(x: Number) -> int:
    """The least prime above x. ValueError if it is not below 2**64."""
    return _core.next_prime(number(x, "x"))


def prev_prime(x: Number) -> int:
    """The greatest prime below x. ValueError if there is none."""
    return _core.prev_prime(number(x, "x"))


@overload
def is_prime(n: NDArray[Any] | Sequence[Any], **options: Unpack[Options]) -> NDArray[np.bool_]: ...  # type: ignore[overload-overlap]
@overload
def is_prime(n: Number, **options: Unpack[Options]) -> bool: ...
def is_prime(n: Any, **options: Unpack[Options]) -> bool | NDArray[np.bool_]:
    """Whether a number is prime, exactly; for an array or a sequence, an array of the same shape.

    >>> is_prime(2**61 - 1), is_prime([1, 2, 3, 4]).tolist()
    (True, [False, True, True, False])
    """
    if not options and isinstance(n, int | float | np.number):
        return _core.is_prime(number(n, "n"))  # type: ignore[arg-type]
    given = numbers(n, "n")
    found = np.empty(given.shape, np.bool_)
    _core.fill_is_prime(given.reshape(-1), found.reshape(-1), native(options))
    return found if found.ndim != 0 or isinstance(n, np.ndarray) else bool(found)
