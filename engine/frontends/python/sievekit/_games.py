"""Impartial games. A rule is text such as "1,3,4", "squares", ".77" or "grundy", or a collection of moves.

A game of two heaps has a rule such as "wythoff" or "1:0,0:1,1:1+". Its positions are pairs, and as the size of a table
one number n means (n, n).
"""

import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike
from typing_extensions import Unpack

from . import _core
from ._arguments import TOP, Number, Options, Path, is_single, native, number, output
from ._arrays import Integers, integer_type, typed
from ._arrow import BATCH_ROWS
from ._parquet import ParquetJob, is_parquet, reader_of
from ._plans import Job, planned

Position: TypeAlias = Number | Sequence[Number]


class Outcome(NamedTuple):
    """Who wins, and the heaps after the least winning move; none if there is no such move to make.

    It is true when the first player wins.
    """

    first_wins: bool
    after: list[Any]

    def __bool__(self) -> bool:
        return self.first_wins


class Period(NamedTuple):
    """G(n + period) = G(n) for all n >= preperiod, and both are least."""

    preperiod: int
    period: int


class RareHeaps(NamedTuple):
    """Heap n is rare if G(n) & mask has an even number of bits or, with a parity t, a number of the parity of n - t."""

    mask: int
    parity: int | None
    heaps: int
    last: int | None


class SgStats(NamedTuple):
    """The largest value, its first heap, how many heaps have each value, and for a game with splits its rare heaps."""

    max: int
    max_at: int | tuple[int, int]
    counts: list[int]
    rare: RareHeaps | None


def _rule(rule: str | Iterable[Number], checkpoint: Path | None = None, misere: bool = False) -> _core.Rule:
    if misere:
        return _rule(rule).misere()
    if checkpoint is not None:
        return _rule(rule).with_checkpoint(os.fsencode(checkpoint))
    if isinstance(rule, str | bytes):
        return _core.Rule.parse(os.fsencode(rule), native({}))
    if isinstance(rule, Mapping) or callable(rule):
        raise TypeError(f"a rule is not a {type(rule).__name__}; for a game of your own, use Game(moves)")
    if not isinstance(rule, Iterable):
        raise TypeError(f'a rule is text such as ".77", or a collection of moves, not {type(rule).__name__}')
    return _core.Rule.subtraction([number(move, "a move") for move in rule])


def _heaps(heaps: Iterable[Number]) -> list[int]:
    if isinstance(heaps, Mapping | bytes):  # these would be read as their keys, or as character codes
        raise TypeError(f"heaps must be a collection of numbers, not {type(heaps).__name__}")
    return [number(heap, "a heap") for heap in heaps]


def _numbers_of(position: Any, name: str) -> list[int]:
    """One number, or a pair of them."""
    heaps = [number(position, name)] if is_single(position) else _heaps(position)
    if len(heaps) != 2 and not is_single(position):
        raise TypeError(f"{name} must be a number, or a pair of them")
    return heaps


def _extent(last: Position) -> _core.Extent:
    return _core.Extent(*_numbers_of(last, "last"))


def _positions(game: _core.Rule, positions: Iterable[Any]) -> list[int]:
    if game.heaps() == 1:
        return _heaps(positions)
    pairs = [_numbers_of(position, "a position") for position in positions]
    if any(len(pair) != 2 for pair in pairs):
        raise TypeError("in a game of two heaps, a position is a pair of numbers")
    return [heap for pair in pairs for heap in pair]


def _paired(game: _core.Rule, heaps: list[int]) -> list[Any]:
    return heaps if game.heaps() == 1 else list(zip(heaps[::2], heaps[1::2], strict=True))


def solve_bash(heap: Number, most: Number, *, misere: bool = False) -> Outcome:
    """One heap; a move takes 1 to `most`. In misere play, whoever moves last loses.

    >>> solve_bash(10, 3)
    Outcome(first_wins=True, after=[8])
    """
    return Outcome(*_core.solve_bash(number(heap, "heap"), number(most, "most"), bool(misere)))


def solve_wythoff(a: Number, b: Number, *, misere: bool = False) -> Outcome:
    """Two heaps; a move takes any amount from one, or the same from both."""
    return Outcome(*_core.solve_wythoff(number(a, "a"), number(b, "b"), bool(misere)))


def solve_nim(heaps: Iterable[Number], *, misere: bool = False) -> Outcome:
    """A move takes any amount from one heap. In misere play, whoever moves last loses."""
    return Outcome(*_core.solve_nim(_heaps(heaps), bool(misere)))


def solve_sum(
    rule: str | Iterable[Number], heaps: Iterable[Position], *, misere: bool = False, **options: Unpack[Options]
) -> Outcome:
    """Several heaps; a move is made by the rule in one of them. A split heap shows as its two parts.

    Misere play takes one position, and a game without splits.
    """
    game = _rule(rule, misere=misere)
    first_wins, after = _core.solve_sum(game, _positions(game, heaps), native(options))
    return Outcome(first_wins, _paired(game, after))


def sg_table(
    rule: str | Iterable[Number],
    last: Position,
    *,
    checkpoint: Path | None = None,
    dtype: DTypeLike | None = None,
    **options: Unpack[Options],
) -> Integers:
    """The Sprague-Grundy values of heaps 0 to last, both included. With two heaps, the array has two dimensions.

    A checkpoint is a file that keeps the values as they are found, and from which a later call goes on.

    >>> sg_table([1, 3, 4], 7)
    array([0, 1, 0, 1, 2, 3, 2, 0])
    """
    game, corner = _rule(rule, checkpoint), _numbers_of(last, "last")
    corner = corner if len(corner) == 2 else corner * game.heaps()
    shape, largest = [heap + 1 for heap in corner], min(sum(corner), TOP)  # no value is above the heaps' sum
    kind = integer_type(dtype, largest)
    _core.require_room(min(math.prod(shape) * (4 + kind.itemsize), TOP), "this table")
    return typed(_core.sg_table(game, _extent(last), native(options)), largest, kind).reshape(shape)


