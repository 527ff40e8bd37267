"""Long searches that are interrupted, and contest input."""

import json
import re
import shutil
import time
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[1] / "fixtures"


def kill_when(child, path, size):
    while not (path.exists() and path.stat().st_size > size):
        assert child.poll() is None
        time.sleep(0.01)
    child.kill()


def test_a_killed_search_goes_on_from_its_checkpoint(sievekit, folder):
    with sievekit.start("sg stats officers 1e9 --checkpoint saved") as child:
        kill_when(child, folder / "saved", 100_000)
    assert sievekit("sg table officers 3e5 --checkpoint saved") == sievekit("sg table .6 3e5")
    assert "checkpoint of" in sievekit.refusal("sg stats .16 1000 --checkpoint saved", 1)


def test_a_checkpoint_of_format_1_is_read_and_extended(sievekit, folder):
    saved = Path(shutil.copy(FIXTURES / "v1-officers.checkpoint", folder))
    before = saved.read_bytes()
    assert sievekit(f"sg table .6 900 --checkpoint {saved}") == sievekit("sg table .6 900")
    assert saved.read_bytes() == before
    assert sievekit(f"sg table .6 2e4 --checkpoint {saved}") == sievekit("sg table .6 2e4")
    assert saved.read_bytes().startswith(before)
    assert saved.stat().st_size > 20_000


@pytest.mark.parametrize("name", ["values.txt", "values.csv", "values.json", "values.npy"])
def test_a_table_is_resumed_from_its_own_values(sievekit, folder, name):
    with sievekit.start(f"sg table .6 1e6 -o {name}") as child:
        kill_when(child, folder / f"{name}.partial", 1_000_000)
    sievekit(f"sg table .6 1e6 -o {name} --resume")
    sievekit(f"sg table .6 1e6 -o whole-{name}")
    assert (folder / name).read_bytes() == (folder / f"whole-{name}").read_bytes()


def test_stats_give_the_rare_heaps_as_the_published_tables_do(sievekit):
    officers = json.loads(sievekit("sg stats .6 1e5 --json"))
    assert (officers["rare"], officers["last_rare"]) == (1584, 20627)
    assert json.loads(sievekit("sg stats .104 1e5 --json"))["rare"] == 20


@pytest.mark.parametrize(
    ("game", "text", "layout"),
    [
        ("wythoff", b"3 5\n2 9\n", "eof"),
        ("bash", b"8 3\n9 3\n0 0\n", "zero"),
        ("nim", b"2\n2\n5 5\n3\n1 1 1\n", "cases"),
    ],
)
def test_input_in_another_layout_is_named(sievekit, game, text, layout):
    assert f"--layout {layout}" in sievekit.refusal(f"game {game} --judge", 1, text)


@pytest.mark.parametrize("play", ["", "--misere"])
def test_the_judge_of_nim_agrees_with_the_solver(sievekit, play):
    games = [[1] * 5000, [1] * 5001, [2, *[1] * 5000, 2], [0], [3, 1, 2], [2, *[0] * 9000]]
    text = "".join(f"{len(heaps)} {' '.join(map(str, heaps))}\n" for heaps in games)
    winners = [sievekit(f"game nim {' '.join(map(str, heaps))} {play}").split()[0] for heaps in games]
    assert sievekit(f"game nim --judge --layout eof --answers first,second {play}", text.encode()).split() == winners


@pytest.mark.parametrize(
    "edges",
    [
        b"0 1\n0 2\n1 2\n4 0\n",
        b"\xef\xbb\xbffrom,to\r\n0,1\r\n\r\n0,2\r\n1,2\r\n4,0",
        b"0\t1\n0\t2\n1\t2\n4\t0\n0\t1\n",
        b"To,From\n1,0\n2,0\n2,1\n0,4\n",
        b'My game\n"target";"source"\n1;0\n2;0\n2;1\n0;4\n',
    ],
)
def test_a_graph_as_people_save_it(sievekit, edges):
    assert sievekit("sg graph -", edges) == "0 2\n1 1\n2 0\n3 0\n4 0\n"
    assert sievekit("game graph - 0 1", edges) == "first\n1 1\n"


@pytest.mark.parametrize(
    ("edges", "words"),
    [
        (b"0 1\n1 2\n2 1\n", "cycle"),
        (b"0 1\n2\n", "line 2"),
        (b"0 1\n1 2 3\n", "line 2"),
        (b"0,1\n#DIV/0!,2\n", "line 2: '#DIV/0!' is a spreadsheet's error"),
        (b"from,to\nA,C#\nC,D\n", "line 2: this # may be part of a name"),
        (b'from,to\nA,"B\n', "line 2: 'A,\"B' has a quote that is not closed"),
        (b"3\na b\nb c\n", "line 1: counts can stand only above vertices that are numbers"),
        *(
            (f"x -> a\n{line}\n".encode(), f"line 2: '{line}' may have another kind of arrow")
            for line in ["a --> b", "a <-> b", "a ->> b", "a -> b, c", "a -> {b c}", "a -> b [label=x];", "a -> b:x"]
        ),
        (b"a: b\nb: c\n", "line 1: 'a: b' may have"),
        (b"a: b, c\n", "line 1: 'a: b, c' may have"),
    ],
)
def test_a_wrong_graph_is_refused(sievekit, edges, words):
    assert words in sievekit.refusal("sg graph -", 1, edges)


