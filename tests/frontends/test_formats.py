"""Each format is what its name says, and its columns have the types that suit their values."""

import csv
import gzip
import json
import zlib
from pathlib import Path

import numpy as np
import pytest
from conftest import visible_names


def json_rows(sievekit, job, stdin=b""):
    return [json.loads(line) for line in sievekit(f"{job} --json", stdin).splitlines()]


@pytest.mark.parametrize(
    ("job", "rows"),
    [
        ("list 3", [{"prime": 2}, {"prime": 3}]),
        ("list --first 1", [{"prime": 2}]),
        ("list 5 --tuplet 2", [{"primes": [3, 5]}]),
        ("list 2^53-111 2^53-1", [{"prime": 2**53 - 111}]),
        ("list 2^53-111 2^53", [{"prime": str(2**53 - 111)}]),
        ("list 2 2 --forms 2n+1", [{"primes": [2, 5]}]),
        ("gaps 100 126", [{"gap": 2, "prime": 101}, {"gap": 4, "prime": 103}]),
        ("gaps 2^60 --dist 100 --histogram", [{"gap": 58, "count": 1}]),
        ("count 1e18 --dist 5 --mod 4", [{"residue": 3, "count": 1}]),
        ("table tau,mu 1 1", [{"n": 1, "tau": 1, "mu": 1}]),
        ("table tau,phi 2^53 2^53", [{"n": str(2**53), "tau": 54, "phi": str(2**52)}]),
        ("table sigma 2^52 2^52", [{"n": 2**52, "sigma": str(2**53 - 1)}]),
        ("table factors 6 6", [{"n": 6, "factors": [2, 3]}]),
        ("table mu 10 --sum --every 10", [{"x": 10, "sum": -1}]),
        ("sum 2e9 --every 2e9", [{"x": 2 * 10**9, "sum": "95673602693282040"}]),
        ("sg cold 1 1", [{"heap": 0}]),
        ("factor 1 6", [{"n": 1, "factors": []}, {"n": 6, "factors": [2, 3]}]),
        ("factor 2 2^53+5", [{"n": "2", "factors": ["2"]}, {"n": str(2**53 + 5), "factors": [str(2**53 + 5)]}]),
        ("is-prime 9", [{"n": 9, "prime": False}]),
        ("is-prime 2 2^53", [{"n": "2", "prime": True}, {"n": str(2**53), "prime": False}]),
        ("game nim 1 2", [{"winner": "first", "after": [1, 1]}]),
        ("game nim 1 2^53", [{"winner": "first", "after": ["1", "1"]}]),
    ],
)
def test_a_column_holds_numbers_if_its_bound_is_exact_in_a_double(sievekit, job, rows):
    assert json_rows(sievekit, job) == rows


def test_a_single_result_goes_by_its_own_value(sievekit):
    assert json_rows(sievekit, "count 1e18 --dist 5") == [{"count": 1}]
    assert json_rows(sievekit, "prev 2^53") == [{"prime": 2**53 - 111}]
    assert json_rows(sievekit, "next 2^53") == [{"prime": str(2**53 + 5)}]
    assert json_rows(sievekit, "sum 2^64-1000 2^64-1") == [{"sum": "387381625547900573443"}]
    assert json_rows(sievekit, "table mu,phi 10 --sum") == [{"mu": -1, "phi": 32}]


def test_answers_to_standard_input_have_no_bound(sievekit):
    assert json_rows(sievekit, "factor", b"6") == [{"n": "6", "factors": ["2", "3"]}]
    assert json_rows(sievekit, "is-prime", b"6") == [{"n": "6", "prime": False}]


@pytest.mark.parametrize(
    ("job", "key"), [("list", "prime"), ("gaps --min 2", "prime"), ("table mu", "n"), ("table factors", "n")]
)
def test_all_shards_have_the_same_types(sievekit, job, key):
    rows = json_rows(sievekit, f"{job} 2^53-1000 2^53+1000 --shard 1/4")
    assert {type(row[key]) for row in rows} == {str}


