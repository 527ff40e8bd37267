"""bench and stress: what they report and refuse, never how fast."""

import csv
import io
import json
import math
import os
import re
import subprocess
import time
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
def test_a_whole_run_has_a_score(sievekit, folder):
    job = "bench --size 0.001 --repeats 1 -t 2 -o run.json"
    result = sievekit.run(job, env={**os.environ, "TMPDIR": str(folder)})
    run = json.loads(Path("run.json").read_text())
    assert [row["workload"] for row in run["scaling"]] == ["l1", "l2", "memory", "linear", "output", "sg", "file"]
    mean = math.prod(row["millions_a_second"] for row in run["scaling"]) ** (1 / len(run["scaling"]))
    assert run["scores"][0]["score"] == pytest.approx(mean) and run["noisy"] and run["workloads_version"] == 2
    assert result.stderr.decode().startswith("The score is") and os.listdir() == ["run.json"]


def test_the_host_is_named_only_on_request(sievekit):
    job = f"{SMALL} --workload l2 -t 1 --json"
    assert "host" not in json.loads(sievekit(job))
    assert json.loads(sievekit(f"{job} --host"))["host"] == os.uname().nodename


@pytest.mark.parametrize("where", ["cores", "threads"])
def test_pinning_keeps_a_worker_on_one_hardware_thread(sievekit, where):
    with sievekit.start(f"bench --workload l2 --size 0.1 --repeats 1000 -t 1 --pin {where}") as child:
        while child.poll() is None and len(os.sched_getaffinity(child.pid)) != 1:
            time.sleep(0.01)
        is_running = child.poll() is None
        child.kill()
    assert is_running


def test_several_runs_are_drawn_together_and_fit_a_narrow_window(sievekit):
    """A browser lays the page out in a frame, whose size can be as small as a telephone's."""
    large = json.loads(SAVED.read_text())
    first = large["scaling"][0]
    large["scaling"] = [
        {**first, "threads": 2**k, "seconds": first["seconds"] / 1.8**k, "millions_a_second": 1e4 * 1.8**k}
        for k in range(8)
    ]
    Path("large.json").write_text(json.dumps(large))
    rows = json.loads(sievekit(f"bench --compare {SAVED} large.json {SAVED} --json --report page.html"))["rows"]
    assert {row["run"] for row in rows} == {"B", "C"}
    assert all(words in Page("page.html").text for words in ["C: count", "threads (log scale)", "ideal scaling", "128"])
    Path("frame.html").write_text("""<iframe src="page.html" width="360" onload="
        const page = this.contentDocument;
        const is_outside = (text) => {
          const [box, chart] = [text, text.ownerSVGElement].map((part) => part.getBoundingClientRect());
          return box.left < chart.left - 1 || box.right > chart.right + 1 || box.bottom > chart.bottom + 1;
        };
        const labels = [...page.querySelectorAll('text')];
        const fits = page.documentElement.scrollWidth <= 360;
        document.title = [labels.length > 30, labels.filter(is_outside).length, fits];
        "></iframe>""")
    browser = "chromium --headless --no-sandbox --allow-file-access-from-files --disable-background-networking"
    command = [*browser.split(), "--user-data-dir=profile", "--dump-dom", Path("frame.html").absolute().as_uri()]
    assert "<title>true,0,true</title>" in subprocess.run(command, capture_output=True, text=True, timeout=120).stdout


def test_the_figures_follow_from_the_samples(sievekit):
    run = json.loads(sievekit(f"{SMALL} --workload l1,l2,linear,output,sg -t 3,1 --json --report page.html"))
    assert {
        "cpu",
        "l1_bytes",
        "isa",
        "compiler",
        "version",
        "workloads_version",
        "date",
        "system",
        "topology",
        "governor",
    } <= run.keys()
    for one, three in zip(run["scaling"][::2], run["scaling"][1::2], strict=True):
        low, middle, high = sorted(three["samples"])
        assert (one["threads"], three["threads"], three["seconds"]) == (1, 3, middle)
        assert three["spread"] == pytest.approx(max((high - low) / middle, 0.01))
        assert three["speedup"] == sorted(a / b for a, b in zip(one["samples"], three["samples"], strict=True))[1]
        assert three["efficiency"] == pytest.approx(three["speedup"] / 3)
    assert run["noisy"] == any(row["spread"] > 0.1 for row in run["scaling"])
    assert run["noisy"] == any("too noisy" in note for note in run["notes"])
    assert [row["times_classic"] for row in run["classic"] if "baseline" in row["algorithm"]] == [1] * 12
    page = Page("page.html")
    assert page.tags.count("svg") == 9 and not {"src", "href"} & page.attributes


def test_an_algorithm_out_of_its_reach_is_skipped(sievekit):
    text = sievekit(f"{SMALL} --workload l1,l2 --algorithm linear-blocked,eratosthenes-segmented -t 1")
    assert "Skipped l2 with linear-blocked" in text and re.search(r"l2 +eratosthenes-segmented +1 ", text)
    assert "nothing could run" in sievekit.refusal(f"{SMALL} --workload l2 --algorithm linear-blocked", 1)


def test_csv_is_one_sheet(sievekit):
    sievekit(f"{SMALL} --workload sg -t 1,2 -q -o run.csv")
    rows = list(csv.DictReader(io.StringIO(Path("run.csv").read_text())))
    assert [row["table"] for row in rows] == ["scaling"] * 2 + ["classic"] * 12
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
    Path("c.json").write_text(json.dumps({**run, "rounds": 1}))
    rows = json.loads(sievekit(f"bench --compare {SAVED} c.json --json"))["rows"]
    assert {row["verdict"] for row in rows} == {"cannot tell"}


def test_text_from_a_file_stays_text(sievekit):
    run = json.loads(SAVED.read_text())
    run["cpu"] = run["scaling"][0]["job"] = HOSTILE
    Path("a.json").write_text(json.dumps(run))
    shown = HOSTILE.replace("\n", r"\x0a").replace("\x1b", r"\x1b")
    assert shown in sievekit("bench --compare a.json a.json --report page.html")
    page = Page("page.html")
    assert "script" not in page.tags and page.text.count(shown) >= 4
    row = next(csv.DictReader(io.StringIO(sievekit("bench --compare a.json a.json --format csv"))))
    assert row["job"] == "'" + shown and row["machine_a"].startswith("'" + shown)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[:-9], "cut short"),
        (lambda text: "[" * 100_000 + "]" * 100_000, "'format' is missing"),
        (lambda text: text.replace('"seconds":', '"seconds":-', 1), "'seconds' is out of range"),
        (lambda text: text.replace('"threads":1', '"threads":"1"', 1), "'threads' is missing"),
        (lambda text: text.replace('"workloads_version":1', '"workloads_version":9'), "different workloads"),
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
        ("bench --pin sockets", "choose from cores"),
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


def test_a_run_of_workload_set_2_opens(sievekit):
    saved = ROOT / "tests/fixtures/v2-bench.json"
    rows = json.loads(sievekit(f"bench --compare {saved} {saved} --json"))["rows"]
    assert {row["workload"] for row in rows} == {"l2", "file"} and all(row["ratio"] == 1 for row in rows)
