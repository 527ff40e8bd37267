"""Each front end has what the others have, and Python's forms of it give the command line's results."""

import json
import operator
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import sievekit

COMMAND = Path(sys.executable).with_name("sievekit")
HEADERS = Path(__file__).parents[2] / "engine/include/sievekit"

# A command or one of its options, and its name in Python, C++ and C. C has less for files and games.
FEATURES = """
count                count                   count_primes           count_primes
count --tuplet       count                   count_matches          count_tuplets
count --pattern      Selection               Pattern                pattern_new
count --forms        Selection               with_forms             pattern_new_forms
count --consecutive  Selection               consecutive            pattern_set_consecutive
list --dry-run       forecast                forecast_matches       wide_forecast_matches
count --mod          count_by_residue        count_by_residue       count_by_residue
count --residue      Selection               congruent              pattern_set_class
count --every        count_every             count_every            for_each_running_total
count --dry-run      plan                    plan_count_matches     -
pi                   prime_pi                prime_pi               prime_pi
pi --mod             count_by_residue        count_by_residue       count_by_residue
pi --residue         Selection               congruent              pattern_set_class
list                 blocks                  for_each_prime_block   for_each_prime_block
list --first         first_primes            first_primes           first_primes
list --shard         write_primes            shard                  shard
gaps --shard         gaps                    shard_gaps             shard_gaps
count --checkpoint   count                   Options                -
list --split         write_primes            write_primes           -
list --index-from    write_primes            write_primes           -
sum                  sum_primes              sum_primes             sum_primes
sum --every          sum_every               RunningTotals          for_each_running_total
nth --after          nth                     nth_prime_after        nth_prime_after
nth --before         nth                     nth_prime_before       nth_prime_before
next                 next_prime              next_prime             next_prime
prev                 prev_prime              prev_prime             prev_prime
is-prime             is_prime                is_prime               is_prime
factor --exponents   factor                  factor                 factor
gaps --min           gaps                    for_each_gap           for_each_gap
gaps --first         gaps                    for_each_first_gap     for_each_gap
gaps --merit         Gaps.merits             plan_write_gaps        -
gaps --histogram     gap_histogram           gap_histogram          gap_histogram
table                write_table             fill_table             fill_table
table --sum          sum_table               sum_table              sum_table
table --every        sum_table_every         RunningTableSums       for_each_running_table_sum
file info --from     PrimeFile               PrimeFile              file_open
file info --column   PrimeFile               Input                  -
file verify --range  PrimeFile.verify        verify                 file_verify
file verify --quick  PrimeFile.check         check                  -
file count           PrimeFile.count         count                  file_count
file list            PrimeFile.primes        primes                 file_fill
file nth             PrimeFile.nth           nth                    file_nth
file next            PrimeFile.next_prime    next_prime             -
file prev            PrimeFile.prev_prime    prev_prime             -
file is-prime        PrimeFile.__contains__  is_prime               -
file extend          PrimeFile.extend        extend                 -
file convert         PrimeFile.write         write                  -
file merge           merge_files             merge                  -
game bash --misere   solve_bash              solve_bash             solve_bash
game wythoff         wythoff_moves           solve_wythoff          solve_wythoff
game nim --moves     nim_moves               for_each_nim_move      -
game sum             solve_sum               solve_sum              solve_sum
game sum --count-moves  count_sum_moves      count_sum_moves        -
game graph           Game.sum_moves          for_each_winning_move  -
sg graph --header    Game.value              GameGraph              -
sg table             write_sg_table          write_sg_table         fill_sg_table
sg at                sg_value                sg_value               sg_value
sg period --limit    sg_period               sg_period              sg_period
sg stats --checkpoint  sg_stats              with_checkpoint        -
sg cold --count      count_cold_heaps        count_cold_heaps       -
info                 machine                 machine                -
"""
ROWS = [re.split(r"  +", line) for line in FEATURES.strip().splitlines()]
ONLY_FOR_PROGRAMS = {"bench", "stress", "--dist", "--help", "--resume", "--judge", "--layout", "--answers"}


def run(arguments):
    return subprocess.check_output([COMMAND, *arguments.split()], text=True)


def rows(arguments):
    return [[int(word) for word in line.split()] for line in run(arguments).splitlines()]


def offered(prefix=""):
    """The commands, and their own options."""
    text = run(f"{prefix} --help")
    section = re.search(r"^(Commands):\n((?:  .*\n)+)", text, re.MULTILINE) or re.search(
        r"^(Options):\n((?:  .*\n)+)", text, re.MULTILINE
    )
    names = set(re.findall(r"^  (?:-\w,)?(\S+)", section[2], re.MULTILINE)) - ONLY_FOR_PROGRAMS if section else set()
    if section and section[1] == "Commands":
        return set().union(*(offered(f"{prefix} {name}".strip()) for name in names))
    return {prefix, *names}


