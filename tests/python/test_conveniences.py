"""What spares a Python loop: arrays, wide numbers, columns, pickles and games of one's own."""

import itertools
import pickle
import pydoc
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import sievekit


def test_arrays_go_wherever_a_number_does():
    numbers = np.random.default_rng(29).integers(3, 10**5, (40, 50))
    primes = sievekit.primes(2e6)
    below = np.searchsorted(primes, numbers, "right")
    assert (sievekit.prime_pi(numbers) == below).all()
    assert (sievekit.nth(numbers) == primes[numbers - 1]).all()
    assert (sievekit.next_prime(numbers) == primes[below]).all()
    assert (sievekit.prev_prime(numbers) == primes[np.searchsorted(primes, numbers) - 1]).all()
    assert (sievekit.LeastFactorTable(1e5)[numbers] == sievekit.indexed_table("spf", 1e5)[numbers]).all()
    assert (sievekit.table_at("mu", numbers) == sievekit.indexed_table("mu", 1e5)[numbers]).all()
    assert (np.flatnonzero(sievekit.prime_mask(1000, 2e6)) + 1000 == primes[168:]).all()
    assert sievekit.nth([1, 2], after=[10, 2**64]).tolist() == [11, 2**64 + 37]
    assert sievekit.prime_pi([]).tolist() == []


def test_factors_with_exponents():
    numbers = [1, 12, 2, 2, 2**100 * 3, 0]
    found = sievekit.factor(numbers, exponents=True)
    assert [found.of(i) for i in range(6)] == [{}, {2: 2, 3: 1}, {2: 1}, {2: 1}, {2: 100, 3: 1}, {}]
    assert sievekit.factor(numbers).lists() == [sievekit.factor(n) for n in numbers]
    assert sievekit.factor_range(8, 9, exponents=True).exponents.tolist() == [3, 2]


@pytest.mark.parametrize("start", [2**64 - 5000, 10**30, 2**128 - 10_001])
def test_the_same_functions_take_wide_numbers(start):
    stop = start + 10_000
    expected = [n for n in range(start, stop + 1) if n % 2 and pow(2, n - 1, n) == pow(3, n - 1, n) == 1]
    assert sievekit.primes(start, stop).tolist() == expected
    assert (sievekit.count(start, stop), sievekit.sum_primes(start, stop)) == (len(expected), sum(expected))
    assert sievekit.sum_every(start, stop, step=3000).sums[-1] == sum(expected)
    assert list(itertools.islice(sievekit.PrimeIterator(start), len(expected))) == expected
    assert sievekit.first_primes(50, start).tolist() == expected[:50]
    assert sievekit.next_prime(expected[:-1]).tolist() == expected[1:] and sievekit.is_prime(expected).all()
    assert np.concatenate(list(sievekit.blocks(start, stop, size=7))).tolist() == expected
    pairs = sievekit.blocks(start, stop, size=7, offsets=True)
    assert [origin + offset for origin, block in pairs for offset in block.tolist()] == expected
    assert sievekit.gaps(start, stop, least=1).primes.tolist() == expected[:-1]
    sievekit.write_primes(start, stop, "p.primes")
    file = sievekit.PrimeFile("p.primes")
    assert list(file) == expected and file[-1] == expected[-1] and expected[9] in file


def test_results_are_frames_and_pickles():
    race = sievekit.count_every(3, 20, step=10, modulus=4)
    assert pd.DataFrame(race).to_dict("list") == {
        "keys": [10, 10, 20, 20],
        "residues": [1, 3, 1, 3],
        "counts": [1, 2, 3, 4],
    }
    assert pd.DataFrame(sievekit.gaps(10)).to_dict("list") == {"primes": [2, 3], "sizes": [1, 2]}
    assert pd.DataFrame(sievekit.gap_histogram(100)).shape == (5, 2)
    keys, counts = sievekit.count_by_residue(100, modulus=4)
    assert dict(zip(keys, counts, strict=True)) == {1: 11, 2: 1, 3: 13}
    for result in [
        race,
        sievekit.gaps(100),
        sievekit.factor([12]),
        sievekit.sg_stats("kayles", 99),
        sievekit.machine(),
    ]:
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    assert pickle.loads(pickle.dumps(sievekit.LeastFactorTable(1000)))[899] == 29


