"""Counts and sums of primes, and the gaps between them."""

from typing import NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Number, Options, native, number, ranged, span
from ._arrays import Integers, typed
from ._plans import planned
from ._selection import Selection, choose


class Counts(NamedTuple):
    """counts[i] belongs to keys[i], and the keys ascend."""

    keys: Integers
    counts: NDArray[np.int64]


class Gaps(NamedTuple):
    """The gap of sizes[i] begins at primes[i]."""

    primes: Integers
    sizes: NDArray[np.int64]

    @property
    def merits(self) -> NDArray[np.float64]:
        """Each gap divided by the natural logarithm of its prime."""
        merits: NDArray[np.float64] = self.sizes / np.log(self.primes)
        return merits


def _columns(pairs: NDArray[np.uint64], largest_key: int) -> tuple[Integers, NDArray[np.int64]]:
    return typed(pairs[0::2].copy(), largest_key), pairs[1::2].astype(np.int64)


@planned
@ranged
def count(start: Number, stop: Number | None = None, **options: Unpack[Selection]) -> _core.Planned[int]:
    """How many primes, or matches of a Selection, there are from start to stop, both included; count(stop) starts at 0.

    A wide range of all primes is counted by a formula. algorithm="sieve" visits every number.

    >>> count(1e9), count(100, tuplet=2), count(3, 7, mod=4, residue=3), count(100, forms="2n+1")
    (50847534, 8, 2, 10)
    """
    chosen = choose(options)
    return _core.plan_count_matches(chosen.pattern, *span(start, stop), native(chosen.options))


@planned
def prime_pi(x: Number, **options: Unpack[Options]) -> _core.Planned[int]:
    """count(x): the number of primes up to x, in about x**(2/3) steps.

    >>> prime_pi(1e12)
    37607912018
    """
    return _core.plan_count_matches(_core.Pattern([0]), 0, number(x, "x"), native(options))


@planned
@ranged
def sum_primes(start: Number, stop: Number | None = None, **options: Unpack[Selection]) -> _core.Planned[int]:
    """The exact sum of the primes, or of the first members of matches, from start to stop, both included.

    >>> sum_primes(2e6), sum_primes(20, mod=4, residue=1)
    (142913828922, 35)
    """
    chosen = choose(options)
    return _core.plan_sum_matches(chosen.pattern, *span(start, stop), native(chosen.options))


@ranged
def count_by_residue(
    start: Number, stop: Number | None = None, *, modulus: Number, **options: Unpack[Selection]
) -> Counts:
    """count() for every residue class that has any, in one pass.

    >>> [column.tolist() for column in count_by_residue(100, modulus=4)]
    [[1, 2, 3], [11, 1, 13]]
    """
    chosen, size = choose(options), number(modulus, "modulus")
    start, stop = span(start, stop)
    pairs = _core.count_by_residue(chosen.pattern, start, stop, size, native(chosen.options))
    return Counts(*_columns(pairs, min(stop, size - 1)))


@ranged
def count_every(start: Number, stop: Number | None = None, *, step: Number, **options: Unpack[Selection]) -> Counts:
    """count() from start to each positive multiple of step in the range, and to stop, in one pass.

    >>> [column.tolist() for column in count_every(2500, step=1000)]
    [[1000, 2000, 2500], [168, 303, 367]]
    """
    chosen, size = choose(options), number(step, "step")
    start, stop = span(start, stop)
    return Counts(*_columns(_core.count_every(chosen.pattern, start, stop, size, native(chosen.options)), stop))


@ranged
def gaps(
    start: Number,
    stop: Number | None = None,
    *,
    least: Number | None = None,
    first: bool = False,
    **options: Unpack[Options],
) -> Gaps:
    """The record gaps from start to stop, both included; or all of `least` or more; or the `first` of each size.

    >>> [column.tolist() for column in gaps(100)]
    [[2, 3, 7, 23, 89], [1, 2, 4, 6, 8]]
    """
    if least is not None and first:
        raise ValueError("give least or first, not both")
    size = None if least is None else number(least, "least")
    start, stop = span(start, stop)
    return Gaps(*_columns(_core.gaps(start, stop, size, bool(first), native(options)), stop))


@ranged
def gap_histogram(start: Number, stop: Number | None = None, **options: Unpack[Options]) -> Counts:
    """How often each size of gap occurs from start to stop, both included.

    >>> [column.tolist() for column in gap_histogram(100)]
    [[1, 2, 4, 6, 8], [1, 8, 7, 7, 1]]
    """
    pairs = _core.gap_histogram(*span(start, stop), native(options))
    return Counts(*_columns(pairs, int(pairs.max(initial=0))))