def test_no_front_end_falls_behind():
    assert offered() == {word for row in ROWS for word in re.split(r" (?=--)", row[0])}
    cpp, c = (
        "".join(path.read_text() for path in HEADERS.glob("*.hpp")),
        "".join(path.read_text() for path in HEADERS.glob("*.h")),
    )
    for _, in_python, in_cpp, in_c in ROWS:
        assert operator.attrgetter(in_python)(sievekit)
        assert re.search(rf"\b{in_cpp}(\(| [{{=])", cpp), in_cpp
        assert in_c == "-" or f"sievekit_{in_c}(" in c, in_c


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("--tuplet 3", {"tuplet": 3}),
        ("--forms 2n+1", {"forms": [(2, 1)]}),
        ("--pattern 0,300000 --mod 10 --residue 1", {"pattern": [0, 300_000], "mod": 10, "residue": 1}),
        ("--mod 1000 --residue 7", {"mod": 1000, "residue": 7}),
    ],
)
def test_matches_in_blocks_and_in_files(flags, keywords):
    expected = rows(f"list 50 2e6 {flags}")
    found = list(sievekit.blocks(50, 2e6, size=77, **keywords))
    assert {len(block) for block in found[:-1]} == {77}
    assert np.concatenate(found).reshape(len(expected), -1).tolist() == expected
    assert sievekit.first_primes(99, 50, dtype="int32", **keywords).reshape(99, -1).tolist() == expected[:99]
    sievekit.write_primes(50, 2e6, "matches.txt", **keywords)
    assert Path("matches.txt").read_text() == run(f"list 50 2e6 {flags}")
    if "forms" not in keywords:
        file = pickle.loads(pickle.dumps(sievekit.PrimeFile("matches.txt", **keywords)))
        assert list(file) == [row[0] for row in expected] and len(file.primes()) == len(expected)


def test_gaps_and_statistics():
    for flags, keywords in [("", {}), ("--min 80", {"least": 80}), ("--first", {"first": True})]:
        found = sievekit.gaps(1e6, **keywords)
        assert list(map(list, zip(found.sizes, found.primes, strict=True))) == rows(f"gaps 1e6 {flags}")
    assert sievekit.gaps(200).merits[-1] == pytest.approx(2.9615, abs=1e-4)
    assert sievekit.sg_stats("officers", 1e5, checkpoint="saved").rare[2:] == (1584, 20627) and Path("saved").exists()
    assert sievekit.sg_value("1..1e18", 5e9) == 5 * 10**9


def test_tables_and_factors_agree():
    spf, table = sievekit.indexed_table("spf", 5000), sievekit.LeastFactorTable(5000)
    listed, sieved = sievekit.factor(np.arange(1, 5001), threads=3), sievekit.factor_range(5000)
    assert listed.offsets.tolist() == sieved.offsets.tolist() and listed.factors.tolist() == sieved.factors.tolist()
    for n in range(2, 5001):
        assert spf[n] == table[n] == sievekit.factor(n)[0] == listed.factors[listed.offsets[n - 1]]
    assert [part.tolist() for part in sievekit.factor([])] == [[0], []]
    parts = [block["phi"] for _, block in sievekit.table_blocks(["phi", "mu"], 7, 5000, size=999)]
    sievekit.write_table("phi", 7, 5000, "phi.npy")
    assert np.concatenate(parts).tolist() == np.load("phi.npy").tolist()


def test_a_file_is_a_sequence():
    for part in (1, 2):
        sievekit.write_primes(0, 1e6, f"{part}.primes", shard=(part, 2))
    sievekit.merge_files(["2.primes", "1.primes"], "all.primes")
    file, expected = sievekit.PrimeFile("all.primes").extend(2e6), sievekit.primes(2e6).tolist()
    assert list(file) == expected and (file[0], file[-1]) == (2, expected[-1])
    for part in [slice(5), slice(-3, None), slice(90, 10, -7), slice(10, 99, 8), slice(9, 2)]:
        assert file[part].tolist() == expected[part]
    assert 97 in file and 91 not in file and (file.next_prime(97), file.prev_prime(97)) == (101, 89)
    with pytest.raises(IndexError):
        file[len(expected)]
    with pytest.raises(ValueError, match="2000000"):
        operator.contains(file, 2_000_003)
    file.write("part.txt", 10, 20)
    assert Path("part.txt").read_text() == "11\n13\n17\n19\n"


def test_the_iterator_ends_at_both_ends():
    assert list(sievekit.PrimeIterator(2**128 - 200)) == [2**128 - 173, 2**128 - 159]
    with pytest.raises(StopIteration):
        sievekit.PrimeIterator(1).prev()


def test_a_plan_is_that_of_a_dry_run_and_does_nothing():
    plan = sievekit.plan(sievekit.write_primes, 10**18, 10**18 + 10**10, "p.txt", threads=2)
    stated = json.loads(run("list 1e18 --dist 1e10 -o p.txt -t 2 --dry-run --json"))
    assert (", then ".join(plan.methods), *plan[1:]) == tuple(stated.values()) and not Path("p.txt").exists()
    assert "formula" in sievekit.plan(sievekit.count, 1e15).methods[0]
    with pytest.raises(TypeError, match="takes one of count, "):
        sievekit.plan(sievekit.is_prime, 7)


def test_parts_must_all_be_there_unless_less_is_meant(tmp_path):
    parts = [tmp_path / f"part-{index}.txt" for index in (1, 2)]
    for index, part in enumerate(parts, 1):
        sievekit.write_primes(1, 300, part, shard=(index, 3))
    for files in (parts, [sievekit.PrimeFile(part) for part in parts]):
        with pytest.raises(ValueError, match="none has 201 to 300"):
            sievekit.merge_files(files, tmp_path / "all.txt", force=True)
        sievekit.merge_files(files, tmp_path / "all.txt", 1, 200, force=True)
        assert list(sievekit.PrimeFile(tmp_path / "all.txt")) == sievekit.primes(200).tolist()
