"""Random jobs with their right answers, for differential.py. A case works out one answer, and makes several jobs."""

import itertools
import math
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random

import oracles

TOP = 2**64 - 1
WIDE_TOP = 2**128 - 1
TUPLETS: dict[int, list[tuple[int, ...]]] = {
    2: [(0, 2)],
    3: [(0, 2, 6), (0, 4, 6)],
    4: [(0, 2, 6, 8)],
    5: [(0, 2, 6, 8, 12), (0, 4, 6, 10, 12)],
    6: [(0, 4, 6, 10, 12, 16)],
}
GP_FUNCTIONS = {
    "spf": "if(n>1,factor(n)[1,1],1)",
    "gpf": "if(n>1,vecmax(factor(n)[,1]),1)",
    "phi": "eulerphi(n)",
    "mu": "moebius(n)",
    "tau": "numdiv(n)",
    "sigma": "sigma(n)",
    "omega": "omega(n)",
    "bigomega": "bigomega(n)",
    "liouville": "(-1)^bigomega(n)",
}


@dataclass
class Job:
    command: str
    algorithms: list[str]
    answer: str
    judge: str = "the oracle"


def lines(rows: Iterable[Iterable[object]]) -> str:
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def ask(*command: object, stdin: str = "") -> str:
    return subprocess.run(list(map(str, command)), input=stdin, capture_output=True, text=True, check=True).stdout


def magnitude(random: Random, most: int) -> int:
    """Every bit length is as likely as any other."""
    return min(random.getrandbits(random.randint(1, most.bit_length())), most)


def place(random: Random, widest_low: int, widest_high: int, top: int = TOP) -> tuple[int, int]:
    """A range of any height, often across a power of two or the square of a prime."""
    kind = random.randrange(4)
    point = 2 ** random.randint(1, top.bit_length()) if kind == 0 else magnitude(random, top)
    if kind == 1:
        point = next(n for n in itertools.count(math.isqrt(point)) if oracles.is_prime(n)) ** 2
    width = magnitude(random, widest_low if point < oracles.SIEVE_DEPTH**2 else widest_high)
    start = min(max(point - random.choice([0, width, random.randint(0, width)]), 0), top)
    return start, min(start + width, top)


def reaching(stop: int, limits: dict[str, float]) -> list[str]:
    """The algorithms that are quick enough this high."""
    return [name for name, limit in limits.items() if stop <= limit]


def sieves(stop: int) -> list[str]:
    classic = dict.fromkeys(["eratosthenes-baseline", "eratosthenes-bitset", "linear-baseline"], 2e6)
    tuned = {"linear-segmented": 1e7, "linear-blocked": 1e8, "eratosthenes-segmented": 1e12}
    return reaching(stop, {**classic, **tuned, "eratosthenes-blocked": 1e14, "sieve": math.inf, "auto": math.inf})


def match_jobs(random: Random, span: str, primes: list[int], algorithms: list[str]) -> Iterator[Job]:
    flags, shapes = "", [tuple[int, ...]([0])]
    if (kind := random.randrange(3)) == 0:
        size = random.choice([2, 2, 3, 3, 4, 5, 6])
        flags, shapes = f" --tuplet {size}", TUPLETS[size]
    elif kind == 1:
        step = random.choice([1, 2, 6, 30])
        shapes = [(0, *sorted({step * (1 + magnitude(random, 300)) for _ in range(random.randint(1, 3))}))]
        flags = " --pattern " + ",".join(map(str, shapes[0]))
    modulus = 1 + magnitude(random, 10**6) if kind == 2 or random.random() < 0.3 else 1
    residue = random.choice([*primes[:50], random.randrange(modulus)]) % modulus
    flags += f" --mod {modulus} --residue {residue}"
    known = set(primes)
    firsts = [p for p in primes if p % modulus == residue]
    found = [[p + k for k in shape] for p in firsts for shape in shapes if all(p + k in known for k in shape)]
    yield Job(f"count {span}{flags}", algorithms, f"{len(found)}\n")
    yield Job(f"list {span}{flags}", algorithms, lines(found))


