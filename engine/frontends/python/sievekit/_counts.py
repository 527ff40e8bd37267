"""Counts and sums of primes, and the gaps between them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Unpack

from . import _core
from ._arguments import (
    Number,
    Options,
    Path,
    Shard,
    native,
    number,
    ranged,
    shard_numbers,
    sharded,
    wide_span,
    with_checkpoint,
)
from ._arrays import from_signed_words, from_words, typed
from ._columns import Counts, Gaps, Sums
from ._plans import planned
from ._selection import Selection, choose


def _counts(pairs: NDArray[np.uint64], largest_key: int) -> Counts:
    return Counts(keys=typed(pairs[0::2], largest_key), counts=pairs[1::2].astype(np.int64))


def _running(
    total: str, bounds: tuple[int, int], step: Number, modulus: Number | None, options: Selection
) -> dict[str, NDArray[Any]]:
    """The columns of running totals, of which the last is "counts" or "sums"."""
    chosen = choose(options)
    classes = None if modulus is None else number(modulus, "modulus")
    words = _core.running_totals(
        chosen.pattern, *bounds, number(step, "step"), total == "sums", classes, native(chosen.options)
    )
    rows = words.reshape(-1, 6)  # two words of x, the residue, and three words of the total
    columns = {"keys": typed(from_words(rows[:, :2]), bounds[1])}
    if classes is not None:
        columns["residues"] = typed(rows[:, 2], classes - 1)
    return {**columns, total: from_signed_words(rows[:, 3:])}


@planned
@ranged
def count(
    start: Number | None = None,
    stop: Number | None = None,
    *,
    checkpoint: Path | None = None,
    shard: Shard | None = None,
    **options: Unpack[Selection],
) -> _core.Planned[int]:
    """How many primes, or matches of a Selection, there are from start to stop, both included; count(stop) starts at 0.

    A wide range of all primes is counted by a formula. algorithm="sieve" visits every number.
    checkpoint names a file in which a long job records its work: after a kill, the same call goes on from there.
    shard=(i, n) does part i of n, from 1. The parts add up to the whole.

    >>> count(1e9), count(100, tuplet=2), count(3, 7, mod=4, residue=3), count(100, forms="2n+1")
    (50847534, 8, 2, 10)
    """
    chosen = choose(options)
    bounds = sharded(chosen.pattern, wide_span(start, stop), shard)
    return _core.plan_count_matches(chosen.pattern, *bounds, with_checkpoint(chosen.options, checkpoint))


@planned
@ranged
def sum_primes(
    start: Number | None = None,
    stop: Number | None = None,
    *,
    checkpoint: Path | None = None,
    shard: Shard | None = None,
    **options: Unpack[Selection],
) -> _core.Planned[int]:
    """The exact sum of the primes, or of the first members of matches, from start to stop, both included.

    checkpoint and shard are as for count().

    >>> sum_primes(2e6), sum_primes(20, mod=4, residue=1)
    (142913828922, 35)
    """
    chosen = choose(options)
    bounds = sharded(chosen.pattern, wide_span(start, stop), shard)
    return _core.plan_sum_matches(chosen.pattern, *bounds, with_checkpoint(chosen.options, checkpoint))


@ranged
def count_by_residue(
    start: Number | None = None,
    stop: Number | None = None,
    *,
    modulus: Number,
    checkpoint: Path | None = None,
    shard: Shard | None = None,
    **options: Unpack[Selection],
) -> Counts:
    """count() for every residue class that has any, in one pass.

    >>> [column.tolist() for column in count_by_residue(100, modulus=4)]
    [[1, 2, 3], [11, 1, 13]]
    """
    chosen, size = choose(options), number(modulus, "modulus")
    start, stop = wide_span(start, stop)
    bounds = sharded(chosen.pattern, (start, stop), shard)
    pairs = _core.count_by_residue(chosen.pattern, *bounds, size, with_checkpoint(chosen.options, checkpoint))
    return _counts(pairs, min(stop, size - 1))


@ranged
def count_every(
    start: Number | None = None,
    stop: Number | None = None,
    *,
    step: Number,
    modulus: Number | None = None,
    **options: Unpack[Selection],
) -> Counts:
    """count() from start to each positive multiple of step in the range, and to stop, in one pass.

    With a modulus, each residue class has its own rows, from its first match on.

    >>> [column.tolist() for column in count_every(2500, step=1000)]
    [[1000, 2000, 2500], [168, 303, 367]]
    >>> [column.tolist() for column in count_every(3, 20, step=10, modulus=4)]
    [[10, 10, 20, 20], [1, 3, 1, 3], [1, 2, 3, 4]]
    """
    return Counts(**_running("counts", wide_span(start, stop), step, modulus, options))


@ranged
def sum_every(
    start: Number | None = None,
    stop: Number | None = None,
    *,
    step: Number,
    modulus: Number | None = None,
    **options: Unpack[Selection],
) -> Sums:
    """sum_primes() at the places of count_every(). Sums that pass 2**63 are Python ints.

    >>> sum_every(20, step=10).sums.tolist()
    [17, 77]
    """
    return Sums(**_running("sums", wide_span(start, stop), step, modulus, options))


@ranged
def gaps(
    start: Number | None = None,
    stop: Number | None = None,
    *,
    least: Number | None = None,
    first: bool = False,
    checkpoint: Path | None = None,
    shard: Shard | None = None,
    **options: Unpack[Options],
) -> Gaps:
    """The record gaps from start to stop, both included; or all of `least` or more; or the `first` of each size.

    checkpoint and shard are as for count(). A shard has the gaps that begin in it, and needs `least`.

    >>> [column.tolist() for column in gaps(100)]
    [[2, 3, 7, 23, 89], [1, 2, 4, 6, 8]]
    """
    if least is not None and first:
        raise ValueError("give least or first, not both")
    size = None if least is None else number(least, "least")
    start, stop = wide_span(start, stop)
    bounds = (start, stop) if shard is None else _core.shard_gaps(start, stop, size is not None, *shard_numbers(shard))
    rows = _core.gaps(*bounds, size, bool(first), with_checkpoint(options, checkpoint)).reshape(-1, 3)
    return Gaps(primes=typed(from_words(rows[:, :2]), stop), sizes=rows[:, 2].astype(np.int64))


@ranged
def gap_histogram(
    start: Number | None = None,
    stop: Number | None = None,
    *,
    checkpoint: Path | None = None,
    shard: Shard | None = None,
    **options: Unpack[Options],
) -> Counts:
    """How often each size of gap occurs from start to stop, both included. checkpoint and shard are as for gaps().

    >>> [column.tolist() for column in gap_histogram(100)]
    [[1, 2, 4, 6, 8], [1, 8, 7, 7, 1]]
    """
    whole = wide_span(start, stop)
    bounds = whole if shard is None else _core.shard_gaps(*whole, True, *shard_numbers(shard))
    pairs = _core.gap_histogram(*bounds, with_checkpoint(options, checkpoint))
    return _counts(pairs, int(pairs.max(initial=0)))
