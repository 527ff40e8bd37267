"""Questions about the primes below 2**64."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Unpack, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._arguments import TOP, Number, Options, native, number, numbers, ranged, room, span

# Python sees a signal between two fills of this many primes.
_FILL = 2**22


def _selection(
    tuplet: Number | None, pattern: Iterable[Number] | None, mod: Number | None, residue: Number | None
) -> _core.Pattern:
    if tuplet is not None and pattern is not None:
        raise ValueError("give tuplet or pattern, not both")
    offsets = [0] if pattern is None else [number(offset, "an offset") for offset in pattern]
    chosen = _core.Pattern(offsets) if tuplet is None else _core.Pattern.tuplet(number(tuplet, "tuplet"))
    if mod is None and residue is None:
        return chosen
    if mod is None or residue is None:
        raise ValueError("mod and residue go together, as in mod=4, residue=1")
    return chosen.congruent(number(residue, "residue"), number(mod, "mod"))


@ranged
def count(
    start: Number,
    stop: Number | None = None,
    *,
    tuplet: Number | None = None,
    pattern: Iterable[Number] | None = None,
    mod: Number | None = None,
    residue: Number | None = None,
    **options: Unpack[Options],
) -> int:
    """How many primes there are from start to stop, both included; count(stop) starts at 0.

    With tuplet (2 to 6) or pattern (offsets such as [0, 2, 6]), how many matches have all their members in the
    range. With mod and residue, only primes or first members that are congruent to the residue.

    >>> count(1e9), count(100, tuplet=2), count(3, 7, mod=4, residue=3)
    (50847534, 8, 2)
    """
    return _core.count_matches(_selection(tuplet, pattern, mod, residue), *span(start, stop), native(options))


@ranged
def primes(
    start: Number,
    stop: Number | None = None,
    *,
    dtype: DTypeLike | None = None,
    tuplet: Number | None = None,
    pattern: Iterable[Number] | None = None,
    mod: Number | None = None,
    residue: Number | None = None,
    **options: Unpack[Options],
) -> NDArray[np.integer[Any]]:
    """The primes from start to stop, both included; primes(stop) starts at 0.

    dtype is uint64 (the default), int64, uint32 or int32; OverflowError if a prime of the range does not fit it.
    For arithmetic choose int64: uint64 wraps below 0, and becomes a float where it meets a signed array.
    tuplet, pattern, mod and residue select as in count(). The first two give a row for each match.

    >>> primes(2, 11)
    array([ 2,  3,  5,  7, 11], dtype=uint64)
    >>> primes(13, tuplet=2).tolist()
    [[3, 5], [5, 7], [11, 13]]
    """
    start, stop = span(start, stop)
    kind = np.dtype(np.uint64 if dtype is None else dtype)
    if kind not in (np.uint64, np.int64, np.uint32, np.int32):
        raise ValueError(f"dtype must be uint64, int64, uint32 or int32, not {kind}")
    first_unfit = max(start, np.iinfo(kind).max + 1)
    if any(map(_core.is_prime, range(first_unfit, stop + 1))):
        raise OverflowError(f"the primes up to {stop} do not fit {kind}")
    if all(choice is None for choice in (tuplet, pattern, mod, residue)):
        bound, likely = _core.prime_count_bound(start, stop), _core.likely_most_primes(start, stop)
        found = room(bound, f"u{kind.itemsize}", "the primes of this range", likely)
        found.resize(_core.fill_primes(start, stop, found, native(options)), refcheck=False)  # shrinks in place
    else:
        selection = _selection(tuplet, pattern, mod, residue)
        found = _core.matches(selection, start, stop, native(options)).astype(f"u{kind.itemsize}", copy=False)
        if tuplet is not None or pattern is not None:
            found = found.reshape(-1, selection.members())
    return found if found.dtype == kind else found.view(kind)


@ranged
def blocks(
    start: Number, stop: Number | None = None, *, size: Number = 2**20, **options: Unpack[Options]
) -> Iterator[NDArray[np.uint64]]:
    """The primes from start to stop, both included, in arrays of `size`; the last may be shorter, and none is empty.

    The range may be of any width: it is sieved as the blocks are taken. Each array is the caller's to keep.

    >>> [block.tolist() for block in blocks(2, 11, size=3)]
    [[2, 3, 5], [7, 11]]
    """
    first, last = span(start, stop)
    most = number(size, "size")
    if most == 0:
        raise ValueError("size must be at least 1")
    native(options)
    progress = options.pop("progress", None)  # the iterator's own would start over with each span that it sieves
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

    def generate() -> Iterator[NDArray[np.uint64]]:
        begin = first
        while len(block := take(begin)) != 0:
            begin = int(block[-1]) + 1 if len(block) == most else min(last + 1, TOP)
            if progress is not None:
                progress(begin - first, last + 1 - first)
            yield block

    return generate()


@ranged
def sum_primes(start: Number, stop: Number | None = None, **options: Unpack[Options]) -> int:
    """The exact sum of the primes from start to stop, both included; sum_primes(stop) starts at 0.

    >>> sum_primes(2e6)
    142913828922
    """
    return _core.sum_primes(*span(start, stop), native(options))


def nth(n: Number, *, after: Number | None = None, before: Number | None = None, **options: Unpack[Options]) -> int:
    """The nth prime, counted from 1: of all, or strictly after or before a number. ValueError if there is none.

    >>> nth(1), nth(2, after=11), nth(2, before=11)
    (2, 17, 5)
    """
    if before is None:
        return _core.nth_prime_after(number(n, "n"), 0 if after is None else number(after, "after"), native(options))
    if after is not None:
        raise ValueError("give after or before, not both")
    return _core.nth_prime_before(number(n, "n"), number(before, "before"), native(options))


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


def factor(n: Number) -> NDArray[np.uint64]:
    """The prime factors, ascending and with repeats; none for 0 and 1.

    >>> factor(360)
    array([2, 2, 2, 3, 3, 5], dtype=uint64)
    """
    return _core.factor(number(n, "n"))
