"""Turns what callers pass into exact numbers and the library's options, or says what is wrong with it."""

import difflib
import functools
import operator
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Set
from typing import Any, ParamSpec, SupportsIndex, TypeAlias, TypedDict, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._progress import Bar

Number: TypeAlias = SupportsIndex | float | np.floating[Any]

Many: TypeAlias = NDArray[Any] | Sequence[Any]
Path: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]

Shard: TypeAlias = tuple[Number, Number]

TOP = 2**64 - 1
WIDE_TOP = 2**128 - 1

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Options(TypedDict, total=False):
    """The keyword arguments that every long job takes. None of them changes a result.

    threads: the most threads to use. The default is every core that the process may use.
    algorithm, isa: names that `sievekit info` lists. The default is "auto".
    memory: the most working memory, in bytes or as text such as "512M". Results are not counted.
    progress: True shows a bar. A function is called as progress(done, total) up to ten times a second, and may
        raise to end the job.
    """

    threads: Number | None
    algorithm: str
    isa: str
    memory: Number | str | None
    progress: Callable[[int, int], object] | bool | None


def _whole(value: float | np.floating[Any], name: str) -> int:
    if not np.isfinite(value) or value != np.floor(value):
        raise ValueError(f"{name} must be a whole number, not {value}")
    # From here on, floats skip integers: 1e18 + 9 is 1e18, and nothing shows that the 9 was lost.
    bits = np.finfo(type(value)).nmant + 1
    exact = int(value)
    if 2**bits <= exact <= WIDE_TOP:
        raise ValueError(
            f"{name} is a float of 2**{bits} or more, so it may have been rounded; "
            "use ints throughout, as in 10**18 + 9 for 1e18 + 9"
        )
    return exact


def number(value: Number, name: str, top: int = TOP) -> int:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if isinstance(value, float | np.floating):
        exact = _whole(value if isinstance(value, np.floating) else float(value), name)
    else:
        try:
            exact = operator.index(value)
        except TypeError:
            raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if exact < 0:
        raise ValueError(f"{name} must not be negative")
    if exact > top:
        raise OverflowError(f"{name} is above 2**{top.bit_length()} - 1")
    return exact


def wide(value: Number, name: str) -> int:
    return number(value, name, WIDE_TOP)


def is_single(value: object) -> bool:
    """Whether an argument that may be an array is one number."""
    if isinstance(value, np.ndarray):
        return value.ndim == 0
    return isinstance(value, int | str) or not isinstance(value, Iterable)


def _has_own_type(values: object) -> bool:
    """Whether it is an array of some kind, such as a pandas Series or an array.array, and not a list of objects."""
    try:
        memoryview(values).release()  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return any(hasattr(values, name) for name in ("__array__", "__array_interface__"))
    return True


def _check_floats(values: object, name: str) -> None:
    """Refuses floats in any array within `values` that their own type may have rounded, before NumPy widens them."""
    if hasattr(values, "columns") and hasattr(values, "items"):  # a data frame has a type for each column
        values = [column for _, column in values.items()]
    if isinstance(values, list | tuple):
        for item in values:
            if not isinstance(item, int | float | np.generic):
                _check_floats(item, name)
    elif _has_own_type(values) and (array := np.asarray(values)).dtype.kind == "f":
        is_exact = (array >= 0) & (array < 2.0 ** min(np.finfo(array.dtype).nmant + 1, 64)) & (array == np.floor(array))
        for value in array[~is_exact]:
            number(value, name)


def numbers(values: ArrayLike, name: str, top: int = TOP) -> NDArray[Any]:
    """A contiguous array of the same shape: of uint64, or of Python ints if one of them passes 2**64.

    It shares the memory of an array that already holds 64-bit integers.
    """
    if isinstance(values, np.ma.MaskedArray):
        raise TypeError(f"{name} has a mask, which would be lost; pass {name}.filled(0) or {name}.compressed()")
    if isinstance(values, Iterator | Set):
        values = list(values)
    array = np.asarray(values)
    if array.dtype.kind in "iu":
        if array.dtype.kind == "i":
            number(array.min(initial=0), name)
        array = array.view(np.uint64) if array.dtype == np.int64 else array
        return np.require(array, np.uint64, ["C", "A"])
    _check_floats(values, name)
    if array.dtype.kind == "f" and _has_own_type(values):
        _check_floats(array, name)  # a data frame's integers may have become floats
    else:  # NumPy would round a list that mixes large integers with floats
        items = np.asarray(values, dtype=object)
        array = np.array([number(value, name, top) for value in items.flat], dtype=object).reshape(items.shape)
        if array.max(initial=0) > TOP:
            return array
    return np.require(array, np.uint64, ["C", "A"])