@pytest.mark.parametrize(
    ("edges", "start", "end"),
    [
        ('from,to\n"#1","C#" # a remark\n', "#1", "C#"),
        ("from,to\nLevel 1: start,a --> b\n", "Level 1: start", "a --> b"),
        ("start -> (1, 2)\n", "start", "(1, 2)"),
        ("[1, 2] -> [0, 2];\n", "[1, 2]", "[0, 2]"),
        ('a -> "b, c"\n', "a", "b, c"),
    ],
)
def test_a_name_may_have_any_mark_where_that_is_plain(sievekit, edges, start, end):
    rows = sievekit("sg graph - --json", edges.encode()).splitlines()
    assert [tuple(json.loads(row).values()) for row in rows] == [(start, 1), (end, 0)]


def test_a_spreadsheets_error_among_moves_is_no_comment(sievekit, folder):
    (folder / "moves.csv").write_text("1\n#N/A\n4\n")
    assert "line 2: '#N/A' is a spreadsheet's error" in sievekit.refusal("sg at @moves.csv 9", 1)


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ("--header counts", "3 3\n0 1\n0 2\n1 2"),
        ("--header counts", "A title\n3 3\n0 1 7\n0 2 7\n1 2 7"),
        ("--header columns", "0,1\n0,1\n0,2\n1,2"),
        ("--header columns", "node1,node2,cost\n0,1,5\n0,2,5\n1,2,5"),
        ("--header none", "1 2\n0 1\n0 2"),
        ("", "3\n3\n0 1\n0 2\n1 2"),
        ("", "3\n0 -> 1\n0->2\n1 -> 2;"),
        ("", "To Node,From Node\n1,0\n2,0\n2,1"),
        ("", "TargetId\tSourceId\tWeight\n1\t0\t4\n2\t0\t4\n2\t1\t4"),
        ("", "source,target,weight\n0,1,1\n0,2,0.5\n1,2,"),
        ("", "from to weight\n0 1 5\n0 2 5\n1 2 5"),
        ("", "0 1 {}\n0 2 {'weight': 3, 'age': 2}\n1 2 0.5"),
    ],
)
def test_headers_counts_and_further_columns(sievekit, options, text):
    assert sievekit(f"sg graph - {options}", text.encode()) == "0 2\n1 1\n2 0\n"


@pytest.mark.parametrize(
    ("options", "text", "words"),
    [
        ("", "4 3\n1 2\n2 3\n1 4", "line 1: '4 3' may be an edge"),
        ("", "n m\n4 3\n1 2\n2 3\n1 4", "line 2: '4 3' may be an edge"),
        ("--header counts", "4 3\n1 2\n2 3", "2 edges follow"),
        ("", "2\n2\n1 2\n2 3", "the largest vertex is 3"),
        ("", "0 1 2\n1 2 3", "'from to weight'"),
        ("", "Some adjacency lists\n0 1 2\n1 2", "a vertex with its successors"),
        ("", "9,\n0,1", "'9,' is not an edge"),
        ("", "0 -> 1 -> 2", "is not an edge"),
        ("", "target,node\n1,0", "the two ends of a move"),
        ("", "id,source,target\n7,0,1", "the two ends of a move"),
        ("--header none", "to,from\n1,0", "is not an edge"),
    ],
)
def test_a_graph_that_could_be_misread_is_refused(sievekit, options, text, words):
    assert words in sievekit.refusal(f"sg graph - {options}", 1, text.encode())


@pytest.mark.memory
@pytest.mark.parametrize("spacing", [1, 1000])
def test_a_graph_fits_the_memory_that_its_refusal_names(sievekit, spacing):
    Path("g.txt").write_text("".join(f"{spacing * (n + 1)} {spacing * n}\n" for n in range(600_000)))
    least = re.search(r"needs at least (\d+) MiB", sievekit.refusal("game graph g.txt 0 --memory 10M", 1))[1]
    assert sievekit.peak_mib(f"game graph g.txt 0 --memory {least}M") <= int(least)


@pytest.mark.parametrize("game", ["squares 1e7", "squares 100", "1,3,4 1e6", ".07 1e6", "fibonacci 1e6", "primes 1e6"])
def test_the_size_of_the_cold_heaps_is_foreseen(sievekit, game):
    foreseen = json.loads(sievekit(f"sg cold {game} -o cold.txt --dry-run --json"))["file_bytes"]
    assert 0.5 < foreseen / len(sievekit(f"sg cold {game}")) < 3
