"""The arrays that a caller's function gets, whose integer arithmetic does not wrap."""

import contextlib
import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LIMIT = 2**63

# For each operation whose result can outgrow its operands, a bound from theirs. 64 is as good as any higher exponent.
_BOUNDS: dict[np.ufunc, Callable[..., int]] = {
    np.add: lambda a, b: a + b,
    np.subtract: lambda a, b: a + b,
    np.multiply: lambda a, b: a * b,
    np.lcm: lambda a, b: a * b,
    np.square: lambda a: a * a,
    np.power: lambda a, b: a ** min(b, 64),
    np.left_shift: lambda a, b: a << min(b, 64),
    np.matmul: lambda a, b: _LIMIT,
}

# These functions only move values or compute through ufuncs. Any other, such as np.dot, may do arithmetic of its own.
_SAFE_FUNCTIONS = {
    *(np.where, np.select, np.choose, np.take, np.clip, np.sort, np.searchsorted, np.copy, np.reshape, np.ravel),
    *(np.transpose, np.stack, np.hstack, np.vstack, np.column_stack, np.concatenate, np.min, np.max, np.count_nonzero),
    *(np.empty_like, np.zeros_like, np.ones_like, np.full_like, np.sum, np.prod, np.cumsum, np.cumprod, np.diff),
}


def _plain(value: Any) -> Any:
    return value.view(np.ndarray) if isinstance(value, Exact) else value


def _guarded(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_guarded, value))
    return value.view(Exact) if isinstance(value, np.ndarray) and value.dtype.kind in "biuO" else value


def _has_machine_integers(value: Any) -> bool:
    return isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "iu"


def _as_objects(value: Any) -> Any:
    """The same arguments, with Python ints in plain arrays for the guarded integers."""
    if isinstance(value, list | tuple):
        return type(value)(map(_as_objects, value))
    return _plain(value).astype(object) if isinstance(value, Exact) and _has_machine_integers(value) else _plain(value)


def _narrowed(values: Any) -> Any:
    """Python ints as int64 if they fit, so that they can index a table."""
    if not isinstance(values, np.ndarray) or not values.dtype.hasobject:
        return values
    narrow = np.array(values.tolist())
    return narrow if narrow.dtype == np.int64 and narrow.shape == values.shape else values


def _magnitude(values: NDArray[Any]) -> int:
    return max(int(values.max(initial=0)), -int(values.min(initial=0)))


def _could_wrap(ufunc: np.ufunc, method: str, operands: list[NDArray[Any]]) -> bool:
    if any(operand.dtype.kind not in "biu" for operand in operands):
        return False
    if any(operand.dtype == np.uint64 for operand in operands):  # with a signed operand it would become a float
        return True
    if ufunc not in _BOUNDS or all(operand.dtype.kind == "b" for operand in operands):
        return False
    if ufunc is np.add and method in ("reduce", "accumulate"):
        return _magnitude(operands[0]) * operands[0].size >= _LIMIT
    if method != "__call__" or any(operand.dtype.kind != "b" and operand.itemsize < 8 for operand in operands):
        return True
    return _BOUNDS[ufunc](*map(_magnitude, operands)) >= _LIMIT


class Exact(np.ndarray[Any, Any]):
    """An array of integers that moves to Python ints before an operation that could wrap."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        operands = [np.asarray(value) for value in inputs]
        kinds = {operand.dtype.kind for operand in operands}
        given = list(map(_plain, inputs))
        if "f" in kinds or "c" in kinds or not _gives_integers(ufunc):
            given = [_as_floats(value) for value in given]
        elif method != "at" and ("O" in kinds or _could_wrap(ufunc, method, operands)):
            given = [operand.astype(object) for operand in operands]
        if "out" in keywords:
            keywords["out"] = tuple(map(_plain, keywords["out"]))
        result = getattr(ufunc, method)(*given, **keywords)
        return _guarded(_narrowed(result) if ufunc in (np.remainder, np.bitwise_and) else result)

    def __array_function__(self, function: Any, types: Any, arguments: Any, keywords: Any) -> Any:
        result = super().__array_function__(function, types, arguments, keywords)
        if function not in _SAFE_FUNCTIONS and _has_machine_integers(result):
            with contextlib.suppress(TypeError):  # from one that takes no Python ints, such as np.bincount
                named = {key: _as_objects(value) for key, value in keywords.items()}
                result = _narrowed(function(*_as_objects(arguments), **named))
        return _guarded(result)

    def dot(self, other: Any, out: Any = None) -> Any:
        return np.dot(self, other, out)

    def __iter__(self) -> Any:
        return iter(self.tolist()) if self.ndim == 1 else (self[i] for i in range(len(self)))

    def _not_in_place(self, other: Any) -> Any:
        return NotImplemented

    # The result may need another type, so `a *= b` is `a = a * b`.
    __iadd__ = __isub__ = __imul__ = __ipow__ = __ilshift__ = _not_in_place


@functools.lru_cache
def _gives_integers(ufunc: np.ufunc) -> bool:
    """Whether it has a form for integers at all, as the logarithm has not."""
    return any(types[0] in "lq" and types[-1] in "lq?" for types in ufunc.types)


def _as_floats(value: Any) -> Any:
    """Python ints have no logarithm that NumPy could call."""
    return value.astype(float) if isinstance(value, np.ndarray) and value.dtype.hasobject else value


def evaluate(function: Callable[[NDArray[Any]], Any], numbers: NDArray[Any]) -> Any:
    """The function's result for numbers that are uint64 or Python ints.

    A plain array of integers shows that the function has left the guarded type, as np.asarray() does. It is then
    called again with Python ints. It cannot take those if it looks its values up, which does not wrap.
    """
    result = function(_exact(numbers))
    if type(result) is np.ndarray and result.dtype.kind in "iu" and not numbers.dtype.hasobject:
        with contextlib.suppress(IndexError, TypeError):
            return function(numbers.astype(object).view(Exact))
    return result


def _exact(numbers: NDArray[Any]) -> Exact:
    fits = numbers.dtype == np.uint64 and int(numbers.max(initial=0)) < _LIMIT
    return (numbers.view(np.int64) if fits else numbers.astype(object)).view(Exact)
