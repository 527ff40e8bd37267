"""Times Python's calls, small and large, each beside the quickest thing that does comparable work.

It prints a line for each: the call, its seconds, the yardstick, and that one's seconds, with tabs between.
Arguments choose the calls that contain any of them.
"""

import sys
import timeit
from importlib.util import find_spec

SETUP = """
import itertools
import numpy as np
import sievekit as sk
try:
    import gmpy2
except ImportError:
    pass
E12 = 10**12
rng = np.random.default_rng(1)
odd = range(E12 + 1, E12 + 20001, 2)
array = sk.primes(10**7)
close = np.arange(E12, E12 + 10**6)
shuffled = rng.permutation(close)
low = rng.permutation(np.arange(1, 10**7))
sparse = sk.primes(10**8) - 1
steps = np.arange(1, 10**5)
"""

PAIRS = [
    ("[sk.is_prime(n) for n in odd]", "[gmpy2.is_prime(n) for n in odd]"),
    ("[sk.next_prime(n) for n in odd[:1000]]", "[gmpy2.next_prime(n) for n in odd[:1000]]"),
    ("list(itertools.islice(sk.PrimeIterator(), len(array)))", "array.tolist()"),
    ("sk.primes(100)", "np.arange(25)"),
    ("sk.count(10**4)", "len(sk.primes(10**4))"),
    ("sum(map(len, sk.blocks(10**9)))", "sk.primes(10**9)"),
    ("sk.is_prime(close)", "sk.prime_mask(E12, E12 + 10**6)"),
    ("sk.nth(steps, after=E12)", "sk.first_primes(10**5, E12)"),
    ("sk.nth(steps, before=E12)", "sk.first_primes(10**5, E12)"),
    ("sk.next_prime(close)", "sk.prime_mask(E12, E12 + 10**6)"),
    ("sk.prime_pi(low)", "sk.prime_mask(10**7).cumsum()"),
    ("sk.table_at('phi', close)", "sk.table('phi', E12, E12 + 10**6)"),
    ("sk.table_at('mu', shuffled)", "sk.table('mu', E12, E12 + 10**6)"),
    ("sk.table_at('phi', low)", "sk.table('phi', 1, 10**7)"),
    ("sk.table_at('phi', sparse)", "sk.table('phi', 1, 10**8)"),
    ("sk.factor(close)", "sk.factor_range(E12, E12 + 10**6)"),
    ("sk.factor(shuffled)", "sk.factor_range(E12, E12 + 10**6)"),
    ("sk.factor(low)", "sk.factor_range(10**7)"),
    ("sk.sum_over_primes(lambda p: 1 / p, 10**9)", "sum((1 / p).sum() for p in sk.blocks(10**9))"),
    ("sk.multiplicative(lambda p, k: k + 1, 1, 10**8)", "sk.table('tau', 1, 10**8)"),
    ("sk.sum_multiplicative(lambda p, k: -(k == 1), 10**12, at_primes=[-1])", "sk.sum_table('mu', 10**12)"),
    ("sk.prime_sums_at_quotients(0, 10**12)", "sk.prime_pi(10**12)"),
    ("sum(map(len, sk.arrow_primes(10**9)))", "sum(map(len, sk.blocks(10**9)))"),
    ("sum(map(len, sk.arrow_tables('mu', 10**8)))", "sk.table('mu', 1, 10**8)"),
]
ROUNDS = 5
MIN_SECONDS = 0.02


def least_seconds(codes: tuple[str, str], names: dict[str, object]) -> list[float]:
    """Of one run of each, which take turns."""
    timers = [timeit.Timer(code, globals=names) for code in codes]
    counts = [1 + int(MIN_SECONDS / min(timer.repeat(2, 1))) for timer in timers]
    rounds = [[timer.timeit(count) / count for timer, count in zip(timers, counts, strict=True)] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    names: dict[str, object] = {}
    exec(SETUP, names)
    for call, yardstick in PAIRS:
        is_chosen = len(sys.argv) == 1 or any(word in call for word in sys.argv[1:])
        lacks_package = ("gmpy2" in yardstick and "gmpy2" not in names) or (
            "arrow" in call and not find_spec("pyarrow")
        )
        if is_chosen and not lacks_package:
            ours, theirs = least_seconds((call, yardstick), names)
            print(call, ours, yardstick, theirs, sep="\t", flush=True)


if __name__ == "__main__":
    main()