def test_a_newcomer_s_first_tries():
    assert sievekit.primes(stop=30).tolist() == sievekit.primes(30).tolist()
    assert subprocess.check_output([sys.executable, "-m", "sievekit", "count", "100"], text=True) == "25\n"
    assert "primes(start=None, stop=None, *, dtype=None, **options)" in pydoc.plain(pydoc.render_doc(sievekit.primes))


def test_a_game_of_one_s_own():
    def kayles(heaps):
        for place, heap in enumerate(heaps):
            for rest in {max(heap - 1, 0), max(heap - 2, 0)}:
                for left in range(rest // 2 + 1):
                    yield tuple(sorted(filter(None, [*heaps[:place], left, rest - left, *heaps[place + 1 :]])))

    game = sievekit.Game(kayles)
    assert [game.value((heap,)) for heap in range(1, 13)] == sievekit.sg_table("kayles", 12)[1:].tolist()
    graph = sievekit.Game({"a": ["b", "c"], "b": ["c"]})
    assert (graph.value("a"), graph.winning_moves("a"), graph.sum_moves("ab")) == (2, ["c"], [["b", "b"]])
    assert sievekit.Game(lambda n: [n - 1] * (n > 0)).value(100_001) == 1
    with pytest.raises(ValueError, match="cycle"):
        sievekit.Game({1: [2], 2: [1]}).value(1)
    with pytest.raises(KeyError):
        graph.value("z")


def test_games_of_two_heaps_and_misere_play():
    def queen(cell):
        a, b = cell
        return [
            (a - i * x, b - i * y)
            for x, y in [(1, 0), (0, 1), (1, 1)]
            for i in range(1, max(a, b) + 1)
            if i * x <= a and i * y <= b
        ]

    table, game, misere = sievekit.sg_table("wythoff", (9, 14)), sievekit.Game(queen), sievekit.Game(queen, misere=True)
    assert table.tolist() == [[game.value((a, b)) for b in range(15)] for a in range(10)]
    assert sievekit.sg_table("wythoff", 3).shape == (4, 4) and sievekit.sg_value("wythoff", (7, 7)) == 5
    assert table[sievekit.sg_stats("wythoff", (9, 14)).max_at] == table.max()
    cold = [[a, b] for a in range(10) for b in range(10) if misere.value((a, b)) == 0]
    assert sievekit.cold_heaps("wythoff", 9, misere=True).tolist() == cold
    assert sievekit.sum_moves("wythoff", [(3, 5), (2, 7)]) == sorted(game.sum_moves([(3, 5), (2, 7)]))
    assert (
        sievekit.solve_sum("wythoff", [(1, 2)], misere=True).after
        == sorted(misere.winning_moves((1, 2)))[:1]
        == [(0, 1)]
    )
    assert sievekit.solve_wythoff(1, 2, misere=True).after == [0, 1]
    with pytest.raises(ValueError, match="do not add"):
        misere.sum_value([(1, 2), (3, 4)])
    with pytest.raises(ValueError, match="do not add"):
        sievekit.Game({2: [sievekit.Parts(1, 1)]}, misere=True).value(2)
    assert sievekit.Game({3: [sievekit.Parts(1, 2), 0], 2: [1, 0], 1: [0]}).sum_moves([3, 2, 1]) == [
        [1, 2, 2, 1],
        [3, 0, 1],
    ]


@pytest.mark.parametrize(
    ("name", "items", "text"),
    [("pattern", [0, 2], "3 5\n5 7\n"), ("forms", [(2, 1)], "2 5\n3 7\n")],
)
def test_a_selection_may_be_an_iterator_where_it_is_read_twice(folder, name, items, text):
    def once():
        return {name: iter(items)}

    assert sievekit.arrow_primes(1000, **once()).read_all().num_rows == sievekit.count(1000, **{name: items})
    assert sievekit.first_primes(0, **once()).shape == (0, 2)
    far = (2**64, 2**64 + 10**5)
    assert sievekit.sum_over_primes(lambda rows: rows[:, 0] > 0, *far, **once()) == sievekit.count(*far, **once()) > 0
    (folder / "matches.txt").write_text(text)
    file = pickle.loads(pickle.dumps(sievekit.PrimeFile("matches.txt", **once())))
    assert len(file) == 2
    with pytest.raises(TypeError, match="mappings"):
        sievekit.arrow_primes(1000, **{name: dict.fromkeys(items)})
