"""Results that have columns."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self

from ._arrays import Integers


class Columns(np.ndarray[Any, Any]):
    """Named arrays of one length, which unpack and index as a tuple of them does. len() is that of each array.

    It is a structured array, because that is what pandas.DataFrame takes as columns.
    """

    def __new__(cls, **columns: NDArray[Any]) -> Self:
        length = len(next(iter(columns.values())))
        records = np.empty(length, [(name, column.dtype) for name, column in columns.items()])
        for name, column in columns.items():
            records[name] = column
        return records.view(cls)

    def _column(self, name: str) -> NDArray[Any]:
        if name not in self.dtype.names:
            raise AttributeError(f"this {type(self).__name__} has no {name}")
        column: NDArray[Any] = self.view(np.ndarray)[name]
        return column

    def __getitem__(self, key: Any) -> Any:
        return self._column(key) if isinstance(key, str) else tuple(self)[key]

    def __iter__(self) -> Iterator[Any]:
        return map(self._column, self.dtype.names)

    def __repr__(self) -> str:
        columns = ", ".join(f"{name}={self._column(name)!r}" for name in self.dtype.names)
        return f"{type(self).__name__}({columns})"

    __str__ = __repr__


class _Keyed(Columns):
    @property
    def keys(self) -> Integers:
        return self._column("keys")

    @property
    def residues(self) -> Integers:
        return self._column("residues")


class Counts(_Keyed):
    """counts[i] belongs to keys[i], and the keys ascend. Running counts by class have `residues` between them."""

    @property
    def counts(self) -> NDArray[np.int64]:
        return self._column("counts")


class Sums(_Keyed):
    """sums[i] is the sum up to keys[i]. Running sums by class have `residues` between them."""

    @property
    def sums(self) -> Integers:
        return self._column("sums")


class Gaps(Columns):
    """The gap of sizes[i] begins at primes[i]."""

    @property
    def primes(self) -> Integers:
        return self._column("primes")

    @property
    def sizes(self) -> NDArray[np.int64]:
        return self._column("sizes")

    @property
    def merits(self) -> NDArray[np.float64]:
        """Each gap divided by the natural logarithm of its prime."""
        merits: NDArray[np.float64] = self.sizes / np.log(self.primes.astype(np.float64))
        return merits
