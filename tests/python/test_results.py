"""What the functions return, and what they refuse."""

import doctest
import itertools
import pickle
import subprocess
from pathlib import Path

import numpy as np
import pytest
import sievekit

ROOT = Path(__file__).parents[2]
TOP = 2**64 - 1
LAST = [TOP - 94, TOP - 82, TOP - 58]
SMALL = [n for n in range(2, 3000) if all(n % d for d in range(2, int(n**0.5) + 1))]


def test_the_examples_of_the_docs_and_docstrings():
    pages = [str(ROOT / name) for name in ["README.md", "docs/python.md", "docs/from-primesieve.md"]]
    modules = [
        getattr(sievekit, f"_{name}")
        for name in ["counts", "factors", "games", "machine", "numbers", "primes", "search", "streams", "tables"]
    ]
    for result in [*(doctest.testfile(page, module_relative=False) for page in pages), *map(doctest.testmod, modules)]:
        assert result.attempted > 0 and result.failed == 0


def test_docstrings_say_that_both_ends_count():
    for name in ["primes", "count", "blocks", "sum_primes", "table", "sum_table", "write_primes", "sg_table"]:
        assert "included" in getattr(sievekit, name).__doc__


@pytest.mark.parametrize("dtype", ["uint64", "int64", "uint32", "int32"])
def test_primes_of_each_type(dtype):
    found = sievekit.primes(2, 2999, dtype=dtype)
    assert found.dtype == dtype and found.tolist() == SMALL and found.flags.writeable
    assert sievekit.primes(3, 13, dtype=dtype, pattern=[0, 2]).tolist() == [[3, 5], [5, 7], [11, 13]]
    top = np.iinfo(dtype).max
    assert sievekit.primes(top - 100, top, dtype=dtype)[-1] == sievekit.prev_prime(min(top + 1, TOP))
    if top < TOP:
        with pytest.raises(OverflowError, match=f"do not fit {dtype}"):
            sievekit.primes(top - 100, top + 100, dtype=dtype)


def test_empty_and_selected_ranges():
    assert sievekit.primes(10, 5).shape == sievekit.primes(24, 28).shape == (0,) and sievekit.factor(1) == []
    assert sievekit.primes(4, tuplet=3).shape == (0, 3)
    assert sievekit.primes(2999, mod=4, residue=1).tolist() == [p for p in SMALL if p % 4 == 1]
    assert sievekit.sum_primes(TOP - 100, TOP) == sum(LAST)


@pytest.mark.parametrize("size", [1, 3, 430, 10**15])
def test_blocks_join_to_the_list(size):
    for start, stop, expected in [(0, 2999, SMALL), (TOP - 100, TOP, LAST), (24, 28, []), (9, 0, []), (0, 0, [])]:
        found = [block.tolist() for block in sievekit.blocks(start, stop, size=size)]
        assert found == [expected[i : i + size] for i in range(0, len(expected), size)]


def test_large_blocks_and_endless_ranges():
    assert [len(block) for block in sievekit.blocks(10**8, size=5e6)] == [5_000_000, 761_455]
    first, second = itertools.islice(sievekit.blocks(0, TOP), 2)
    assert np.array_equal(np.concatenate([first, second]), sievekit.primes(sievekit.nth(2**21)))


@pytest.mark.parametrize("dtype", ["uint8", "int16", ">i4", "int64", "uint64", "float32", "float64", "object"])
def test_is_prime_keeps_the_shape_of_any_array(dtype):
    numbers = np.arange(120).astype(dtype).reshape(10, 12).T[::2]
    numbers.flags.writeable = False
    assert np.array_equal(sievekit.is_prime(numbers), np.isin(numbers.astype(int), SMALL))


def test_is_prime_rounds_nothing():
    assert sievekit.is_prime([7.0, 2**61 - 1, LAST[0]]).all() and sievekit.is_prime([]).shape == (0,)
    assert sievekit.is_prime(np.uint64(LAST[0])) is True and sievekit.is_prime(9, threads=1) is False


def test_numbers_of_every_kind():
    for hundred in [np.int8(100), np.uint64(100), 1e2, np.float32(100), np.array(100)]:
        assert sievekit.count(hundred) == 25
    assert sievekit.count(start=3, stop=7) == 3 and sievekit.is_prime(n for n in [2, 3]).all()
    assert sievekit.next_prime(1e15) == 10**15 + 37 and sievekit.next_prime(2.0**53 - 1) == 2**53 + 5


