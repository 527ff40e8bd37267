"""Sums and tables of a caller's own functions."""

import math
import random

import numpy as np
import pytest
import sievekit


def sigma_3(p, k):
    return (p ** (3 * k + 3) - 1) // (p**3 - 1)


def plain_table(at, start, stop):
    return [math.prod(at(p, k) for p, k in sievekit.factor(n, exponents=True).items()) for n in range(start, stop + 1)]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    "f", [lambda p: 1 / p, lambda p: (p % 4 - 2) / p, lambda p: np.log(p), lambda p: 1e-320 * (p % 7)]
)
def test_floats_add_up_as_fsum_does(f, threads):
    assert sievekit.sum_over_primes(f, 3, 5e6, threads=threads) == math.fsum(f(sievekit.primes(3, 5e6)))


@pytest.mark.parametrize("start", [0, 2**63 - 10**4, 2**64 - 10**4])
def test_integers_add_up_exactly(start):
    primes = sievekit.primes(start, start + 10**6).tolist()
    for f in (lambda p: p, lambda p: -p, lambda p: p**5 - 3 * p, lambda p: p % 4 == 1, lambda p: (p << 50) % 9):
        assert sievekit.sum_over_primes(f, start, start + 10**6) == sum(map(f, primes))
    assert sievekit.sum_over_primes(np.log, start, start + 10**6) == pytest.approx(sum(map(math.log, primes)))


def test_other_kinds_of_terms():
    twins = sievekit.primes(1e6, tuplet=2).tolist()
    assert sievekit.sum_over_primes(lambda rows: rows.prod(axis=1) ** 2, 1e6, tuplet=2) == sum(
        (p * q) ** 2 for p, q in twins
    )
    assert sievekit.sum_over_primes(lambda p: 1j ** (p % 4), 3, 10) == -1j
    assert sievekit.sum_over_primes(lambda p: [pow(2, q - 1, q * q) == 1 for q in p], 10**4) == 2
    assert sievekit.sum_over_primes(lambda p: p * np.inf, 100) == math.inf
    assert sievekit.sum_over_primes(lambda p: 1 / p, 24, 28) == 0
    with pytest.raises(TypeError, match="array of the terms"):
        sievekit.sum_over_primes(lambda p: (1 / p).sum(), 100)
    with pytest.raises(ZeroDivisionError):
        sievekit.sum_over_primes(lambda p: 1 // 0, 1e13)


@pytest.mark.parametrize("algorithm", ["auto", "factor", "eratosthenes-blocked"])
def test_tables_agree_with_factoring(algorithm):
    chance = random.Random(40)
    for start in [1, 2, *(chance.randrange(1, 10**digits) for digits in range(1, 14))]:
        stop = start + chance.randrange(3000)
        for at in (sigma_3, lambda p, k: p, lambda p, k: (k == 1) * -1, lambda p, k: p * p * (2 - k)):
            expected = plain_table(at, start, stop)
            assert sievekit.multiplicative(at, start, stop, algorithm=algorithm).tolist() == expected
            modulus = chance.choice([1, 10**9 + 7, 2**63 - 1])
            found = sievekit.multiplicative(at, start, stop, modulus=modulus, algorithm=algorithm)
            assert found.tolist() == [value % modulus for value in expected]


def test_large_tables_and_the_last_numbers():
    for start in (1, 10**14):
        phi = sievekit.multiplicative(lambda p, k: p ** (k - 1) * (p - 1), start, start + 3 * 10**6, threads=3)
        assert np.array_equal(phi, sievekit.table("phi", start, start + 3 * 10**6))
    assert sievekit.multiplicative(sigma_3, 2**64 - 99, 2**64 - 1).tolist() == plain_table(
        sigma_3, 2**64 - 99, 2**64 - 1
    )


def test_no_way_of_writing_a_power_wraps():
    def in_place(p, k):
        value = np.ones_like(p)
        for _ in range(7):
            value *= p
        return value

    expected = plain_table(lambda p, k: p**7, 1, 3000)
    for at in (
        in_place,
        lambda p, k: np.where(p > 0, p, 1) ** 7,
        lambda p, k: [q**7 for q in p],
        lambda p, k: np.asarray(p) ** 7,
        lambda p, k: np.power(p.astype(np.int32), 7),
        lambda p, k: np.einsum("i,i,i,i,i,i,i->i", *[p] * 7),
        lambda p, k: np.polyval([1, *[0] * 7], p),
        lambda p, k: np.vander(p, 8)[:, 0],
        lambda p, k: np.outer(p**4, p**3).diagonal(),
    ):
        assert sievekit.multiplicative(at, 1, 3000).tolist() == expected


def test_no_way_of_writing_a_dot_product_wraps():
    ends = 10**12, 10**12 + 1000
    expected = sum(p * 10**8 + q for p, q in sievekit.primes(*ends, tuplet=2).tolist())
    weights = [10**8, 1]
    for f in (lambda p: p @ weights, lambda p: p.dot(weights), lambda p: np.inner(weights, p)):
        assert sievekit.sum_over_primes(f, *ends, tuplet=2) == expected


@pytest.mark.parametrize("start", [10**7, 2**63, 2**70])
def test_a_residue_can_index_a_table(start):
    character = np.array([0, 1, 0, -1])
    expected = sum(character[p % 4] for p in sievekit.primes(start, start + 5000).tolist())
    for f in (lambda p: character[p**3 % 4], lambda p: character[np.flip(p & 3)]):
        assert sievekit.sum_over_primes(f, start, start + 5000) == expected


@pytest.mark.parametrize("modulus", [None, 469762049, 10**18])
def test_the_sum_of_sigma_3(modulus):
    x = 3 * 10**6  # its values pass 2**63
    expected = sum(d**3 * (x // d) for d in range(1, x + 1))
    found = sievekit.sum_multiplicative(sigma_3, x, at_primes=[1, 0, 0, 1], modulus=modulus)
    assert found == (expected % modulus if modulus else expected)


def test_sums_at_quotients_with_an_exception():
    def at(p, k):
        return np.where(p == 2, -5, p ^ k) if k > 1 else np.where(p == 2, 3, p - 1)

    quotients, sums = sievekit.multiplicative_sums_at_quotients(at, 10**6, at_primes=[-1, 1], exceptions=[2])
    assert np.array_equal(sums, sievekit.multiplicative(at, 1, 10**6).cumsum()[quotients - 1])
    assert np.array_equal(sievekit.prime_sums_at_quotients(0, 10**6).sums, sievekit.prime_pi(quotients))
    with pytest.raises(ValueError, match="name 2 as an exception"):
        sievekit.sum_multiplicative(at, 10**6, at_primes=[-1, 1])


def test_what_cannot_be_exact_is_refused():
    with pytest.raises(TypeError, match="divide with //"):
        sievekit.multiplicative(lambda p, k: (p ** (k + 1) - 1) / (p - 1), 1, 100)
    with pytest.raises(OverflowError, match="give a modulus"):
        sievekit.sum_multiplicative(sigma_3, 10**10, at_primes=[1, 0, 0, 1])
    with pytest.raises(ValueError, match="one for each"):
        sievekit.multiplicative(lambda p, k: p[1:], 1, 100)
