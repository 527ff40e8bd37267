"""The keyword arguments that choose among the primes."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import TOP, WIDE_TOP, Number, Options, check_keywords, native, number
from ._arrays import OBJECT_BYTES, as_objects


class Selection(Options, total=False):
    """The keyword arguments of Options, and those that select matches in place of all the primes.

    tuplet: prime k-tuplets, for k from 2 to 32, in all their shapes.
    pattern: primes at these offsets, such as [0, 2, 6]. A match is in a range if all its members are.
    forms: primes n for which each form is prime too, as "2n+1,4n+3" or [(2, 1), (4, 3)]. Only n need be in the range.
    consecutive: with tuplet or pattern, only the matches that have no other prime between their members.
    mod, residue: only primes, or first members, that are congruent to the residue.
    """

    tuplet: Number | None
    pattern: Iterable[Number] | None
    forms: str | Iterable[tuple[int, int]] | None
    consecutive: bool
    mod: Number | None
    residue: Number | None


class Chosen(NamedTuple):
    pattern: _core.Pattern
    options: Options  # the other keywords
    is_all: bool
    has_rows: bool
    forms: list[tuple[int, int]]  # the multiplier and addend of each

    def largest(self, stop: int) -> int:
        """A bound on the members of the matches up to stop. ValueError if a form would pass 128 bits."""
        return self.pattern.largest_member(stop)

    def offsets(self, start: int, stop: int, bytes_each: int = 8) -> NDArray[np.uint64]:
        """The matches' members, or with forms their n alone, less `start`. Each will come to take `bytes_each`."""
        found, _ = _core.match_offsets(self.pattern, start, stop, None, bytes_each, native(self.options))
        return found if self.forms else self.in_rows(found)

    def matches(self, start: int, stop: int) -> NDArray[Any]:
        """The matches' members: as uint64, or as Python ints if they can pass 2**64."""
        if self.largest(stop) <= TOP and start <= TOP:
            return self.in_rows(_core.matches(self.pattern, start, stop, native(self.options)))
        return self._members(self.offsets(start, stop, OBJECT_BYTES * (1 + len(self.forms))).astype(object) + start)

    def first_matches(self, start: int, count: int) -> NDArray[Any]:
        """The same for the first so many from start on, which are at least one."""
        found, high_words = _core.match_offsets(self.pattern, start, WIDE_TOP, count, 8, native(self.options))
        if high_words.size != 0:
            found = as_objects(found) + (high_words.astype(object) << 64)
        found = found if self.forms else self.in_rows(found)
        if self.forms or start + int(found.max()) > TOP:
            return self._members(as_objects(found) + start)
        return found + np.uint64(start)

    def _members(self, found: NDArray[Any]) -> NDArray[Any]:
        if not self.forms:
            return found
        return np.stack([found, *(multiplier * found + addend for multiplier, addend in self.forms)], axis=1)

    def in_rows(self, members: NDArray[Any]) -> NDArray[Any]:
        return members.reshape(-1, self.pattern.members()) if self.has_rows else members


def reusable(keywords: Selection) -> Selection:
    """The same selection, for a caller that reads or pickles it again: an iterator would be used up by then."""
    lists = {
        name: list(value)
        for name, value in keywords.items()
        if name in ("pattern", "forms") and isinstance(value, Iterable) and not isinstance(value, str | Mapping)
    }
    return cast(Selection, {**keywords, **lists})


def choose(keywords: Selection) -> Chosen:
    check_keywords(keywords, Selection.__annotations__)
    tuplet, offsets, forms = keywords.get("tuplet"), keywords.get("pattern"), keywords.get("forms")
    mod, residue = keywords.get("mod"), keywords.get("residue")
    if isinstance(offsets, Mapping) or isinstance(forms, Mapping):
        raise TypeError("a pattern and forms are sequences, not mappings")
    given = sum(choice is not None for choice in (tuplet, offsets, forms))
    if given > 1:
        raise ValueError("give one of tuplet, pattern and forms, not both")
    pairs: list[tuple[int, int]] = []
    if forms is not None:
        pairs = (
            _core.parse_forms(forms)
            if isinstance(forms, str)
            else [(number(a, "a multiplier"), operator.index(b)) for a, b in forms]
        )
        pattern = _core.Pattern.with_forms(pairs)
    elif tuplet is not None:
        pattern = _core.Pattern.tuplet(number(tuplet, "tuplet"))
    else:
        pattern = _core.Pattern([0] if offsets is None else [number(offset, "an offset") for offset in offsets])
    if keywords.get("consecutive"):
        if pattern.members() == 1:
            raise ValueError("consecutive goes with tuplet or pattern")
        pattern = pattern.consecutive()
    if mod is not None and residue is not None:
        pattern = pattern.congruent(number(residue, "residue"), number(mod, "mod"))
    elif mod is not None or residue is not None:
        raise ValueError("mod and residue go together, as in mod=4, residue=1")
    own = Selection.__annotations__.keys() - Options.__annotations__.keys()
    options = cast(Options, {name: value for name, value in keywords.items() if name not in own})
    return Chosen(pattern, options, given == 0 and mod is None, given != 0, pairs)
