"""What the library knows of the machine."""

from typing import NamedTuple

from . import _core


class Machine(NamedTuple):
    """Sizes are in bytes, and 0 where the system does not say. The instruction sets come slowest first."""

    cpu: str
    threads: int
    l1_bytes: int
    l2_bytes: int
    l3_bytes: int
    free_memory: int
    instruction_sets: list[str]


def machine() -> Machine:
    """The processor, the default number of threads, the caches and the values that `isa` can have.

    >>> machine().instruction_sets[0]
    'portable'
    """
    return Machine(*_core.machine())
