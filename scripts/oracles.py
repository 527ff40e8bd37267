"""Slow and obvious answers for differential.py, which share nothing with the engine."""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Callable

SIEVE_DEPTH = 300_000
# Strong tests to these prove a prime below 3.3e24.
BASES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)


def is_prime(n: int) -> bool:
    if n < 2 or any(n % base == 0 for base in BASES):
        return n in BASES
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    for base in BASES:
        x = pow(base, (n - 1) >> twos, n)
        if x != 1 and all(pow(x, 1 << k, n) != n - 1 for k in range(twos)):
            return False
    return True


@functools.cache
def small_primes() -> list[int]:
    return sieve(0, SIEVE_DEPTH, list(range(2, math.isqrt(SIEVE_DEPTH) + 1)))


def sieve(start: int, stop: int, divisors: list[int]) -> list[int]:
    alive = bytearray([1]) * (stop - start + 1)
    for d in itertools.takewhile(lambda d: d * d <= stop, divisors):
        first = max(d * d - start, -start % d)
        if first < len(alive):
            alive[first::d] = bytes(len(range(first, len(alive), d)))
    return [n for n in itertools.compress(range(start, stop + 1), alive) if n > 1]


def primes(start: int, stop: int) -> list[int]:
    return [n for n in sieve(start, stop, small_primes()) if n <= SIEVE_DEPTH**2 or is_prime(n)]


def split(n: int) -> int:
    """A proper divisor of a composite, by Pollard's rho."""
    for shift in itertools.count(1):
        slow = fast = 2
        divisor = 1
        while divisor == 1:
            slow = (slow * slow + shift) % n
            fast = ((fast * fast + shift) ** 2 + shift) % n
            divisor = math.gcd(slow - fast, n)
        if divisor != n:
            break
    return divisor


def factor(n: int) -> list[int]:
    if n < 2 or is_prime(n):
        return [n] if n > 1 else []
    divisor = next((p for p in small_primes()[:100] if n % p == 0), 0) or split(n)
    return sorted(factor(divisor) + factor(n // divisor))


FUNCTIONS: dict[str, Callable[[Counter[int]], int]] = {
    "spf": lambda powers: min(powers, default=1),
    "gpf": lambda powers: max(powers, default=1),
    "phi": lambda powers: math.prod((p - 1) * p ** (k - 1) for p, k in powers.items()),
    "mu": lambda powers: math.prod(-1 if k == 1 else 0 for k in powers.values()),
    "tau": lambda powers: math.prod(k + 1 for k in powers.values()),
    "sigma": lambda powers: math.prod((p ** (k + 1) - 1) // (p - 1) for p, k in powers.items()),
    "omega": len,
    "bigomega": lambda powers: powers.total(),
    "liouville": lambda powers: 1 - powers.total() % 2 * 2,
}


def grundy(last: int, options: Callable[[list[int], int], set[int]]) -> list[int]:
    values: list[int] = []
    for heap in range(last + 1):
        reached = options(values, heap)
        values.append(next(v for v in itertools.count() if v not in reached))
    return values


def subtraction_values(moves: list[int], last: int) -> list[int]:
    return grundy(last, lambda values, heap: {values[heap - move] for move in moves if move <= heap})


def octal_values(digits: list[int], last: int) -> list[int]:
    """digits[k] rules the taking of k."""

    def options(values: list[int], heap: int) -> set[int]:
        reached: set[int] = set()
        for take, digit in enumerate(digits[: heap + 1]):
            left = heap - take
            if digit & 1 and left == 0:
                reached.add(0)
            if digit & 2 and left > 0:
                reached.add(values[left])
            if digit & 4:
                reached.update(values[part] ^ values[left - part] for part in range(1, left // 2 + 1))
        return reached

    return grundy(last, options)
