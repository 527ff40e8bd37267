"""Primes as they are asked for: in blocks, the first so many, or one at a time."""

import threading
from collections.abc import Iterator
from typing import Self, Unpack

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._arguments import TOP, Number, Options, native, number, positive, ranged, reporter, room, span
from ._arrays import Integers, typed
from ._primes import nth, prime_type, primes
from ._selection import Chosen, Selection, choose

# Python sees a signal between two fills of this many primes.
_FILL = 2**22


def _prime_blocks(first: int, last: int, most: int, options: Options) -> Iterator[NDArray[np.uint64]]:
    cursor = _core.PrimeIterator(first, native(options))
    cursor.jump_to(first, last)

    def take(begin: int) -> NDArray[np.uint64]:
        block = room(min(most, _core.prime_count_bound(begin, last)), np.uint64, "a block of this size")
        filled = 0
        while filled < len(block):
            reached = int(block[filled - 1]) + 1 if filled else begin
            part = block[filled : filled + min(_FILL, _core.likely_most_primes(reached, last) + 1)]
            cursor.fill(part)
            inside = int(np.count_nonzero(part - np.uint64(1) < np.uint64(last)))  # 0 marks the end of the primes
            filled += inside
            if inside < len(part):
                break
        return block[:filled]

    begin = first
    while len(block := take(begin)) != 0:
        begin = int(block[-1]) + 1 if len(block) == most else min(last + 1, TOP)
        yield block


def _match_blocks(first: int, last: int, most: int, chosen: Chosen) -> Iterator[NDArray[np.uint64]]:
    """Sieves wider and wider parts of the range, until a part has enough matches to be worth its set-up."""
    shape = (-1, chosen.pattern.members()) if chosen.has_rows else (-1,)
    waiting = np.empty(0, np.uint64).reshape(shape)
    width = 2**16
    while first <= last:
        stop = min(first + width - 1 + chosen.pattern.span(), last)
        found = _core.matches(chosen.pattern, first, stop, native(chosen.options)).reshape(shape)
        first = last + 1 if stop == last else first + width
        width *= 2 if found.size < _FILL else 1
        waiting = np.concatenate([waiting, found])
        while len(waiting) >= most:
            yield waiting[:most].copy()
            waiting = waiting[most:]
    if len(waiting) != 0:
        yield waiting


@ranged
def blocks(
    start: Number,
    stop: Number | None = None,
    *,
    size: Number = 2**20,
    dtype: DTypeLike | None = None,
    **options: Unpack[Selection],
) -> Iterator[Integers]:
    """primes(start, stop), both ends included, in arrays of `size`; the last may be shorter, and none is empty.

    The range may be of any width: it is sieved as the blocks are taken. Each array is the caller's to keep.

    >>> [block.tolist() for block in blocks(2, 11, size=3)]
    [[2, 3, 5], [7, 11]]
    """
    first, last = span(start, stop)
    most, chosen = positive(size, "size"), choose(options)
    progress = reporter(chosen.options.pop("progress", None))  # the sieve's own would start over with each part
    _core.plan_count_matches(chosen.pattern, 1, 0, native(chosen.options))  # a wrong option is refused now
    if first <= last and last > chosen.last:
        raise ValueError(f"a form would pass 2**64 - 1; with these forms, n can go up to {chosen.last}")

    kind = prime_type(dtype, chosen.largest(last))

    def generate() -> Iterator[Integers]:
        for block in (
            _prime_blocks(first, last, most, chosen.options)
            if chosen.is_all
            else _match_blocks(first, last, most, chosen)
        ):
            if progress is not None:
                progress((int(block[-1:].flat[0]) if len(block) == most else last) + 1 - first, last + 1 - first)
            yield typed(block, chosen.largest(last), kind)

    return generate()


def first_primes(
    n: Number, start: Number = 0, *, dtype: DTypeLike | None = None, **options: Unpack[Selection]
) -> Integers:
    """The first n primes, or matches of a Selection, from start on. ValueError if there are fewer below 2**64.

    >>> first_primes(3, 11).tolist(), first_primes(2, tuplet=2).tolist()
    ([11, 13, 17], [[3, 5], [5, 7]])
    """
    wanted, first, chosen = number(n, "n"), number(start, "start"), choose(options)
    _core.require_room(
        min(wanted * chosen.pattern.members() * prime_type(dtype, first).itemsize, TOP), "so many primes"
    )
    if wanted == 0:
        return primes(1, 0, dtype=dtype, **options)
    if chosen.is_all:
        return primes(first, nth(wanted, after=max(first - 1, 0), **chosen.options), dtype=dtype, **options)
    found = next(_match_blocks(first, chosen.last, wanted, chosen), np.empty(0, np.uint64))
    if len(found) < wanted:
        raise ValueError(f"there are only {len(found)} from {first} on, not {wanted}")
    return typed(found, int(found.max()), dtype)


class PrimeIterator:
    """Walks through the primes in either direction, as Python ints.

    At first, and after jump_to(x), next() gives the least prime >= x and prev() the greatest <= x. After that each
    gives the neighbour of the last result. Off either end they raise StopIteration.

    >>> it = PrimeIterator(100)
    >>> it.next(), next(it), it.prev()
    (101, 103, 101)
    """

    def __init__(self, x: Number = 0, **options: Unpack[Options]) -> None:
        self._cursor = _core.PrimeIterator(number(x, "x"), native(options))
        self._lock = threading.Lock()  # a long step lets other threads run when it checks for signals

    def _step(self, forwards: bool) -> int:
        with self._lock:
            prime = self._cursor.next() if forwards else self._cursor.prev()
        if prime == 0:
            raise StopIteration
        return prime

    def next(self) -> int:
        return self._step(True)

    def prev(self) -> int:
        return self._step(False)

    def jump_to(self, x: Number) -> None:
        with self._lock:
            self._cursor.jump_to(number(x, "x"), TOP)

    def __iter__(self) -> Self:
        return self

    __next__ = next