@pytest.mark.parametrize("job", ["list 3e6", "list 1", "list 100 --tuplet 3", "table mu 1e5", "gaps 1000", "factor 6"])
def test_json_is_one_array_of_the_rows_of_jsonl(sievekit, folder, job):
    sievekit(f"{job} -o rows.jsonl")
    sievekit(f"{job} -o rows.json -t 3")
    assert (folder / "rows.jsonl").read_text() == sievekit(f"{job} --json")
    rows = [json.loads(line) for line in (folder / "rows.jsonl").read_text().splitlines()]
    assert json.loads(sievekit(f"{job} --format json")) == json.loads((folder / "rows.json").read_text()) == rows


def test_a_single_result_is_one_object(sievekit, folder):
    sievekit("count 100 -o count.json")
    assert json.loads((folder / "count.json").read_text()) == {"count": 25}


@pytest.mark.parametrize("count", [0, 1, 5, 300_000])
def test_the_first_so_many_end_their_array(sievekit, count):
    rows = json.loads(sievekit(f"list --first {count} --format json"))
    assert [row["prime"] for row in rows] == [int(word) for word in sievekit(f"list --first {count}").split()]


@pytest.mark.parametrize(
    ("job", "dtype"),
    [
        ("list 1e5", "int64"),
        ("list 24 28", "int64"),
        ("list 1e5 --tuplet 3", "int64"),
        *[(f"table {name} 1e3", "int64") for name in ("spf", "gpf", "phi", "sigma")],
        *[(f"table {name} 1e3", "uint8") for name in ("omega", "bigomega")],
        *[(f"table {name} 1e3", "int8") for name in ("mu", "liouville")],
        ("list 2^63-200 2^63-1", "int64"),
        ("list 2^63-200 2^63", "uint64"),
        ("list --first 5 1e18", "int64"),
        ("list 1 2^63 --shard 1/1e18", "uint64"),
        ("table sigma 2^61 --dist 3", "uint64"),
        ("table tau 1e3", "uint32"),
        ("sg table .77 1e5", "uint32"),
    ],
)
def test_numpy_loads_our_arrays(sievekit, job, dtype):
    sievekit(f"{job} -o out.npy")
    array = np.load("out.npy")
    rows = [[int(word) for word in line.split()] for line in sievekit(job).splitlines()]
    assert array.dtype == dtype
    assert array.tolist() == (rows if "tuplet" in job else [row[-1] for row in rows])


def test_text_formats(sievekit):
    assert sievekit("list 5 --format bfile") == "1 2\n2 3\n3 5\n"
    assert sievekit("list 7 --tuplet 2 --format csv") == "p1,p2\n3,5\n5,7\n"
    assert sievekit("gaps 12 --format csv") == "gap,prime\n1,2\n2,3\n4,7\n"
    assert sievekit("gaps 12 --histogram --format csv") == "gap,count\n1,1\n2,2\n4,1\n"
    assert sievekit("table mu 9 10 --format csv") == "n,mu\n9,0\n10,1\n"
    assert sievekit("table factors 12 12 --format csv") == "n,factors\n12,2 2 3\n"
    assert sievekit("sg table 1 1 --json") == '{"heap":0,"value":0}\n{"heap":1,"value":1}\n'


@pytest.mark.parametrize(
    "job", ["list 100", "list 100 --tuplet 3", "table phi,mu 20", "gaps 100 --merit", "factor 1 12", "sg cold 1 9"]
)
def test_files_are_what_their_names_say(sievekit, job):
    for name in ("t.tsv", "t.ndjson", "t.gzip", "t.csv.gzip"):
        sievekit(f"{job} -o {name}")
    as_csv = sievekit(f"{job} --format csv")
    tabbed = Path("t.tsv").read_text().splitlines()
    assert list(csv.reader(tabbed, delimiter="\t")) == list(csv.reader(as_csv.splitlines()))
    assert Path("t.ndjson").read_text() == sievekit(f"{job} --json")
    assert gzip.decompress(Path("t.gzip").read_bytes()).decode() == sievekit(job)
    assert gzip.decompress(Path("t.csv.gzip").read_bytes()).decode() == as_csv


