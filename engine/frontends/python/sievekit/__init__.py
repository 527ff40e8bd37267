"""Primes, arithmetic functions and impartial games, by parallel sieves.

Ranges include both ends, unlike Python's `range`, and are empty if start > stop. A number is an int, a NumPy
integer or an exactly integral float such as 1e9, from 0 to 2**64 - 1.

Long jobs release the GIL and stop on Ctrl-C. They take the keyword arguments that `Options` lists.
"""

from ._arguments import Options
from ._core import version as __version__
from ._files import PrimeFile, write_primes
from ._games import Outcome, Period, sg_period, sg_table, sg_value, solve_bash, solve_nim, solve_sum, solve_wythoff
from ._primes import blocks, count, factor, is_prime, next_prime, nth, prev_prime, primes, sum_primes
from ._tables import sum_table, table

__all__ = [
    "Options",
    "Outcome",
    "Period",
    "PrimeFile",
    "__version__",
    "blocks",
    "count",
    "factor",
    "is_prime",
    "next_prime",
    "nth",
    "prev_prime",
    "primes",
    "sg_period",
    "sg_table",
    "sg_value",
    "solve_bash",
    "solve_nim",
    "solve_sum",
    "solve_wythoff",
    "sum_primes",
    "sum_table",
    "table",
    "write_primes",
]
