"""Games of two heaps, and graphs with names, as files and pictures."""

import json
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest


def picture(path):
    """The places of the pixels in the palette. libpng filters no row of such a picture."""
    data, chunks, at = Path(path).read_bytes(), {}, 8
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        chunks[kind] = chunks.get(kind, b"") + data[at + 8 : at + 8 + size]
        at += size + 12
    _, height = struct.unpack_from(">II", chunks[b"IHDR"])
    rows = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(height, -1)
    assert not rows[:, 0].any() and chunks[b"PLTE"][-3:] == b"\xff\xff\xff"
    return rows[:, 1:]


@pytest.mark.parametrize(("size", "shape"), [("150:400", (151, 401)), ("5:0", (6, 1)), ("0", (1, 1))])
def test_every_format_has_the_same_table(sievekit, size, shape):
    rows = np.array(sievekit(f"sg table wythoff {size}").split(), int).reshape(-1, 3)
    sievekit(f"sg table wythoff {size} -o t.npy")
    assert np.load("t.npy").shape == shape and np.array_equal(np.load("t.npy")[rows[:, 0], rows[:, 1]], rows[:, 2])
    assert [
        [row["a"], row["b"], row["value"]] for row in json.loads(sievekit(f"sg table wythoff {size} --format json"))
    ] == rows.tolist()
    sievekit(f"sg cold wythoff {size} -o cold.npy")
    assert np.array_equal(np.load("cold.npy"), rows[rows[:, 2] == 0, :2])


@pytest.mark.parametrize("job", ["sg table wythoff 600", "sg cold 1:0,0:1 700 --misere"])
def test_a_board_is_resumed(sievekit, job):
    sievekit.interrupt(f"{job} -o t.csv", 10**6)
    sievekit(f"{job} -o t.csv --resume")
    assert Path("t.csv").read_text() == sievekit(f"{job} --format csv")


@pytest.mark.parametrize("command", ["table", "cold"])
def test_a_large_picture_keeps_every_cold_position(sievekit, command):
    sievekit(f"sg {command} wythoff 2999:1499 -o w.png")
    cold = np.array(sievekit("sg cold wythoff 2999:1499").split(), int).reshape(-1, 2)
    pixels = picture("w.png")
    assert pixels.shape == (1000, 500) and np.array_equal(np.argwhere(pixels == 255), np.unique(cold // 3, axis=0))


def test_a_small_picture_has_a_square_for_each_value(sievekit):
    sievekit("sg table wythoff 1:3 -o w.png")
    assert picture("w.png")[::256, ::256].tolist() == [[255, 63, 127, 190], [63, 127, 255, 254]]


def test_positions_in_json(sievekit):
    assert json.loads(sievekit("game sum wythoff 3:5 2:7 --json"))["after"] == [[3, 3], [2, 7]]
    assert json.loads(sievekit("sg stats wythoff 1:3 --json")) == {"max": 4, "at": [1, 3], "counts": [2, 2, 2, 1, 1]}
    assert sievekit("game sum wythoff 0:0 --misere --moves") == "first\n"


@pytest.mark.parametrize(
    ("job", "status", "words"),
    [
        ("sg period wythoff", 2, "has two"),
        ("sg at wythoff 7", 2, "such as 3:5"),
        ("sg table 1,2 3:4", 2, "one heap"),
        ("sg table 1:1,2 5", 2, "write A:B"),
        ("sg table squares 9 -o s.png", 2, "two heaps"),
        ("sg stats wythoff 9 --checkpoint c", 2, "no checkpoint"),
        ("sg stats wythoff 1e9", 1, "needs at least"),
        ("sg at wythoff 1e18:1", 1, "below 2^31"),
        ("sg cold kayles 9 --misere", 2, "do not add"),
        ("game sum wythoff 1:2 3:4 --misere", 2, "do not add"),
    ],
)
def test_refusals(sievekit, job, status, words):
    assert words in sievekit.refusal(job, status)


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ("", "top mid\nmid low\ntop low"),
        ("", "# a game\r\n\r\ntop,mid,\r\n,,\r\nmid;low\r\ntop\tlow\r\n"),
        ("", 'My little game\nFrom,To,Cost\n"top","mid",3\nmid,low,4\ntop,low'),
        ("", "top -> mid;\nmid->low\ntop -> low"),
        ("", ",from,to\n,top,mid\n,mid,low\n,top,low"),
        ("--header columns", "x y\ntop mid\nmid low\ntop low"),
    ],
)
def test_a_graph_with_names_as_people_save_it(sievekit, options, text):
    assert sievekit(f"sg graph - {options}", text.encode()) == "top 2\nmid 1\nlow 0\n"
    assert sievekit(f"game graph - top mid {options}", text.encode()) == "first\nmid mid\n"
    assert sievekit(f"game graph - top --misere {options}", text.encode()) == "first\nmid\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a b\nb 3", "all names or all whole numbers"),
        ("a b\nb c\n0 1", "only one kind"),
        ("0.0 1.0", "all names or all whole numbers"),
        ("a b c\nb c", "'a b c' is not an edge"),
        ("a b\nb", "line 2"),
        ("start end\nstart middle", "may be an edge"),
        ("My game\nfrom,to\na,b", "line 2: this line may name the columns"),
        ("from,to\na\tb,c", "cannot name a vertex"),
        ("a b\nb a", "through vertex 'a'"),
    ],
)
def test_names_that_could_be_misread_are_refused(sievekit, text, words):
    assert words in sievekit.refusal("sg graph -", 1, text.encode())


def test_names_stay_text(sievekit):
    edges = b'target,source\n"=1,""x""",a b\n'
    assert sievekit("sg graph - --format csv", edges) == 'vertex,value\n"\'=1,""x""",0\n"a b",1\n'
    assert json.loads(sievekit("sg graph - --format json", edges))[0] == {"vertex": '=1,"x"', "value": 0}