def ranged(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a function of (start, stop=None), whose one number alone is the stop: unless it was named the start."""

    @functools.wraps(function)
    def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        if "start" in keywords and keywords.get("stop") is None:
            raise TypeError(f"{function.__name__}() was given a start, but no stop")
        return function(*arguments, **keywords)

    return checked


def span(start: Number | None, stop: Number | None, least: int = 0, top: int = TOP) -> tuple[int, int]:
    """One number alone is the stop."""
    if start is not None and stop is not None:
        return number(start, "start", top), number(stop, "stop", top)
    only = start if stop is None else stop
    if only is None:
        raise TypeError("a range needs a stop")
    return least, number(only, "stop", top)


def wide_span(start: Number | None, stop: Number | None) -> tuple[int, int]:
    return span(start, stop, 0, WIDE_TOP)


def text(value: str, name: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    return value


def byte_count(value: Number | str | None, name: str) -> int:
    return 0 if value is None else _core.parse_size(value) if isinstance(value, str) else number(value, name)


def positive(value: Number, name: str) -> int:
    if (exact := number(value, name)) == 0:
        raise ValueError(f"{name} must be at least 1")
    return exact


def reporter(progress: Callable[[int, int], object] | bool | None) -> Callable[[int, int], object] | None:
    if isinstance(progress, bool):
        return Bar() if progress else None
    if progress is not None and not callable(progress):
        raise TypeError("progress must be callable, or True")
    return progress


def output(
    path: Path,
    format: str | None,
    force: bool,
    resume: bool,
    split: Number | str | None = None,
    first_index: Number | None = None,
) -> _core.Output:
    name = "" if format is None else text(format, "format")
    index = None if first_index is None else number(first_index, "first_index")
    return _core.Output(os.fsencode(path), name, bool(force), bool(resume), byte_count(split, "split"), index)


def check_keywords(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            guess = "".join(f"did you mean {close!r}? " for close in difflib.get_close_matches(name, known, n=1))
            raise TypeError(f"unexpected keyword argument {name!r}; {guess}the options are {', '.join(known)}")


def native(options: Options) -> _core.Options:
    check_keywords(options, Options.__annotations__)
    threads, memory = options.get("threads"), options.get("memory")
    return _core.Options(
        0 if threads is None else min(number(threads, "threads"), 2**32 - 1),
        text(options.get("algorithm", "auto"), "algorithm"),
        text(options.get("isa", "auto"), "isa"),
        byte_count(memory, "memory"),
        reporter(options.get("progress")),
    )


def with_checkpoint(options: Options, checkpoint: Path | None) -> _core.Options:
    chosen = native(options)
    if checkpoint is not None:
        if not os.fsencode(checkpoint):
            raise ValueError("the checkpoint file needs a name")
        chosen.keep_checkpoint(os.fsencode(checkpoint))
    return chosen


def shard_numbers(shard: Shard) -> tuple[int, int]:
    index, count = shard
    return number(index, "a shard"), number(count, "a count of shards")


def sharded(pattern: _core.Pattern, bounds: tuple[int, int], shard: Shard | None) -> tuple[int, int]:
    """The range of the matches that begin in that part of the bounds."""
    return bounds if shard is None else _core.shard(pattern, *bounds, *shard_numbers(shard))


def room(size: int, dtype: DTypeLike, what: str) -> NDArray[Any]:
    """An empty array, unless it cannot fit: the system would promise it anyway."""
    _core.require_room(min(size * np.dtype(dtype).itemsize, TOP), what)
    return np.empty(size, dtype)
