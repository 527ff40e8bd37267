"""Sums of a caller's own function over primes or matches."""

import math
import numbers
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Unpack

from . import _core
from ._arguments import TOP, Number, native, ranged, wide_span
from ._exact import evaluate
from ._selection import Selection, choose, reusable
from ._streams import blocks

# Every float is a whole multiple of one part in this.
_FLOAT_UNITS = 2**1074


class _RealSum:
    """Exact, until it is rounded once at the end."""

    def __init__(self) -> None:
        self._whole: Any = 0
        self._floats: _core.ExactSum | None = None
        self._not_finite = 0.0

    def add(self, terms: NDArray[Any]) -> None:
        if terms.dtype.kind == "f":
            self._add_floats(np.require(terms, np.float64, ["C", "A"]))
        elif terms.dtype.kind == "b":
            self._whole += int(np.count_nonzero(terms))
        elif terms.dtype.kind in "iu":  # the halves of the words cannot wrap
            words = terms.astype(np.uint64 if terms.dtype.kind == "u" else np.int64, copy=False)
            self._whole += (int((words >> 32).sum()) << 32) + int((words & 0xFFFFFFFF).sum())
        else:
            self._whole += sum(terms.tolist())

    def _add_floats(self, terms: NDArray[np.float64]) -> None:
        self._floats = self._floats or _core.ExactSum()
        if (is_finite := np.isfinite(terms)).all():
            self._floats.add(terms)
        else:
            self._not_finite += sum(terms[~is_finite].tolist())

    def result(self) -> Any:
        if self._floats is None:
            return self._whole
        if not math.isfinite(self._not_finite):
            return self._not_finite
        units = sum(mantissas << shift for shift, mantissas in self._floats.parts())
        return float((self._whole * _FLOAT_UNITS + units) / _FLOAT_UNITS)


def _terms_of(result: ArrayLike) -> NDArray[Any]:
    if isinstance(result, np.ma.MaskedArray):
        return result.compressed()
    terms = np.asarray(result, dtype=object if isinstance(result, list | tuple) else None)
    if terms.ndim == 0 or terms.dtype.kind not in "biufcO":
        raise TypeError(f"f must return an array of the terms to add up, not {result!r:.40}")
    if terms.dtype.hasobject:
        kinds = set(map(type, terms.flat))
        if not all(issubclass(kind, numbers.Rational) for kind in kinds):
            is_complex = any(issubclass(kind, complex) for kind in kinds)
            terms = terms.astype(complex if is_complex else float)
        elif any(issubclass(kind, np.integer) for kind in kinds):
            terms = np.frompyfunc(lambda term: term.item() if isinstance(term, np.integer) else term, 1, 1)(terms)
    return terms.reshape(-1)


@ranged
def sum_over_primes(
    f: Callable[[NDArray[Any]], ArrayLike],
    start: Number | None = None,
    stop: Number | None = None,
    **options: Unpack[Selection],
) -> Any:
    """The sum of all that f returns for the primes from start to stop, both included, which it gets as arrays.

    With a Selection it gets rows of matches. The other threads sieve ahead meanwhile. Integers are added exactly, and
    arithmetic on the arrays does not wrap. Floats are added exactly and rounded once, as by math.fsum.

    >>> sum_over_primes(lambda p: p**20, 10), round(sum_over_primes(lambda p: 1 / p, 1e6, tuplet=2), 6)
    (79887637217087603, 1.710777)
    """
    first, last = wide_span(start, stop)
    options = reusable(options)
    chosen = choose(options)
    real, imaginary = _RealSum(), _RealSum()
    is_complex = False

    def add(members: NDArray[Any]) -> None:
        nonlocal is_complex
        terms = _terms_of(evaluate(f, members))
        if terms.dtype.kind == "c":
            is_complex = True
            imaginary.add(terms.imag)
            terms = terms.real
        real.add(terms)

    if max(first, chosen.largest(last)) <= TOP:
        _core.visit_matches(
            chosen.pattern, first, last, lambda found: add(chosen.in_rows(found)), native(chosen.options)
        )
    else:
        for block in blocks(first, last, size=2**15, **options):
            add(block)
    return complex(real.result(), imaginary.result()) if is_complex else real.result()
