"""Primes, arithmetic functions and impartial games, by parallel sieves.

Ranges include both ends, unlike Python's `range`, and are empty if start > stop. A number is an int, a NumPy
integer or a whole float up to 2**53 such as 1e9, from 0 to 2**128 - 1, or to 2**64 - 1 for tables, prime_pi and
games. Arrays are int64; or uint64 from a call whose values can reach 2**63; or of Python ints if they can pass 2**64.

Long jobs release the GIL and stop on Ctrl-C. They take the keyword arguments that `Options` lists.
"""

from ._arguments import Options
from ._arrow import arrow_primes, arrow_tables
from ._columns import Counts, Gaps, Sums
from ._core import version as __version__
from ._counts import count, count_by_residue, count_every, gap_histogram, gaps, sum_every, sum_primes
from ._cython import extension_options
from ._factors import Factors, LeastFactorTable, Powers, factor, factor_range
from ._files import PrimeFile, merge_files, write_primes, write_table
from ._games import (
    Outcome,
    Period,
    RareHeaps,
    SgStats,
    cold_heaps,
    count_cold_heaps,
    count_sum_moves,
    nim_moves,
    sg_period,
    sg_stats,
    sg_table,
    sg_value,
    solve_bash,
    solve_nim,
    solve_sum,
    solve_wythoff,
    sum_moves,
    write_sg_table,
    wythoff_moves,
)
from ._machine import Machine, machine
from ._multiplicative import (
    multiplicative,
    multiplicative_sums_at_quotients,
    prime_sums_at_quotients,
    sum_multiplicative,
)
from ._numbers import is_prime, next_prime, nth, prev_prime, prime_pi
from ._plans import Plan, plan
from ._primes import Forecast, forecast, primes
from ._reduce import sum_over_primes
from ._search import Game, Parts
from ._selection import Selection
from ._signatures import hide_annotations as _hide_annotations
from ._streams import PrimeIterator, blocks, first_primes, prime_mask
from ._tables import indexed_table, sum_table, sum_table_every, table, table_at, table_blocks, tables

__all__ = [
    "Counts",
    "Factors",
    "Forecast",
    "Game",
    "Gaps",
    "LeastFactorTable",
    "Machine",
    "Options",
    "Outcome",
    "Parts",
    "Period",
    "Plan",
    "Powers",
    "PrimeFile",
    "PrimeIterator",
    "RareHeaps",
    "Selection",
    "SgStats",
    "Sums",
    "__version__",
    "arrow_primes",
    "arrow_tables",
    "blocks",
    "cold_heaps",
    "count",
    "count_by_residue",
    "count_cold_heaps",
    "count_every",
    "count_sum_moves",
    "extension_options",
    "factor",
    "factor_range",
    "first_primes",
    "forecast",
    "gap_histogram",
    "gaps",
    "indexed_table",
    "is_prime",
    "machine",
    "merge_files",
    "multiplicative",
    "multiplicative_sums_at_quotients",
    "next_prime",
    "nim_moves",
    "nth",
    "plan",
    "prev_prime",
    "prime_mask",
    "prime_pi",
    "prime_sums_at_quotients",
    "primes",
    "sg_period",
    "sg_stats",
    "sg_table",
    "sg_value",
    "solve_bash",
    "solve_nim",
    "solve_sum",
    "solve_wythoff",
    "sum_every",
    "sum_moves",
    "sum_multiplicative",
    "sum_over_primes",
    "sum_primes",
    "sum_table",
    "sum_table_every",
    "table",
    "table_at",
    "table_blocks",
    "tables",
    "write_primes",
    "write_sg_table",
    "write_table",
    "wythoff_moves",
]

_hide_annotations([globals()[name] for name in __all__])
