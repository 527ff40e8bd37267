"""Primes as they are asked for: in blocks, the first so many, or one at a time."""

from collections.abc import Callable, Iterator
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray
from typing_extensions import Unpack

from . import _core
from ._arguments import TOP, Number, Options, native, number, positive, ranged, reporter, room, wide, wide_span
from ._arrays import Integers, typed
from ._numbers import nth
from ._primes import prime_type, primes
from ._selection import Chosen, Selection, choose, reusable

# Python sees a signal between two fills of this many primes.
_FILL = 2**22

# No more numbers than this are sieved in one call or share an origin, so that an offset fits int64.
_WIDEST = 2**62


def _prime_blocks(first: int, last: int, most: int, options: Options) -> Iterator[NDArray[np.uint64]]:
    cursor = _core.PrimeIterator(first, native(options))
    cursor.jump_to(first, last)

    def take(begin: int) -> NDArray[np.uint64]:
        block = room(min(most, _core.likely_most_primes(begin, last) + 1), np.uint64, "a block of this size")
        filled = 0
        while filled < most:
            if filled == len(block):  # the range has more primes than was likely
                block = np.resize(block, min(most, 2 * filled))
            reached = int(block[filled - 1]) + 1 if filled else begin
            part = block[filled : filled + min(_FILL, _core.likely_most_primes(reached, last) + 1)]
            cursor.fill(part)
            inside = int(np.count_nonzero(part - np.uint64(1) < np.uint64(last)))  # 0 marks the end of the primes
            filled += inside
            if inside < len(part):
                break
        return block[:filled]

    begin = first
    while begin <= last and len(block := take(begin)) != 0:
        begin = int(block[-1]) + 1 if len(block) == most else last + 1
        yield block


def _match_blocks(
    first: int, last: int, most: int, span: int, find: Callable[[int, int], NDArray[Any]]
) -> Iterator[NDArray[Any]]:
    """Sieves wider and wider parts of the range, until a part has enough matches to be worth its set-up."""
    waiting = None
    width = 2**16
    while first <= last:
        stop = min(first + width - 1 + span, last)
        found = find(first, stop)
        first = last + 1 if stop == last else first + width
        if found.size < _FILL:
            width = min(2 * width, _WIDEST)
        waiting = found if waiting is None else np.concatenate([waiting, found])
        while len(waiting) >= most:
            yield waiting[:most].copy()
            waiting = waiting[most:]
    if waiting is not None and len(waiting) != 0:
        yield waiting


def _member_blocks(first: int, last: int, most: int, chosen: Chosen) -> Iterator[NDArray[Any]]:
    if chosen.is_all and max(first, last) <= TOP:
        return _prime_blocks(first, last, most, chosen.options)
    return _match_blocks(first, last, most, chosen.pattern.span(), chosen.matches)


def _offset_blocks(first: int, last: int, most: int, chosen: Chosen) -> Iterator[tuple[int, NDArray[np.int64]]]:
    span = chosen.pattern.span()
    for origin in range(first, last + 1, _WIDEST):

        def find(start: int, stop: int, origin: int = origin) -> NDArray[np.int64]:
            return chosen.offsets(start, stop).view(np.int64) + (start - origin)

        for block in _match_blocks(origin, min(origin + _WIDEST - 1 + span, last), most, span, find):
            yield origin, block


