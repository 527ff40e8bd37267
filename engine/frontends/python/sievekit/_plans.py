"""A long job is planned and then run. plan() stops in between."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeVar

from ._arguments import Arguments, Result


class Plan(NamedTuple):
    """What a job would do. memory_bytes is its peak, and file_bytes an estimate if it writes a file."""

    methods: list[str]
    threads: int
    tasks: int
    memory_bytes: int
    file_bytes: int | None


Found = TypeVar("Found", covariant=True)


class Job(Protocol[Found]):
    def plan(self) -> tuple[list[str], int, int, int, int | None]: ...
    def run(self) -> Found: ...


Function = TypeVar("Function", bound=Callable[..., Any])

_planners: dict[Callable[..., Any], Callable[..., Job[Any]]] = {}


def planned(planner: Callable[Arguments, Job[Result]]) -> Callable[Arguments, Result]:
    """Makes a function that plans a job into one that also runs it."""

    @functools.wraps(planner)
    def run(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        return planner(*arguments, **keywords).run()

    _planners[run] = planner
    return run


def planned_by(planner: Callable[..., Job[Any]]) -> Callable[[Function], Function]:
    """For a function that also takes arrays: this plans its call for one number."""

    def register(function: Function) -> Function:
        _planners[function] = planner
        return function

    return register


def plan(function: Callable[Arguments, object], /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Plan:
    """The plan of function(*arguments, **keywords), which neither sieves nor touches a file.

    The function is count, prime_pi, sum_primes, nth, sum_table, count_cold_heaps, write_primes, write_table or
    write_sg_table. What the call would refuse is refused here too.

    >>> import sievekit
    >>> plan(sievekit.count, 1e15, algorithm="sieve", threads=1).threads
    1
    """
    if function not in _planners:
        raise TypeError(f"plan() takes one of {', '.join(sorted(known.__name__ for known in _planners))}")
    return Plan(*_planners[function](*arguments, **keywords).plan())