@pytest.mark.parametrize("name", ["p.tsv", "p.ndjson", "p.csv.gzip", "p.json"])
@pytest.mark.parametrize("selection", ["", "--tuplet 2"])
def test_those_files_are_read_and_extended(sievekit, name, selection):
    sievekit(f"list 1000 {selection} -o {name}")
    assert sievekit(f"file list {name} {selection}") == sievekit(f"list 1000 {selection}")
    sievekit(f"file extend {name} 1e5 {selection}")
    sievekit(f"list 1e5 {selection} -o fresh-{name}")
    assert Path(name).read_bytes() == Path(f"fresh-{name}").read_bytes()


@pytest.mark.parametrize(("name", "edge"), [("p.jsonl", "2^53"), ("p.npy", "2^63")])
def test_extending_past_an_edge_changes_the_type(sievekit, name, edge):
    sievekit(f"list {edge}-1000 {edge}-1 -o {name}")
    sievekit(f"file extend {name} {edge}+1000")
    sievekit(f"list {edge}-1000 {edge}+1000 -o fresh-{name}")
    assert Path(name).read_bytes() == Path(f"fresh-{name}").read_bytes()


def test_factor_has_the_csv_of_table_factors(sievekit):
    assert sievekit("factor --format csv", b"1 2 3\n4\n") == sievekit("table factors 4 --format csv")
    assert sievekit("factor 720 --exponents --format csv") == "n,factors\n720,2^4 3^2 5\n"


def frames_of(path):
    rest = Path(path).read_bytes()
    while rest:
        decoder = zlib.decompressobj(31)
        yield decoder.decompress(rest)
        rest = decoder.unused_data


@pytest.mark.parametrize("job", ["list 1e7", "list 1e7 --format json", "table phi 3e5", "gaps 5e6 --min 2"])
def test_a_frame_ends_with_a_row(sievekit, job):
    sievekit(f"{job} -o out.gz")
    frames = list(frames_of("out.gz"))
    assert len(frames) > 2 and all(frame.endswith(b"\n") for frame in frames)
    assert b"".join(frames).decode() == sievekit(job)


def test_a_frame_ends_with_a_binary_row(sievekit):
    sievekit("list 3e8 --tuplet 3 -o out.u64.gz")
    sizes = [len(frame) for frame in frames_of("out.u64.gz")]
    assert len(sizes) > 2 and all(size % 24 == 0 for size in sizes)


@pytest.mark.parametrize(
    ("job", "name", "kib"),
    [
        ("list 1e6", "p.txt.gz", 16),
        ("list 5e7", "p.txt.zst", 1500),
        ("list 1e18 --dist 1e7", "p.jsonl.gz", 100),
        ("list 1e8 --tuplet 2", "p.u64.zst", 300),
        ("list 1e30 --dist 1e6", "p.csv.gz", 8),
        ("list 2e7 --mod 30 --residue 1", "p.bfile.gz", 200),
        ("list 3e7 --forms 2n+1", "p.txt.gz", 200),
    ],
)
def test_split_counts_compressed_bytes(sievekit, job, name, kib):
    sievekit(f"{job} -o {name} --split {kib}K")
    sizes = [Path(part).stat().st_size / 1024 for part in visible_names()]
    assert len(sizes) > 1 and kib / 2 < max(sizes) <= kib


@pytest.mark.parametrize(
    ("selection", "first"), [("--tuplet 2", [3, 5]), ("--mod 4 --residue 3", 3), ("--forms 2n+1", [2, 5])]
)
def test_the_first_few_matches_are_numbers(sievekit, selection, first):
    assert list(json.loads(sievekit(f"list --first 1 {selection} --json")).values()) == [first]
    sievekit(f"list --first 10 {selection} -o p.npy")
    assert np.load("p.npy").dtype == np.int64