@overload
def blocks(
    start: Number | None = None,
    stop: Number | None = None,
    *,
    size: Number = ...,
    dtype: DTypeLike | None = None,
    offsets: Literal[False] = False,
    **options: Unpack[Selection],
) -> Iterator[Integers]: ...
@overload
def blocks(
    start: Number | None = None,
    stop: Number | None = None,
    *,
    size: Number = ...,
    offsets: Literal[True],
    **options: Unpack[Selection],
) -> Iterator[tuple[int, NDArray[np.int64]]]: ...
@ranged
def blocks(
    start: Number | None = None,
    stop: Number | None = None,
    *,
    size: Number = 2**20,
    dtype: DTypeLike | None = None,
    offsets: bool = False,
    **options: Unpack[Selection],
) -> Iterator[Any]:
    """primes(start, stop), both ends included, in arrays of `size`; the last may be shorter, and none is empty.

    The range may be of any width: it is sieved as the blocks are taken. Each array is the caller's to keep.
    With offsets=True a block is a pair (origin, int64 offsets from it), which above 2**64 is much faster than Python
    ints. With forms, it then has only each match's n.

    >>> [block.tolist() for block in blocks(2, 11, size=3)]
    [[2, 3, 5], [7, 11]]
    """
    first, last = wide_span(start, stop)
    most, chosen = positive(size, "size"), choose(options)
    progress = reporter(chosen.options.pop("progress", None))  # the sieve's own would start over with each part
    _core.plan_count_matches(chosen.pattern, 1, 0, native(chosen.options))  # a wrong option is refused now
    largest = chosen.largest(last)
    prime_type(dtype, largest)

    def report(origin: int, block: NDArray[Any]) -> None:
        reached = origin + int(block[-1:].flat[0]) if len(block) == most else last
        if progress is not None:
            progress(reached + 1 - first, last + 1 - first)

    def generate_members() -> Iterator[Integers]:
        for block in _member_blocks(first, last, most, chosen):
            report(0, block)
            yield typed(block, largest, dtype)

    def generate_offsets() -> Iterator[tuple[int, Integers]]:
        for origin, block in _offset_blocks(first, last, most, chosen):
            report(origin, block)
            yield origin, typed(block.view(np.uint64), min(last - origin, _WIDEST), dtype)

    return generate_offsets() if offsets else generate_members()


@ranged
def prime_mask(
    start: Number | None = None, stop: Number | None = None, **options: Unpack[Selection]
) -> NDArray[np.bool_]:
    """Whether each number from start to stop, both included, is prime, or begins a match. Place i is for start + i.

    >>> prime_mask(7).tolist()
    [False, False, True, True, False, True, False, True]
    """
    first, last = wide_span(start, stop)
    mask = room(max(last - first + 1, 0), np.bool_, "this mask")
    mask[:] = False
    for origin, block in blocks(first, last, offsets=True, **options):
        mask[origin - first :][block if block.ndim == 1 else block[:, 0]] = True
    return mask


def first_primes(
    n: Number, start: Number = 0, *, dtype: DTypeLike | None = None, **options: Unpack[Selection]
) -> Integers:
    """The first n primes, or matches of a Selection, from start on. ValueError if there are fewer below 2**128.

    >>> first_primes(3, 11).tolist(), first_primes(2, tuplet=2).tolist()
    ([11, 13, 17], [[3, 5], [5, 7]])
    """
    options = reusable(options)
    wanted, first, chosen = number(n, "n"), wide(start, "start"), choose(options)
    _core.require_room(
        min(wanted * chosen.pattern.members() * prime_type(dtype, first).itemsize, TOP), "so many primes"
    )
    if wanted == 0:
        return primes(1, 0, dtype=dtype, **options)
    if chosen.is_all:
        return primes(first, nth(wanted, after=max(first - 1, 0), **chosen.options), dtype=dtype, **options)
    found = chosen.first_matches(first, wanted)
    return typed(found, int(found.max()), dtype)


class PrimeIterator(_core.WideIterator):
    """Walks through the primes in either direction, as Python ints.

    At first, and after jump_to(x), next() gives the least prime >= x and prev() the greatest <= x. After that each
    gives the neighbour of the last result. Off either end they raise StopIteration.

    >>> it = PrimeIterator(100)
    >>> it.next(), next(it), it.prev()
    (101, 103, 101)
    """

    def __init__(self, x: Number = 0, **options: Unpack[Options]) -> None:
        super().__init__(wide(x, "x"), native(options))

    def jump_to(self, x: Number) -> None:
        super().jump_to(wide(x, "x"))