def prime_jobs(random: Random) -> Iterator[Job]:
    start, stop = place(random, 2_000_000, 20_000, random.choice([TOP, WIDE_TOP]))
    primes, span, algorithms = oracles.primes(start, stop), f"{start} {stop}", sieves(stop)
    yield Job(f"count {span}", algorithms, f"{len(primes)}\n")
    yield Job(f"sum {span}", algorithms, f"{sum(primes)}\n")
    yield Job(f"list {span}", algorithms, lines(zip(primes)))
    for _ in range(2):
        yield from match_jobs(random, span, primes, algorithms)
    gaps = [(b - a, a) for a, b in itertools.pairwise(primes)]
    bars = itertools.accumulate((size for size, _ in gaps), max, initial=0)
    least = magnitude(random, 200)
    yield Job(f"gaps {span}", algorithms, lines(gap for gap, bar in zip(gaps, bars, strict=False) if gap[0] > bar))
    yield Job(f"gaps {span} --min {least}", algorithms, lines(gap for gap in gaps if gap[0] >= least))
    yield Job(f"gaps {span} --histogram", algorithms, lines(sorted(Counter(size for size, _ in gaps).items())))
    if primes and start > 0 and stop < WIDE_TOP:
        n = random.randint(1, len(primes))
        yield Job(f"nth {n} --after {start - 1}", algorithms, f"{primes[n - 1]}\n")
        yield Job(f"nth {n} --before {stop + 1}", algorithms, f"{primes[-n]}\n")
        yield Job(f"list --first {n} {start}", algorithms, lines(zip(primes[:n])))
    if shutil.which("gp") and random.random() < 0.3:
        answer = ask("gp", "-qf", "-p", "1000", stdin=f"s=0;forprime(p={start},{stop},s+=p);print(s)")
        yield Job(f"sum {span}", algorithms, answer, "PARI/GP")


def long_range_jobs(random: Random) -> Iterator[Job]:
    """Ranges too wide for Python, which reach the sieve's upper tiers."""
    start = magnitude(random, 2**56)
    stop = start + 10**6 + magnitude(random, 2**28)
    if not shutil.which("primesieve"):
        return
    answers = ask("primesieve", start, stop, "-c123456", "-q", "-t1").splitlines()
    for size, answer in enumerate(answers, 1):
        algorithms = ["auto", "eratosthenes-blocked"] if size == 1 or stop < 10**14 else ["auto"]
        flags = f" --tuplet {size}" if size > 1 else ""
        yield Job(f"count {start} {stop}{flags}", algorithms, answer.split()[-1] + "\n", "primesieve")


def table_jobs(random: Random) -> Iterator[Job]:
    start, stop = (max(end, 1) for end in place(random, 1000, 8))
    factors = {n: oracles.factor(n) for n in range(start, stop + 1)}
    limits = {"linear-baseline": 1e6, "linear-blocked": 1e7, "eratosthenes-blocked": 1e13}
    algorithms, span = ["auto", "sieve", "factor", *reaching(stop, limits)], f"{start} {stop}"
    yield Job(f"table factors {span}", ["auto", "factor"], lines([f"{n}:", *found] for n, found in factors.items()))
    for name in random.sample(sorted(oracles.FUNCTIONS), 5):
        values = {n: oracles.FUNCTIONS[name](Counter(found)) for n, found in factors.items()}
        yield Job(f"table {name} {span}", algorithms, lines(values.items()))
        yield Job(f"table {name} {span} --sum", algorithms, f"{sum(values.values())}\n")
    if shutil.which("gp") and random.random() < 0.3:
        stop = min(start + magnitude(random, 100_000 if stop < 10**11 else 100), TOP)
        answer = ask("gp", "-qf", stdin=f"print(sum(n={start},{stop},{GP_FUNCTIONS[name]}))")
        yield Job(f"table {name} {start} {stop} --sum", algorithms, answer, "PARI/GP")


def game_jobs(random: Random) -> Iterator[Job]:
    algorithms = ["auto", "auto", "baseline", "dfs"]
    if random.random() < 0.5:
        moves = [1 + magnitude(random, 500) for _ in range(1 + magnitude(random, 15))]
        rule, values = ",".join(map(str, moves)), oracles.subtraction_values(moves, magnitude(random, 10_000))
    else:
        digits = [random.choice([0, 0, 4]), *(random.randrange(8) for _ in range(random.randint(1, 4)))]
        rule = f"{digits[0]}." + "".join(map(str, digits[1:]))
        values = oracles.octal_values(digits, magnitude(random, 500))
    yield Job(f"sg table {rule} {len(values) - 1}", algorithms, lines(enumerate(values)))
    yield Job(f"sg at {rule} {len(values) - 1}", algorithms, f"{values[-1]}\n")


def case(random: Random) -> Iterator[Job]:
    return random.choices([prime_jobs, table_jobs, game_jobs, long_range_jobs], [12, 4, 3, 1])[0](random)
