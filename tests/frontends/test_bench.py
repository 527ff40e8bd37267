"""bench and stress: what they report and refuse, never how fast."""

import csv
import io
import json
import math
import os
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from conftest import ROOT, Program

SAVED = ROOT / "tests/fixtures/v1-bench.json"
SMALL = "bench --size 0.002 --repeats 3"
HOSTILE = '=1+1,"<script>alert(1)</script>&amp;\n\x1b[2J'


@pytest.fixture
def faulty():
    return Program(os.environ.get("SIEVEKIT_FAULTY", ROOT / "build/tests/frontends/faulty_sievekit"))


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attrs}

    def handle_data(self, data):
        self.text += data


@pytest.mark.slow
def test_a_whole_run_has_a_score(sievekit):
    run = json.loads(sievekit("bench --size 0.001 --repeats 1 -t 2 --json"))
    assert [row["workload"] for row in run["scaling"]] == ["l1", "l2", "memory", "linear", "output", "sg"]
    mean = math.prod(row["millions_a_second"] for row in run["scaling"]) ** (1 / 6)
    assert run["scores"][0]["score"] == pytest.approx(mean) and run["noisy"]


def test_the_figures_follow_from_the_samples(sievekit):
    run = json.loads(sievekit(f"{SMALL} --workload l1,l2,linear,output,sg -t 3,1 --json --report page.html"))
    assert {"cpu", "l1_bytes", "isa", "compiler", "version", "workloads_version"} <= run.keys()
    for one, three in zip(run["scaling"][::2], run["scaling"][1::2], strict=True):
        low, middle, high = sorted(three["samples"])
        assert (one["threads"], three["threads"], three["seconds"]) == (1, 3, middle)
        assert three["spread"] == pytest.approx(max((high - low) / middle, 0.01))
        assert three["speedup"] == sorted(a / b for a, b in zip(one["samples"], three["samples"], strict=True))[1]
        assert three["efficiency"] == pytest.approx(three["speedup"] / 3)
    assert run["noisy"] == any(row["spread"] > 0.1 for row in run["scaling"])
    assert run["noisy"] == any("too noisy" in note for note in run["notes"])
    assert [row["times_classic"] for row in run["classic"] if "baseline" in row["algorithm"]] == [1] * 4
    page = Page("page.html")
    assert page.tags.count("svg") == 6 and not {"src", "href"} & page.attributes


def test_an_algorithm_out_of_its_reach_is_skipped(sievekit):
    text = sievekit(f"{SMALL} --workload l1,l2 --algorithm linear-blocked,eratosthenes-segmented -t 1")
    assert "Skipped l2 with linear-blocked" in text and re.search(r"l2 +eratosthenes-segmented +1 ", text)
    assert "nothing could run" in sievekit.refusal(f"{SMALL} --workload l2 --algorithm linear-blocked", 1)


def test_csv_is_one_sheet(sievekit):
    sievekit(f"{SMALL} --workload sg -t 1,2 -o run.csv")
    rows = list(csv.DictReader(io.StringIO(Path("run.csv").read_text())))
    assert [row["table"] for row in rows] == ["scaling", "scaling", "classic", "classic"]
    assert all(float(row["seconds"]) > 0 and row["cpu"] for row in rows)


def test_tuning_names_flags_that_work(sievekit):
    run = json.loads(sievekit("bench --tune --size 0.001 --repeats 1 --workload l1 --json"))
    best = min(run["tunings"], key=lambda row: row["seconds"])
    used = json.loads(sievekit(f"info --json {run['best']}"))
    assert len(run["tunings"]) >= 25 and (used["tile_bytes"], used["block_bytes"]) == (best["tile"], best["block"])


def test_comparing_tells_differences_from_noise(sievekit):
    run = json.loads(SAVED.read_text())
    for row, factor in zip(run["scaling"], [100, 0.01, 1.005], strict=False):
        row["seconds"] *= factor
    Path("b.json").write_text(json.dumps(run, indent=1), "utf-16")
    rows = json.loads(sievekit(f"bench --compare {SAVED} b.json --json"))["rows"]
    assert [row["verdict"] for row in rows] == ["A is faster", "B is faster"] + ["within noise"] * (len(rows) - 2)


def test_text_from_a_file_stays_text(sievekit):
    run = json.loads(SAVED.read_text())
    run["cpu"] = run["scaling"][0]["job"] = HOSTILE
    Path("a.json").write_text(json.dumps(run))
    shown = HOSTILE.replace("\n", r"\x0a").replace("\x1b", r"\x1b")
    assert shown in sievekit("bench --compare a.json a.json --report page.html")
    page = Page("page.html")
    assert "script" not in page.tags and page.text.count(shown) == 4
    row = next(csv.DictReader(io.StringIO(sievekit("bench --compare a.json a.json --format csv"))))
    assert row["job"] == "'" + shown and row["machine_a"].startswith("'" + shown)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[:-9], "cut short"),
        (lambda text: "[" * 100_000 + "]" * 100_000, "'format' is missing"),
        (lambda text: text.replace('"seconds":', '"seconds":-', 1), "'seconds' is out of range"),
        (lambda text: text.replace('"threads":1', '"threads":"1"', 1), "'threads' is missing"),
        (lambda text: text.replace('"workloads_version":1', '"workloads_version":2'), "different workloads"),
        (lambda text: text.replace('"job":"', '"job":"x'), "no job in common"),
    ],
)
def test_a_spoiled_run_is_refused(sievekit, spoil, words):
    Path("b.json").write_text(spoil(SAVED.read_text()))
    assert words in sievekit.refusal(f"bench --compare {SAVED} b.json", 1)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("bench --workload l3", "choose from l1"),
        ("bench --workload sg --algorithm linear-blocked", "choose from auto"),
        ("bench -t 1,0", "from 1 to"),
        ("bench --size nan", "factor"),
        ("bench --repeats 0", "at least 1"),
        ("bench --compare a.json", "too few"),
        ("bench --compare a b --tune", "do not go together"),
        ("stress --duration 10x", "not a time"),
        ("stress --duration 1m30", "not a time"),
        ("stress --duration 0", "less than a second"),
        ("stress --mode disk", "choose from cpu"),
    ],
)
def test_wrong_usage(sievekit, arguments, words):
    assert words in sievekit.refusal(arguments, 2)


def test_a_page_in_the_way_is_refused_before_the_work(sievekit):
    Path("page.html").write_text("mine")
    assert "exists" in sievekit.refusal("bench --duration 1d --size 1000 --report page.html -o run.json", 1)
    assert os.listdir() == ["page.html"]


@pytest.mark.slow
@pytest.mark.parametrize("options", ["-t 3", "--mode memory -t 1"])
def test_stress_checks_something_on_every_thread(sievekit, options):
    result = json.loads(sievekit(f"stress --duration 1 {options} --json"))
    assert result["threads"] == int(options[-1]) and result["checks"] >= 2 * result["threads"]


def test_stress_names_the_range_of_a_fault(sievekit, faulty):
    message = faulty.refusal("stress --duration 4m -t 2", 1)
    job, found, right = re.search(
        r"'(count \d+ \d+)' gave (\d+), but an independent sieve gives (\d+)", message
    ).groups()
    assert sievekit(job) == f"{right}\n" != f"{found}\n"


def test_bench_fails_at_a_wrong_result(faulty):
    assert "wrong result: 'count " in faulty.refusal("bench --size 0.01 --workload l1 --repeats 1000 -o run.json", 1)
    assert os.listdir() == []
