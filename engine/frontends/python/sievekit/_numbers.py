"""Questions about one number, or about each of an array."""

from collections.abc import Callable
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Unpack

from . import _core
from ._arguments import TOP, WIDE_TOP, Many, Number, Options, is_single, native, number, numbers, wide
from ._arrays import Integers, to_words, typed
from ._plans import planned_by

Filler: TypeAlias = Callable[[NDArray[np.uint64], NDArray[np.uint64], _core.Options], None]

_LARGEST_64_BIT_PRIME = 2**64 - 59
_LARGEST_64_BIT_GAP = 1550


def _by_value(answers: NDArray[Any]) -> Integers:
    return typed(answers, int(answers.max(initial=0)))


def _together(fill: Filler, given: NDArray[np.uint64], options: Options) -> Integers:
    answers = np.empty(given.shape, np.uint64)
    fill(given.reshape(-1), answers.reshape(-1), native(options))
    return _by_value(answers)


def _separately(answer: Callable[..., int], *arrays: NDArray[Any]) -> Integers:
    each = np.broadcast(*arrays)
    return _by_value(np.array([answer(*map(int, row)) for row in each], object).reshape(each.shape))


@overload
def is_prime(n: Many, **options: Unpack[Options]) -> NDArray[np.bool_]: ...  # type: ignore[overload-overlap]
@overload
def is_prime(n: Number, **options: Unpack[Options]) -> bool: ...
def is_prime(n: Any, **options: Unpack[Options]) -> bool | NDArray[np.bool_]:
    """Whether a number is prime; for an array or a sequence, an array of the same shape.

    >>> is_prime(2**127 - 1), is_prime([1, 2, 3, 4]).tolist()
    (True, [False, True, True, False])
    """
    if type(n) is int and not options and 0 <= n <= WIDE_TOP:  # a loop's call, which must cost little
        return _core.is_prime(n)
    if not options and isinstance(n, int | float | np.number):
        return _core.is_prime(wide(n, "n"))  # type: ignore[arg-type]
    given = numbers(n, "n", WIDE_TOP)
    found = np.empty(given.shape, np.bool_)
    if given.dtype.hasobject:
        _core.fill_is_wide_prime(to_words(given), found.reshape(-1), native(options))
    else:
        _core.fill_is_prime(given.reshape(-1), found.reshape(-1), native(options))
    return found if found.ndim != 0 or isinstance(n, np.ndarray) else bool(found)


def _plan_prime_pi(x: Number, **options: Unpack[Options]) -> _core.Planned[int]:
    return _core.plan_count_matches(_core.Pattern([0]), 0, number(x, "x"), native(options))


@overload
def prime_pi(x: Many, **options: Unpack[Options]) -> Integers: ...  # type: ignore[overload-overlap]
@overload
def prime_pi(x: Number, **options: Unpack[Options]) -> int: ...
@planned_by(_plan_prime_pi)
def prime_pi(x: Any, **options: Unpack[Options]) -> int | Integers:
    """The number of primes up to x, in about x**(2/3) steps. The close numbers of an array share one sieve.

    >>> prime_pi(1e12), prime_pi([100, 10]).tolist()
    (37607912018, [25, 4])
    """
    if is_single(x):
        return _plan_prime_pi(x, **options).run()
    return _together(_core.fill_prime_pi, numbers(x, "x"), options)


def _plan_nth(
    n: Number, *, after: Number | None = None, before: Number | None = None, **options: Unpack[Options]
) -> _core.Planned[int]:
    if before is None:
        return _core.plan_nth_prime_after(number(n, "n"), 0 if after is None else wide(after, "after"), native(options))
    if after is not None:
        raise ValueError("give after or before, not both")
    return _core.plan_nth_prime_before(number(n, "n"), wide(before, "before"), native(options))


@overload
def nth(  # type: ignore[overload-overlap]
    n: Many, *, after: Number | Many | None = None, before: Number | Many | None = None, **options: Unpack[Options]
) -> Integers: ...
@overload
def nth(n: Number, *, after: Number | None = None, before: Number | None = None, **options: Unpack[Options]) -> int: ...
@planned_by(_plan_nth)
def nth(n: Any, *, after: Any = None, before: Any = None, **options: Unpack[Options]) -> int | Integers:
    """The nth prime, counted from 1: of all, or strictly after or before a number. ValueError if there is none.

    >>> nth(1), nth(2, after=11), nth(2, before=11), nth([25, 1]).tolist()
    (2, 17, 5, [97, 2])
    """
    if all(map(is_single, (n, after, before))):
        return _plan_nth(n, after=after, before=before, **options).run()
    if after is not None and before is not None:
        raise ValueError("give after or before, not both")
    places, upwards = numbers(n, "n"), before is None
    starts = (
        numbers(0 if after is None else after, "after", WIDE_TOP) if upwards else numbers(before, "before", WIDE_TOP)
    )
    reach = _LARGEST_64_BIT_GAP * int(places.max(initial=0)) if upwards and after is not None else 0
    if int(starts.max(initial=0)) + reach > TOP:
        plan = _core.plan_nth_prime_after if upwards else _core.plan_nth_prime_before
        return _separately(lambda i, x: plan(i, x, native(options)).run(), places, starts)
    shape = np.broadcast_shapes(places.shape, starts.shape)
    places = np.ascontiguousarray(np.broadcast_to(places, shape)).reshape(shape)
    starts = (starts if starts.size == 1 else np.broadcast_to(starts, shape)).flatten()
    return _together(lambda i, out, chosen: _core.fill_nth_prime(i, starts, upwards, out, chosen), places, options)


@overload
def next_prime(x: Many, **options: Unpack[Options]) -> Integers: ...  # type: ignore[overload-overlap]
@overload
def next_prime(x: Number) -> int: ...
def next_prime(x: Any, **options: Unpack[Options]) -> int | Integers:
    """The least prime above x, or above each of an array. ValueError if it is not below 2**128."""
    if is_single(x):
        return _core.next_prime(wide(x, "x"))
    given = numbers(x, "x", WIDE_TOP)
    if int(given.max(initial=0)) >= _LARGEST_64_BIT_PRIME:
        return _separately(_core.next_prime, given)
    return _together(_core.fill_next_prime, given, options)


@overload
def prev_prime(x: Many, **options: Unpack[Options]) -> Integers: ...  # type: ignore[overload-overlap]
@overload
def prev_prime(x: Number) -> int: ...
def prev_prime(x: Any, **options: Unpack[Options]) -> int | Integers:
    """The greatest prime below x, or below each of an array. ValueError if there is none."""
    if is_single(x):
        return _core.prev_prime(wide(x, "x"))
    given = numbers(x, "x", WIDE_TOP)
    if given.dtype.hasobject:
        return _separately(_core.prev_prime, given)
    return _together(_core.fill_prev_prime, given, options)
