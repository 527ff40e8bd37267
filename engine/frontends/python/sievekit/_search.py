"""Any impartial game, given by its moves."""

import functools
import operator
import threading
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Generic, TypeVar

from . import _core

Position = TypeVar("Position", bound=Hashable)


def _looking_up(moves: Mapping[Position, Iterable[Position]]) -> Callable[[Position], Iterable[Position]]:
    """A position that is only moved to has no moves. One that is nowhere in the mapping raises KeyError."""
    listed = {position: tuple(successors) for position, successors in moves.items()}
    ends = {successor: () for successors in listed.values() for successor in successors}
    known: dict[Position, tuple[Position, ...]] = {**ends, **listed}
    return lambda position: known[position]


class Game(Generic[Position]):
    """A game in normal play. `moves` is a function or a mapping that gives the positions that one move leads to.

    A position is any hashable value. The search goes to any depth, and keeps every value for later questions.
    ValueError if play can come back to a position.

    >>> game = Game(lambda n: [n - take for take in (1, 3, 4) if take <= n])
    >>> game.value(5), game.winning_moves(5), game.sum_value([5, 4]), game.sum_moves([5, 4])
    (3, [2], 1, [[4, 4]])
    """

    def __init__(self, moves: Callable[[Position], Iterable[Position]] | Mapping[Position, Iterable[Position]]) -> None:
        if not isinstance(moves, Mapping) and not callable(moves):
            raise TypeError(f"moves must be a function or a mapping, not {type(moves).__name__}")
        self._moves = _looking_up(moves) if isinstance(moves, Mapping) else moves
        self._search = _core.Search(self._moves)
        self._lock = threading.RLock()  # `moves` may itself ask for values

    def value(self, position: Position) -> int:
        """The Sprague-Grundy value. The player to move loses if it is 0."""
        with self._lock:
            return self._search.value(position)

    def winning_moves(self, position: Position) -> list[Position]:
        """The successors of value 0, in the order of `moves`."""
        return [after for (after,) in self.sum_moves([position])]

    def sum_value(self, positions: Iterable[Position]) -> int:
        """The value of several positions side by side, where a move is made in one of them."""
        return functools.reduce(operator.xor, map(self.value, positions), 0)

    def sum_moves(self, positions: Iterable[Position]) -> list[list[Position]]:
        """The positions after each winning move in such a sum."""
        parts = list(positions)
        total = self.sum_value(parts)
        return [
            [*parts[:place], after, *parts[place + 1 :]]
            for place, part in enumerate(parts)
            for after in dict.fromkeys(self._moves(part))
            if self.value(after) == self.value(part) ^ total
        ]