def test_plain_numpy_is_right_on_default_arrays():
    mu, phi = sievekit.table("mu", 1, 1000), sievekit.table("phi", 1, 1000)
    assert mu @ mu == 608 and (phi * mu).dtype == np.int64
    assert np.diff(sievekit.primes(13), 2).tolist() == [1, 0, 2, -2]


def test_arrays_are_int64_unless_a_value_can_reach_2_to_the_63():
    for top, kind in [(2**63 - 1, np.int64), (2**63 + 99, np.uint64)]:
        low = top - 999
        sievekit.write_primes(low, top, "p.primes", force=True)
        file = sievekit.PrimeFile("p.primes")
        arrays = [
            sievekit.primes(low, top),
            sievekit.primes(low, top, tuplet=2),
            *sievekit.blocks(low, top, size=9),
            sievekit.gaps(low, top).primes,
            sievekit.count_every(low, top, step=500).keys,
            sievekit.table("phi", low, top),
            *(block["gpf"] for _, block in sievekit.table_blocks(["gpf"], low, top, size=600)),
            sievekit.factor([top]).factors,
            sievekit.factor_range(top - 1, top).factors,
            sievekit.cold_heaps(f"1..{2**62}", top),
            file.primes(),
            file[:2],
            file[:0],
        ]
        assert [array.dtype for array in arrays] == [kind] * len(arrays)
        assert sievekit.table("tau", low, top).dtype == sievekit.gap_histogram(low, top).keys.dtype == np.int64
    assert sievekit.first_primes(3).dtype == sievekit.sg_table("kayles", 9).dtype == np.int64
    assert sievekit.primes(2**62, 2**62 + 10**4, forms="2n+1").dtype == np.uint64
    assert sievekit.table("sigma", 2**62, 2**62).tolist() == [2**63 - 1]
    assert sievekit.sg_table("kayles", 9, dtype="uint8").dtype == np.uint8


def test_the_factors_of_one_number_are_ints():
    for factors in (sievekit.factor(TOP), sievekit.factor(np.uint64(TOP), threads=1)):
        assert type(factors) is list and factors[-1] ** 3 == 300819160885241411713


def test_a_b_file_takes_a_first_index_and_its_shards_number_on(folder):
    sievekit.write_primes(100, 110, "b.bfile", first_index=26, shard=(2, 2))
    assert (folder / "b.bfile").read_text() == "28 107\n29 109\n"


@pytest.mark.parametrize("name", ["spf", "gpf", "phi", "mu", "tau", "sigma", "omega", "bigomega", "liouville"])
def test_tables_equal_the_commands(name):
    subprocess.run(["sievekit", "table", name, "5", "5000", "-o", "t.npy"], check=True)
    found, expected = sievekit.table(name, 5, 5000), np.load("t.npy")
    assert found.dtype == np.int64 and np.array_equal(found, expected)
    assert sievekit.sum_table(name, 5, 5000) == sum(expected.tolist())


@pytest.mark.parametrize("name", ["p.primes", "p.npy", "p.txt", "p.json", "\udcff.u32"])
def test_files(name, folder):
    sievekit.write_primes(2, 2999, folder / name)
    file = sievekit.PrimeFile(name)
    file.verify()
    assert (len(file), file.start, file.stop, file.count(3, 7), file.nth(3)) == (430, 2, 2999, 3, 5)
    assert pickle.loads(pickle.dumps(file)).primes().tolist() == SMALL
    with pytest.raises(FileExistsError, match="force=True"):
        sievekit.write_primes(0, 9, name)
    with pytest.raises(ValueError, match="3001 is missing"):
        file.verify(0, 3001)


