"""Numbers above 2^64, through the command line and its files."""

import json
import os
from pathlib import Path

import pytest

RANGES = ["2^64-2e5 2^64+2e5", "1e30 1e30+2e5", "2^128-2e5 2^128-1"]


def numbers(text):
    return [int(word) for word in text.split()]


def is_prime(n):
    """Fermat's test to several bases, which no number of these ranges fools."""
    return all(pow(base, n - 1, n) == 1 for base in (2, 3, 5, 7))


@pytest.mark.parametrize("start", [2**63 - 5000, 2**64 - 5000, 10**25, 2**125])
def test_forms_that_pass_64_bits(sievekit, start):
    expected = [n for n in range(start, start + 30_001) if n % 6 == 5 and is_prime(n) and is_prime(2 * n + 1)]
    assert expected and sievekit(f"list {start} --dist 3e4 --forms 2n+1") == "".join(
        f"{n} {2 * n + 1}\n" for n in expected
    )


@pytest.mark.parametrize("span", RANGES)
@pytest.mark.parametrize("name", ["p.txt", "p.csv", "p.json", "p.jsonl", "p.bfile", "p.primes", "p.txt.gz"])
def test_files_are_read_back(sievekit, span, name):
    text = sievekit(f"list {span}")
    primes = numbers(text)
    sievekit(f"list {span} -o {name}")
    assert sievekit(f"file list {name}") == text
    assert sievekit(f"file nth {name} 99") == sievekit(f"file next {name} {primes[97]}") == f"{primes[98]}\n"
    assert sievekit(f"file count {name} {primes[5]} {primes[-5]}") == f"{len(primes) - 9}\n"
    assert sievekit(f"file is-prime {name} {primes[3]} {primes[3] + 1}") == "true\nfalse\n"
    sievekit(f"file verify {name} --range {span}")


@pytest.mark.parametrize("span", RANGES)
def test_sums_shards_and_resuming(sievekit, span):
    text = sievekit(f"list {span}")
    assert json.loads(sievekit(f"sum {span} --json")) == {"sum": str(sum(numbers(text)))}
    for part in (1, 2, 3):
        sievekit(f"list {span} --shard {part}/3 -o {part}.primes")
    sievekit("file merge all.primes 3.primes 1.primes 2.primes")
    sievekit(f"list {span} -o one.primes")
    assert Path("all.primes").read_bytes() == Path("one.primes").read_bytes()
    sievekit.interrupt(f"list {span} -o p.txt", 20_000)
    sievekit(f"list {span} -o p.txt --resume")
    assert Path("p.txt").read_text() == text


def test_version_2_is_written_only_when_the_range_needs_it(sievekit):
    sievekit("list 2^64-1e4 2^64-1 -o p.primes")
    assert Path("p.primes").read_bytes()[8] == 1
    sievekit("file extend p.primes 2^64+1e4")
    assert Path("p.primes").read_bytes()[8] == 2
    assert sievekit("file list p.primes") == sievekit("list 2^64-1e4 2^64+1e4")


def test_a_missing_prime_is_named(sievekit):
    primes = sievekit("list 1e30 --dist 1e4").split()
    missing = primes.pop(7)
    Path("p.txt").write_text("\n".join(primes))
    assert missing in sievekit.refusal("file verify p.txt", 1)


@pytest.mark.parametrize(
    ("job", "words"),
    [
        ("list 1e20 --dist 9 -o p.npy", "64"),
        ("list 1e20 --dist 9 -o p.u64", "64"),
        ("list 1e20 --dist 9 -o p.u32", "32"),
        ("table phi 1e20 --dist 9", "2^64-1"),
        ("pi 1e20", "2^64-1"),
        ("count 1e20 --dist 9 --algorithm linear-blocked", "reaches"),
        ("count 1e36 --dist 9 --algorithm eratosthenes-blocked", "reaches"),
        ("count 1e20", "2^64"),
    ],
)
def test_limits_are_named_at_once(sievekit, job, words):
    assert words in sievekit.refusal(job, 2, timeout=20)
    assert not os.listdir()


def test_a_dry_run_names_the_proof(sievekit):
    assert "test" not in sievekit("count 1e20 --dist 1e11 --dry-run")
    assert "13" in json.loads(sievekit("count 1e24 --dist 1e6 --dry-run --json"))["method"]
    assert "Baillie-PSW" in sievekit("count 1e30 --dist 1e6 --dry-run")


@pytest.mark.slow
def test_a_complete_sieve_agrees_with_the_tests(sievekit):
    """The range holds the square of the first prime above 2^32."""
    job = "list 4294967311^2-1e6 --dist 2e6"
    assert sievekit(f"{job} --algorithm eratosthenes-blocked") == sievekit(job)


@pytest.mark.skipif("SIEVEKIT_LONG_TESTS" not in os.environ, reason="takes a minute")
@pytest.mark.parametrize(("start", "count"), [("1e20", 21_710_426), ("1e24", 18_099_721), ("1e30", 14_473_890)])
def test_published_counts(sievekit, start, count):
    assert sievekit(f"count {start} --dist 1e9") == f"{count}\n"