def sg_value(rule: str | Iterable[Number], heap: Position, **options: Unpack[Options]) -> int:
    """The Sprague-Grundy value of one heap, which may be huge if the game has a period."""
    game = _rule(rule)
    return _core.sg_value(game, _positions(game, [heap]), native(options))


def sg_period(
    rule: str | Iterable[Number],
    limit: Number = _core.default_period_limit,
    *,
    checkpoint: Path | None = None,
    **options: Unpack[Options],
) -> Period:
    """The game's period, from a closed form or proved from at most `limit` heaps. ValueError if they prove nothing.

    >>> sg_period(".77")
    Period(preperiod=71, period=12)
    """
    return Period(*_core.sg_period(_rule(rule, checkpoint), number(limit, "limit"), native(options)))


def sg_stats(
    rule: str | Iterable[Number], last: Position, *, checkpoint: Path | None = None, **options: Unpack[Options]
) -> SgStats:
    """The statistics of sg_table(rule, last).

    >>> sg_stats([1, 3, 4], 6)
    SgStats(max=3, max_at=5, counts=[2, 2, 2, 1], rare=None)
    """
    largest, at, counts, rare = _core.sg_stats(_rule(rule, checkpoint), _extent(last), native(options))
    return SgStats(largest, at, counts, None if rare is None else RareHeaps(*rare))


def cold_heaps(
    rule: str | Iterable[Number], last: Position, *, misere: bool = False, **options: Unpack[Options]
) -> Integers:
    """The heaps of value 0 up to last, included. The first player loses on them.

    >>> cold_heaps("squares", 12).tolist()
    [0, 2, 5, 7, 10, 12]
    """
    game = _rule(rule, misere=misere)
    cold = typed(_core.cold_heaps(game, _extent(last), native(options)), max(_numbers_of(last, "last")))
    return cold if game.heaps() == 1 else cold.reshape(-1, 2)


@planned
def count_cold_heaps(
    rule: str | Iterable[Number], last: Position, *, misere: bool = False, **options: Unpack[Options]
) -> _core.Planned[int]:
    """The length of cold_heaps(rule, last).

    >>> count_cold_heaps("squares", 1e6)
    13952
    """
    return _core.plan_count_cold_heaps(_rule(rule, misere=misere), _extent(last), native(options))


def _sg_rows(rule: str | Iterable[Number], last: Position, options: Options) -> Any:
    rule = rule if isinstance(rule, str | bytes) else list(rule)  # it is used twice
    keys = ["heap"] if _rule(rule).heaps() == 1 else ["a", "b"]

    def batches() -> Iterator[list[Integers]]:
        values = sg_table(rule, last, dtype=np.uint32, **options)
        for first in range(0, values.size, BATCH_ROWS):
            block = values.reshape(-1)[first : first + BATCH_ROWS]
            yield [*np.unravel_index(np.arange(first, first + len(block)), values.shape), block]

    return reader_of({**dict.fromkeys(keys, np.empty(0, np.int64)), "value": np.empty(0, np.uint32)}, batches())


@planned
def write_sg_table(
    rule: str | Iterable[Number],
    last: Position,
    path: Path,
    *,
    format: str | None = None,
    force: bool = False,
    resume: bool = False,
    **options: Unpack[Options],
) -> Job[None]:
    """Writes sg_table(rule, last) as write_primes() writes."""
    if is_parquet(path, format):
        return ParquetJob(_sg_rows(rule, last, options), path, force, resume=resume)
    return _core.plan_write_sg_table(_rule(rule), _extent(last), output(path, format, force, resume), native(options))


def wythoff_moves(a: Number, b: Number, *, misere: bool = False) -> list[list[int]]:
    """The heaps after each winning move, the least first.

    >>> wythoff_moves(2, 2)
    [[0, 0], [1, 2], [2, 1]]
    """
    return _core.wythoff_moves(number(a, "a"), number(b, "b"), bool(misere))


def nim_moves(heaps: Iterable[Number], *, misere: bool = False) -> list[list[int]]:
    """The heaps after each winning move, the least first.

    >>> nim_moves([5, 6, 7])
    [[1, 6, 7], [5, 2, 7], [5, 6, 3]]
    """
    return _core.nim_moves(_heaps(heaps), bool(misere))


def sum_moves(
    rule: str | Iterable[Number], heaps: Iterable[Position], *, misere: bool = False, **options: Unpack[Options]
) -> list[list[Any]]:
    """The heaps after each winning move, the least first.

    >>> sum_moves("kayles", [3]), count_sum_moves("kayles", [3])
    ([[1, 1]], 1)
    """
    game = _rule(rule, misere=misere)
    return [_paired(game, after) for after in _core.sum_moves(game, _positions(game, heaps), native(options))]


def count_sum_moves(
    rule: str | Iterable[Number], heaps: Iterable[Position], *, misere: bool = False, **options: Unpack[Options]
) -> int:
    """The length of sum_moves(rule, heaps), which may be far too long to list."""
    game = _rule(rule, misere=misere)
    return _core.count_sum_moves(game, _positions(game, heaps), native(options))
