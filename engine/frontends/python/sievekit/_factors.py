"""Factorisations: of one number, of an array, of a range, or from a table."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import TOP, Number, Options, native, number, numbers, ranged, span
from ._arrays import Integers, typed


class Factors(NamedTuple):
    """The factors of number i are factors[offsets[i]:offsets[i + 1]], ascending and with repeats."""

    offsets: NDArray[np.int64]
    factors: Integers


@overload
def factor(n: NDArray[Any] | Sequence[Any], **options: Unpack[Options]) -> Factors: ...  # type: ignore[overload-overlap]
@overload
def factor(n: Number, **options: Unpack[Options]) -> list[int]: ...
def factor(n: Any, **options: Unpack[Options]) -> list[int] | Factors:
    """The prime factors as ints, ascending and with repeats; none for 0 and 1. An array or a sequence gives Factors.

    >>> factor(360)
    [2, 2, 2, 3, 3, 5]
    >>> [part.tolist() for part in factor([12, 1, 35])]
    [[0, 3, 3, 5], [2, 2, 3, 5, 7]]
    """
    if not options and isinstance(n, int | float | np.number):
        return _core.factor(number(n, "n"))  # type: ignore[arg-type]
    given = numbers(n, "n")
    offsets, factors = _core.factor_each(given.reshape(-1), native(options))
    if given.ndim == 0:
        return [int(prime) for prime in factors]
    return Factors(offsets.view(np.int64), typed(factors, int(given.max(initial=0))))


@ranged
def factor_range(start: Number, stop: Number | None = None, **options: Unpack[Options]) -> Factors:
    """The factors of each number from start to stop, both included, by a sieve; factor_range(stop) starts at 1.

    >>> [part.tolist() for part in factor_range(8, 10)]
    [[0, 3, 5, 7], [2, 2, 2, 3, 3, 2, 5]]
    """
    first, last = span(start, stop, 1)
    _core.require_room(min(40 * max(last - first + 1, 0), TOP), "the factors of this range")
    offsets, factors = _core.factor_range(first, last, native(options))
    return Factors(offsets.view(np.int64), typed(factors, last))


class LeastFactorTable:
    """The least prime factors up to a limit below 2**32, in a byte a number. table[n] is that of n itself.

    >>> table = LeastFactorTable(1000)
    >>> table[899], table.factor(360)
    (29, [2, 2, 2, 3, 3, 5])
    """

    def __init__(self, limit: Number, **options: Unpack[Options]) -> None:
        self.limit = number(limit, "limit")
        self._table = _core.LeastFactorTable(self.limit, native(options))

    def __getitem__(self, n: Number) -> int:
        return self._table.least_factor(number(n, "n"))

    def factor(self, n: Number) -> list[int]:
        return self._table.factor(number(n, "n"))