def test_games():
    assert not sievekit.solve_wythoff(3, 5) and sievekit.solve_bash(10, 3, misere=True).after == [9]
    assert sievekit.solve_sum(".77", np.array([5])) == (True, [2, 2])
    assert sievekit.sg_value(range(1, 4), 10**18 + 10**9) == 0 and sievekit.sg_value({1, 3, 4}, 5) == 3


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (ValueError, "negative", lambda: sievekit.count(-1, 5)),
        (ValueError, "negative", lambda: sievekit.is_prime(np.array([3, -3]))),
        (ValueError, "whole", lambda: sievekit.count(2.5)),
        (ValueError, "whole", lambda: sievekit.is_prime(np.array([np.nan]))),
        (ValueError, "may have been rounded", lambda: sievekit.count(1e19, 1e19 + 1000)),
        (ValueError, "may have been rounded", lambda: sievekit.is_prime(1e18 + 9)),
        (ValueError, "rounded", lambda: sievekit.primes(2.0**60, 2**60 + 50)),
        (ValueError, r"2\*\*24 or more", lambda: sievekit.is_prime(np.float32(10**8))),
        (TypeError, "indexed_table", lambda: sievekit.table("phi", 9)),
        (TypeError, "indexed_table", lambda: sievekit.tables(["phi"], 9)),
        (TypeError, r"use Game\(moves\)", lambda: sievekit.sg_value({1: [2, 3], 2: [3], 3: []}, 3)),
        (TypeError, "not dict", lambda: sievekit.solve_nim({3: 2, 5: 1})),
        (ValueError, "rounded", lambda: sievekit.is_prime(np.array([1e16, 7]))),
        (ValueError, "rounded", lambda: sievekit.next_prime(float(10**16 + 61))),
        (TypeError, "no stop", lambda: sievekit.primes(start=10)),
        (TypeError, "mask", lambda: sievekit.is_prime(np.ma.array([2, 3], mask=[0, 1]))),
        (OverflowError, r"2\*\*128", lambda: sievekit.count(2**128)),
        (OverflowError, r"2\*\*64", lambda: sievekit.prime_pi(2**64)),
        (OverflowError, r"2\*\*64", lambda: sievekit.table("phi", 2**64, 2**64)),
        (TypeError, "did you mean 'mod'", lambda: sievekit.count(1e6, modulus=4, residue=1)),
        (OverflowError, r"2\*\*128", lambda: sievekit.is_prime([3, 2**128])),
        (OverflowError, "phi", lambda: sievekit.table("phi", 1, 300, dtype="uint8")),
        (TypeError, "integer", lambda: sievekit.count("100")),
        (TypeError, "'thread'", lambda: sievekit.count(100, thread=2)),
        (TypeError, "rule", lambda: sievekit.sg_period(0.77)),
        (ValueError, "choose from", lambda: sievekit.table("psi", 1, 9)),
        (ValueError, "choose from", lambda: sievekit.blocks(9, algorithm="quick")),
        (ValueError, "1", lambda: sievekit.table("phi", 0, 9)),
        (ValueError, "go together", lambda: sievekit.count(9, mod=4)),
        (ValueError, "no prime", lambda: sievekit.next_prime(2**128 - 1)),
        (ValueError, "zero byte", lambda: sievekit.write_primes(0, 9, "a\0b")),
        (MemoryError, "is free", lambda: sievekit.primes(TOP)),
        (MemoryError, "is free", lambda: sievekit.table("mu", 1, TOP)),
        (MemoryError, "is free", lambda: sievekit.sg_table("1", TOP)),
        (MemoryError, "budget", lambda: sievekit.count(1e9, memory="1M")),
        (FileNotFoundError, "none.primes", lambda: sievekit.PrimeFile("none.primes")),
        (ZeroDivisionError, "division", lambda: sievekit.count(10**18, progress=lambda done, total: 1 / 0)),
    ],
)
def test_refusals(error, words, call):
    with pytest.raises(error, match=words):
        call()


def test_a_search_goes_on_beyond_64_bits():
    wanted = [n for n in range(1, 90 << 62, 1 << 62) if sievekit.is_prime(n)]
    assert sievekit.first_primes(len(wanted), mod=2**62, residue=1).tolist() == wanted and len(wanted) >= 3
    assert sievekit.first_primes(1, pattern=[0, 6, 12, 18], consecutive=True).tolist() == [[251, 257, 263, 269]]
    assert sievekit.sum_primes(1e6, tuplet=2) == 3712175155
    with pytest.raises(ValueError, match="consecutive goes with"):
        sievekit.count(100, consecutive=True)


def test_nth_broadcasts_its_starts():
    steps, starts = np.array([[1], [3], [500]]), np.array([10**12, 10**12 + 39, 5000, 2**64 - 10**6], np.uint64)
    for side in ("after", "before"):
        one_by_one = [[sievekit.nth(int(n), **{side: int(x)}) for x in starts] for n in steps.flat]
        assert sievekit.nth(steps, **{side: starts}).tolist() == one_by_one
    assert sievekit.nth([1, 2], after=2**64 - 60).tolist() == [2**64 - 59, 2**64 + 13]
