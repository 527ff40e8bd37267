"""Factorisations: of one number, of an array, of a range, or from a table."""

from collections import Counter
from itertools import pairwise
from typing import Any, Literal, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Unpack

from . import _core
from ._arguments import TOP, WIDE_TOP, Many, Number, Options, is_single, native, number, numbers, ranged, span, wide
from ._arrays import Integers, from_words, to_words, typed


def _place(offsets: NDArray[np.int64], index: int) -> slice:
    """Where the entries of one number lie. A negative index counts from the end."""
    return slice(offsets[:-1][index], offsets[1:][index])


class Factors(NamedTuple):
    """The factors of number i are factors[offsets[i]:offsets[i + 1]], ascending and with repeats."""

    offsets: NDArray[np.int64]
    factors: Integers

    def of(self, index: int) -> list[int]:
        """The factors of one of the numbers, by its place."""
        return [int(prime) for prime in self.factors[_place(self.offsets, index)]]

    def lists(self) -> list[list[int]]:
        """The factors of every number."""
        primes = self.factors.tolist()
        return [primes[begin:end] for begin, end in pairwise(self.offsets.tolist())]


class Powers(NamedTuple):
    """As Factors, with each prime once and its exponent beside it."""

    offsets: NDArray[np.int64]
    primes: Integers
    exponents: NDArray[np.int64]

    def of(self, index: int) -> dict[int, int]:
        """The exponent of each prime in one of the numbers, by its place."""
        place = _place(self.offsets, index)
        return dict(zip(self.primes[place].tolist(), self.exponents[place].tolist(), strict=True))


def _powers(found: Factors) -> Powers:
    offsets, factors = found
    begins_power = np.ones(len(factors) + 1, np.bool_)  # the last marks the end
    begins_power[1:-1] = factors[1:] != factors[:-1]
    begins_power[offsets] = True
    beginnings = np.flatnonzero(begins_power)
    return Powers(np.searchsorted(beginnings, offsets), factors[beginnings[:-1]], np.diff(beginnings))


def _factor_each(given: NDArray[Any], options: Options) -> Factors:
    if given.dtype.hasobject:
        offsets, words = _core.factor_each_wide(to_words(given), native(options))
        factors = from_words(words.reshape(-1, 2))
    else:
        offsets, factors = _core.factor_each(given.reshape(-1), native(options))
    return Factors(offsets.view(np.int64), typed(factors, int(given.max(initial=0))))


@overload
def factor(n: Many, *, exponents: Literal[False] = False, **options: Unpack[Options]) -> Factors: ...  # type: ignore[overload-overlap]
@overload
def factor(n: Many, *, exponents: Literal[True], **options: Unpack[Options]) -> Powers: ...  # type: ignore[overload-overlap]
@overload
def factor(n: Number, *, exponents: Literal[False] = False, **options: Unpack[Options]) -> list[int]: ...
@overload
def factor(n: Number, *, exponents: Literal[True], **options: Unpack[Options]) -> dict[int, int]: ...
def factor(n: Any, *, exponents: bool = False, **options: Unpack[Options]) -> Any:
    """The prime factors as ints, ascending and with repeats; none for 0 and 1. An array or a sequence gives Factors.

    With exponents=True, one number gives a dict from prime to exponent, and an array gives Powers.

    >>> factor(360), factor(360, exponents=True)
    ([2, 2, 2, 3, 3, 5], {2: 3, 3: 2, 5: 1})
    >>> factor([12, 1, 35]).lists()
    [[2, 2, 3], [], [5, 7]]
    """
    if not is_single(n):
        found = _factor_each(numbers(n, "n", WIDE_TOP), options)
        return _powers(found) if exponents else found
    if options:
        native(options)  # one number needs none, but a wrong one is refused
    primes = _core.factor(wide(n, "n"))
    return dict(Counter(primes)) if exponents else primes


@overload
def factor_range(
    start: Number | None = None,
    stop: Number | None = None,
    *,
    exponents: Literal[False] = False,
    **options: Unpack[Options],
) -> Factors: ...
@overload
def factor_range(
    start: Number | None = None, stop: Number | None = None, *, exponents: Literal[True], **options: Unpack[Options]
) -> Powers: ...
@ranged
def factor_range(
    start: Number | None = None, stop: Number | None = None, *, exponents: bool = False, **options: Unpack[Options]
) -> Factors | Powers:
    """The factors of each number from start to stop, both included, by a sieve; factor_range(stop) starts at 1.

    >>> [part.tolist() for part in factor_range(8, 10)]
    [[0, 3, 5, 7], [2, 2, 2, 3, 3, 2, 5]]
    """
    first, last = span(start, stop, 1)
    _core.require_room(min(40 * max(last - first + 1, 0), TOP), "the factors of this range")
    offsets, factors = _core.factor_range(first, last, native(options))
    found = Factors(offsets.view(np.int64), typed(factors, last))
    return _powers(found) if exponents else found


class LeastFactorTable:
    """The least prime factors up to a limit below 2**32, in a byte a number. table[n] is that of n itself,
    or of each number of an array.

    >>> table = LeastFactorTable(1000)
    >>> table[899], table.factor(360)
    (29, [2, 2, 2, 3, 3, 5])
    """

    def __init__(self, limit: Number, **options: Unpack[Options]) -> None:
        self.limit = number(limit, "limit")
        self._table = _core.LeastFactorTable(self.limit, native(options))

    def __reduce__(self) -> tuple[type["LeastFactorTable"], tuple[int]]:
        """A pickle holds the limit, since sieving the table again is about as quick as reading it."""
        return type(self), (self.limit,)

    @overload
    def __getitem__(self, n: Many) -> Integers: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, n: Number) -> int: ...
    def __getitem__(self, n: Any) -> int | Integers:
        if is_single(n):
            return self._table.least_factor(number(n, "n"))
        given = numbers(n, "n")
        least = np.empty(given.shape, np.uint64)
        self._table.fill(given.reshape(-1), least.reshape(-1))
        return least.view(np.int64)

    def factor(self, n: Number) -> list[int]:
        return self._table.factor(number(n, "n"))
