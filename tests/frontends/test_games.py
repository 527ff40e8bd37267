"""Long searches that are interrupted, and contest input."""

import json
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
    assert (officers["rare"], officers["last_rare"]) == ("1584", "20627")
    assert json.loads(sievekit("sg stats .104 1e5 --json"))["rare"] == "20"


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
    ],
)
def test_a_wrong_graph_is_refused(sievekit, edges, words):
    assert words in sievekit.refusal("sg graph -", 1, edges)


def test_a_spreadsheets_error_among_moves_is_no_comment(sievekit, folder):
    (folder / "moves.csv").write_text("1\n#N/A\n4\n")
    assert "line 2: '#N/A' is a spreadsheet's error" in sievekit.refusal("sg at @moves.csv 9", 1)
