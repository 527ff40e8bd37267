"""Impartial games. A rule is text such as "1,3,4", "squares", ".77" or "grundy", or a collection of moves."""

import os
from collections.abc import Iterable
from typing import NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Number, Options, native, number


class Outcome(NamedTuple):
    """Who wins, and the heaps after the least winning move; none if there is no such move to make.

    It is true when the first player wins.
    """

    first_wins: bool
    after: list[int]

    def __bool__(self) -> bool:
        return self.first_wins


class Period(NamedTuple):
    """G(n + period) = G(n) for all n >= preperiod, and both are least."""

    preperiod: int
    period: int


def _rule(rule: str | Iterable[Number]) -> _core.Rule:
    if isinstance(rule, str | bytes):
        return _core.Rule.parse(os.fsencode(rule))
    if not isinstance(rule, Iterable):
        raise TypeError(f'a rule is text such as ".77", or a collection of moves, not {type(rule).__name__}')
    return _core.Rule.subtraction([number(move, "a move") for move in rule])


def _heaps(heaps: Iterable[Number]) -> list[int]:
    return [number(heap, "a heap") for heap in heaps]


def solve_bash(heap: Number, most: Number, *, misere: bool = False) -> Outcome:
    """One heap; a move takes 1 to `most`. In misere play, whoever moves last loses.

    >>> solve_bash(10, 3)
    Outcome(first_wins=True, after=[8])
    """
    return Outcome(*_core.solve_bash(number(heap, "heap"), number(most, "most"), bool(misere)))


def solve_wythoff(a: Number, b: Number) -> Outcome:
    """Two heaps; a move takes any amount from one, or the same from both."""
    return Outcome(*_core.solve_wythoff(number(a, "a"), number(b, "b")))


def solve_nim(heaps: Iterable[Number], *, misere: bool = False) -> Outcome:
    """A move takes any amount from one heap. In misere play, whoever moves last loses."""
    return Outcome(*_core.solve_nim(_heaps(heaps), bool(misere)))


def solve_sum(rule: str | Iterable[Number], heaps: Iterable[Number], **options: Unpack[Options]) -> Outcome:
    """Several heaps; a move is made by the rule in one of them. A split heap shows as its two parts."""
    return Outcome(*_core.solve_sum(_rule(rule), _heaps(heaps), native(options)))


def sg_table(rule: str | Iterable[Number], last: Number, **options: Unpack[Options]) -> NDArray[np.uint32]:
    """The Sprague-Grundy values of heaps 0 to last, both included.

    >>> sg_table([1, 3, 4], 7)
    array([0, 1, 0, 1, 2, 3, 2, 0], dtype=uint32)
    """
    return _core.sg_table(_rule(rule), number(last, "last"), native(options))


def sg_value(rule: str | Iterable[Number], heap: Number, **options: Unpack[Options]) -> int:
    """The Sprague-Grundy value of one heap, which may be huge if the game has a period."""
    return _core.sg_value(_rule(rule), number(heap, "heap"), native(options))


def sg_period(
    rule: str | Iterable[Number], limit: Number = _core.default_period_limit, **options: Unpack[Options]
) -> Period:
    """The game's period, proved from at most `limit` heaps. ValueError if they prove nothing.

    >>> sg_period(".77")
    Period(preperiod=71, period=12)
    """
    return Period(*_core.sg_period(_rule(rule), number(limit, "limit"), native(options)))
