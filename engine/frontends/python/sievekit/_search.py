"""Any impartial game, given by its moves."""

import functools
import operator
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Generic, TypeVar, final

from . import _core

Position = TypeVar("Position", bound=Hashable)


@final
class Parts(Generic[Position]):
    """What a move leaves when it breaks a position into independent ones. Their values are XORed.

    >>> def kayles(pins):
    ...     return [Parts(left, pins - take - left) for take in (1, 2) for left in range(pins - take + 1)]
    >>> Game(kayles).value(5), Game(kayles).winning_moves(5)
    (4, [Parts(2, 2)])
    """

    __slots__ = ("_positions",)

    def __init__(self, *positions: Position) -> None:
        self._positions = positions

    def __iter__(self) -> Iterator[Position]:
        return iter(self._positions)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Parts) and self._positions == other._positions

    def __hash__(self) -> int:
        return hash(self._positions)

    def __repr__(self) -> str:
        return f"Parts({', '.join(map(repr, self))})"


def _parts_of(option: Position | Parts[Position]) -> list[Position]:
    return list(option) if isinstance(option, Parts) else [option]


def _looking_up(
    moves: Mapping[Position, Iterable[Position | Parts[Position]]],
) -> Callable[[Position], Iterable[Position | Parts[Position]]]:
    """A position that is only moved to has no moves. One that is nowhere in the mapping raises KeyError."""
    listed = {position: tuple(options) for position, options in moves.items()}
    ends = {part: () for options in listed.values() for option in options for part in _parts_of(option)}
    known: dict[Position, tuple[Position | Parts[Position], ...]] = {**ends, **listed}
    return lambda position: known[position]


class Game(Generic[Position]):
    """`moves` is a function or a mapping that gives the positions, or Parts, that one move leads to.

    A position is any hashable value. The search goes to any depth, and keeps every value for later questions.
    ValueError if play can come back to a position. Misere play has no sums and no Parts, since its values do not add.

    >>> game = Game(lambda n: [n - take for take in (1, 3, 4) if take <= n])
    >>> game.value(5), game.winning_moves(5), game.sum_value([5, 4]), game.sum_moves([5, 4])
    (3, [2], 1, [[4, 4]])
    """

    def __init__(
        self,
        moves: Callable[[Position], Iterable[Position | Parts[Position]]]
        | Mapping[Position, Iterable[Position | Parts[Position]]],
        *,
        misere: bool = False,
    ) -> None:
        if not isinstance(moves, Mapping) and not callable(moves):
            raise TypeError(f"moves must be a function or a mapping, not {type(moves).__name__}")
        self._moves = _looking_up(moves) if isinstance(moves, Mapping) else moves
        self._is_misere = bool(misere)
        self._search = _core.Search(self._moves, Parts, self._is_misere)
        self._lock = threading.RLock()  # `moves` may itself ask for values

    def value(self, position: Position | Parts[Position]) -> int:
        """The Sprague-Grundy value. The player to move loses if it is 0, and in misere play that is all it says."""
        if isinstance(position, Parts):
            return self.sum_value(position)
        with self._lock:
            return self._search.value(position)

    def winning_moves(self, position: Position) -> list[Position | Parts[Position]]:
        """The options of value 0, in the order of `moves`."""
        return self._options_of_value(position, 0)

    def sum_value(self, positions: Iterable[Position]) -> int:
        """The value of several positions side by side, where a move is made in one of them."""
        parts = list(positions)
        if self._is_misere and len(parts) != 1:
            raise ValueError(f"misere play takes one position, not {len(parts)}, since misere values do not add")
        return functools.reduce(operator.xor, map(self.value, parts), 0)

    def sum_moves(self, positions: Iterable[Position]) -> list[list[Position]]:
        """The positions after each winning move in such a sum."""
        parts = list(positions)
        total = self.sum_value(parts)
        return [
            [*parts[:place], *_parts_of(after), *parts[place + 1 :]]
            for place, part in enumerate(parts)
            for after in self._options_of_value(part, self.value(part) ^ total)
        ]

    def _options_of_value(self, position: Position, value: int) -> list[Position | Parts[Position]]:
        return [after for after in dict.fromkeys(self._moves(position)) if self.value(after) == value]
