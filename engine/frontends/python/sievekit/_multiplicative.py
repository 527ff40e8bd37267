"""Tables and sums of a caller's own multiplicative function."""

import operator
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Unpack

from . import _core
from ._arguments import Number, Options, native, number, room, span
from ._arrays import OBJECT_BYTES, Integers, from_signed_words, to_words, typed
from ._columns import Sums
from ._exact import evaluate
from ._factors import factor_range

AtPrimePowers: TypeAlias = Callable[[NDArray[Any], int], ArrayLike]

_INT64 = np.iinfo(np.int64)


def _modulus(modulus: Number | None) -> int:
    """The library takes 0 for none."""
    if modulus is None:
        return 0
    if not 0 < (given := number(modulus, "modulus")) <= _INT64.max:
        raise ValueError(f"modulus must be from 1 to 2**63 - 1, not {given}")
    return given


def _narrowed(values: NDArray[Any]) -> NDArray[Any]:
    """Python ints as int64, if they all fit."""
    fits = _INT64.min <= values.min(initial=0) and values.max(initial=0) <= _INT64.max
    return values.astype(np.int64) if fits else values


def _values(at: AtPrimePowers, primes: NDArray[np.uint64], k: int, modulus: int) -> NDArray[Any]:
    """at(primes, k), as int64 if all fit, and otherwise as Python ints."""
    result = evaluate(lambda guarded: at(guarded, k), primes)
    values = np.asarray(result, dtype=object if isinstance(result, list | tuple | int) else None)
    if values.shape not in ((), primes.shape):
        raise ValueError(f"at must return one value, or one for each of the {len(primes)} primes, not {values.shape}")
    if values.dtype.kind not in "biuO" or (
        values.dtype.hasobject and not all(hasattr(kind, "__index__") for kind in set(map(type, values.flat)))
    ):
        raise TypeError(f"at must return integers, not such as {values.flat[0]!r}; divide with //")
    values = values.reshape(-1)
    if values.dtype.hasobject or values.dtype == np.uint64:
        values = np.frompyfunc(operator.index, 1, 1)(values)
        values = _narrowed(values % modulus if modulus else values)
    else:
        values = values.astype(np.int64, copy=False)
        values = values % modulus if modulus else values
    return np.require(np.broadcast_to(values, primes.shape), requirements=["C", "A"])


def _table_of_ints(at: AtPrimePowers, start: int, stop: int, options: Options) -> Integers:
    """For values that may pass int64."""
    size = 2**16
    _core.require_room((stop - start + 1) * OBJECT_BYTES, "this table of Python ints")
    table = np.ones(stop - start + 1, object)
    for first in range(max(start, 2), stop + 1, size):
        offsets, primes, exponents = factor_range(first, min(first + size - 1, stop), exponents=True, **options)
        values = np.empty(len(primes), object)
        for k in np.unique(exponents).tolist():
            values[exponents == k] = _values(at, primes[exponents == k].astype(np.uint64), k, 0)
        table[first - start :][:size] = np.multiply.reduceat(values, offsets[:-1])
    return _narrowed(table)


def multiplicative(
    at: AtPrimePowers, start: Number, stop: Number, *, modulus: Number | None = None, **options: Unpack[Options]
) -> Integers:
    """The table from start to stop, both included, of the multiplicative function that is at(p, k) at p**k.

    `at` gets an array of primes and one k, and returns integers. Arithmetic on that array does not wrap. The table is
    int64, or holds Python ints if it must, which is far slower. With a modulus it holds residues.

    >>> multiplicative(lambda p, k: p, 1, 12).tolist()
    [1, 2, 3, 2, 5, 6, 7, 2, 3, 10, 11, 6]
    """
    first, last = span(start, stop)
    residues = _modulus(modulus)

    def ask(primes: NDArray[np.uint64], k: int) -> NDArray[np.int64] | None:
        values = _values(at, primes, k, residues)
        return None if values.dtype.hasobject else values

    table = room(max(last - first + 1, 0), np.int64, "this table")
    if _core.fill_multiplicative(ask, residues, first, table, native(options)):
        return table
    del table
    return _table_of_ints(at, first, last, options)


def _function(
    at: AtPrimePowers, x: int, at_primes: Iterable[int], exceptions: Iterable[Number], modulus: Number | None
) -> _core.Multiplicative:
    residues = _modulus(modulus)

    def check_size(values: NDArray[Any], what: str) -> None:
        if values.size != 0 and not -(2**127) <= values.min() <= values.max() < 2**127:
            raise OverflowError(f"{what} does not fit 128 bits; give a modulus")

    def ask(primes: NDArray[np.uint64], k: int) -> NDArray[np.uint64]:
        values = _values(at, primes, k, residues)
        if not values.dtype.hasobject:
            return np.stack([values, values >> 63], axis=1).view(np.uint64).reshape(-1)
        check_size(values, f"at(p, {k})")
        return to_words(values % 2**128)

    polynomial = np.array([operator.index(coefficient) for coefficient in at_primes], object)
    polynomial = polynomial % residues if residues else polynomial
    check_size(polynomial, "at_primes")
    return _core.Multiplicative(ask, x, polynomial.tolist(), [number(p, "an exception") for p in exceptions], residues)


def _sums(found: tuple[NDArray[np.uint64], NDArray[np.uint64]], x: int) -> Sums:
    quotients, words = found
    return Sums(keys=typed(quotients, x), sums=from_signed_words(words.reshape(-1, 2)))


def sum_multiplicative(
    at: AtPrimePowers,
    x: Number,
    *,
    at_primes: Iterable[int],
    exceptions: Iterable[Number] = (),
    modulus: Number | None = None,
    **options: Unpack[Options],
) -> int:
    """The sum of multiplicative(at, 1, x), in about x**(2/3) steps.

    at_primes has the coefficients of the polynomial in p that at(p, 1) equals, beginning with the constant term.
    exceptions names the primes at which it does not. Without a modulus, OverflowError if the sum passes 2**127.

    >>> sum_multiplicative(lambda p, k: k == 1, 10**10, at_primes=[1])
    6079270942
    """
    last = number(x, "x")
    return _core.sum_multiplicative(_function(at, last, at_primes, exceptions, modulus), last, native(options))


def multiplicative_sums_at_quotients(
    at: AtPrimePowers,
    x: Number,
    *,
    at_primes: Iterable[int],
    exceptions: Iterable[Number] = (),
    modulus: Number | None = None,
    **options: Unpack[Options],
) -> Sums:
    """sum_multiplicative() up to each distinct x // k, in no more time.

    >>> multiplicative_sums_at_quotients(lambda p, k: k + 1, 10, at_primes=[2])
    Sums(keys=array([ 1,  2,  3,  5, 10]), sums=array([ 1,  3,  5, 10, 27]))
    """
    last = number(x, "x")
    function = _function(at, last, at_primes, exceptions, modulus)
    return _sums(_core.multiplicative_sums_at_quotients(function, last, native(options)), last)


def prime_sums_at_quotients(
    power: Number, x: Number, *, modulus: Number | None = None, **options: Unpack[Options]
) -> Sums:
    """The sum of p**power over the primes up to each distinct x // k. The power is at most 8.

    >>> prime_sums_at_quotients(1, 10).sums.tolist()
    [0, 2, 5, 10, 17]
    """
    last = number(x, "x")
    return _sums(_core.prime_sums_at_quotients(number(power, "power"), last, _modulus(modulus), native(options)), last)
