"""bench: what it reports and refuses, never how fast."""

import csv
import io
import json
import math
import os
import re
import shutil
import subprocess
import time
from html.parser import HTMLParser
from pathlib import Path

import pytest
from conftest import ROOT

SAVED = ROOT / "tests/fixtures/v1-bench.json"
LATEST = ROOT / "tests/fixtures/v3-bench.json"
SMALL = "bench --size 0.002 --repeats 3"
HOSTILE = '=1+1,"<script>alert(1)</script>&amp;\n\x1b[2J'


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
def test_a_whole_run_has_a_score_without_the_disk(sievekit, folder):
    job = "bench --size 0.001 --repeats 1 -t 1,2 --per-core --label stock -o run.json --report page.html"
    result = sievekit.run(job, env={**os.environ, "TMPDIR": str(folder)})
    run = json.loads(Path("run.json").read_text())
    rates = {row["workload"]: row["millions_a_second"] for row in run["scaling"] if row["threads"] == 2}
    assert list(rates) == ["l1", "l2", "memory", "linear", "table", "output", "sg"] and len(run["disk"]) == 2
    assert run["all_thread_score"] == run["scores"][1]["score"] == pytest.approx(math.prod(rates.values()) ** (1 / 7))
    line = f"score: version=3 size=0.001 single={run['single_thread_score']:.1f} all={run['all_thread_score']:.1f}"
    assert result.stderr.decode().startswith("The score is") and f"\n{line} threads=2\n" in result.stderr.decode()
    shared = [row["millions_a_second"] for row in run["shared_jobs"] if row["shared"] and row["threads"] == 2]
    assert run["shared_score"] == pytest.approx(math.prod(shared) ** (1 / 3))
    assert f"engine: version={run['version']} shared={run['shared_score']:.1f}" in result.stderr.decode()
    assert len({row["core"] for row in run["core_scores"]}) == run["physical_cores"]
    assert "each core in L3 group 0 of stock" in Page("page.html").text
    assert run["noisy"] and sorted(os.listdir()) == ["page.html", "run.json"]
    sievekit("bench --compare run.json --report again.html")
    assert Path("again.html").read_text() == Path("page.html").read_text()


def test_the_size_repeats_the_job_or_with_shared_enlarges_it(sievekit):
    job = "bench --workload table --repeats 1 --size 2 -t 2 --json"
    (own,), (shared,) = (json.loads(sievekit(job + more))["scaling"] for more in ["", " --shared"])
    assert (own["job"], own["jobs_done"]) == ("table phi 1e10 --dist 1e7 --sum", [4])
    assert (shared["job"], shared["jobs_done"]) == ("table phi 1e10 --dist 2e7 --sum", [1])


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


def made_up(name, most_threads, speed=1.0, scaling=1.0, noise=0.001, **facts):
    """The saved run, on more threads. Each doubling of them doubles the speed, times `scaling`."""
    run = json.loads(LATEST.read_text())
    counts = [2**k for k in range(most_threads.bit_length())]

    def gain(threads):
        return speed * threads * scaling ** math.log2(threads)

    def timing(row, threads):
        seconds = row["seconds"] / gain(threads)
        figures = {"seconds": seconds, "millions_a_second": row["millions_a_second"] * gain(threads)}
        return {
            **row,
            **figures,
            "threads": threads,
            "samples": [seconds * (1 + noise * k) for k in (-1, 0, 1)],
            "cpu_samples": [seconds * threads] * 3,
            "jobs_done": [1e3 * threads] * 3,
        }

    run["scaling"] = [timing(row, threads) for row in run["scaling"] if row["threads"] == 1 for threads in counts]
    run["scores"] = [{"threads": n, "score": 1500 * gain(n), "margin": noise, "rounds": 3} for n in counts]
    run["cpu"] = f"AMD Ryzen Threadripper PRO 9995WX {most_threads // 2}-Cores of a made-up run"
    Path(name).write_text(json.dumps({**run, "cores": most_threads, **facts}), "utf-16")
    return name


def timeline(threads, score_fall, clock_fall):
    def moment(share):
        clock = (
            {}
            if clock_fall is None
            else {"mhz": 5000 * (1 - clock_fall * share), "celsius": 60 + 30 * share, "watts": 250.0}
        )
        return {
            "threads": threads,
            "seconds": 1 + 600 * share,
            "score": 1500 * threads * (1 - score_fall * share),
            **clock,
        }

    return [moment(step / 60) for step in range(61)]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_pages_fit_every_window(sievekit):
    """A browser lays each page out in frames, which can be as narrow as a telephone."""
    cores = [
        {"core": n, "cpu_number": n, "l3_group": n // 8, "score": 1500.0 + n, "margin": 0.01, "rounds": 3}
        for n in range(128)
    ]
    large = made_up(
        "large.json",
        256,
        scaling=0.9,
        core_scores=cores,
        timeline=timeline(256, 0.1, 0.1),
        shared_scores=[{"threads": 256, "score": 1234567.0, "margin": 0.01, "rounds": 5}],
    )
    sievekit(f"bench --compare {large} --report one.html")
    sievekit(f"bench --compare {LATEST} {large} {SAVED} {made_up('small.json', 16)} --report many.html")
    assert all(words in Page("many.html").text for words in ["threads (log scale)", "ideal scaling", "256 threads"])
    frames = [f"<iframe src='{page}.html' width={n}></iframe>" for page in ["one", "many"] for n in [400, 1100, 1900]]
    Path("frames.html").write_text(f"""{"".join(frames)}<script>onload = () => {{
        const is_outside = (text) => {{
          const [box, chart] = [text, text.ownerSVGElement].map((part) => part.getBoundingClientRect());
          return box.left < chart.left - 1 || box.right > chart.right + 1 || box.bottom > chart.bottom + 1;
        }};
        document.title = [...document.querySelectorAll('iframe')].map((frame) => {{
          const page = frame.contentDocument;
          const labels = [...page.querySelectorAll('text')];
          const is_clipped = (part) => part.getBoundingClientRect().right > page.documentElement.clientWidth;
          const clipped = [...page.querySelectorAll('body *')].filter(is_clipped);
          const charts = [...page.querySelector('.gallery').children].map((chart) => chart.getBoundingClientRect());
          const is_full = Math.max(...charts.map((box) => box.right)) > 0.88 * page.documentElement.clientWidth;
          return labels.length > 30 && is_full ? labels.filter(is_outside).length + clipped.length : 'empty';
        }});
        }}</script>""")
    browser = "chromium --headless --no-sandbox --allow-file-access-from-files --disable-background-networking"
    command = [*browser.split(), "--user-data-dir=profile", "--dump-dom", Path("frames.html").absolute().as_uri()]
    assert "<title>0,0,0,0,0,0</title>" in subprocess.run(command, capture_output=True, text=True, timeout=120).stdout


@pytest.mark.parametrize(
    ("scaling", "noise", "words"),
    [(1, 0.001, "Only the number of cores"), (0.9, 0.001, "likely limit is the cores"), (0.9, 0.2, "noise of the l1")],
)
def test_a_limit_is_named_only_above_the_noise(sievekit, scaling, noise, words):
    assert words in sievekit(f"bench --compare {made_up('run.json', 16, scaling=scaling, noise=noise)}")


def test_the_figures_follow_from_the_samples(sievekit):
    run = json.loads(sievekit(f"{SMALL} --workload l1,l2,linear,output,sg -t 3,1 --json --report page.html"))
    stated = "cpu physical_cores cores clock_mhz governor memory_bytes huge_pages system compiler isa version date"
    assert set(stated.split()) <= run.keys()
    for one, three in zip(run["scaling"][::2], run["scaling"][1::2], strict=True):
        low, middle, high = sorted(three["samples"])
        assert (one["threads"], three["threads"], three["seconds"]) == (1, 3, pytest.approx(middle))
        assert three["margin"] == pytest.approx(max(middle / low - 1, 1 - middle / high, 0.005))
        assert three["speedup"] == pytest.approx(one["seconds"] / middle)
        assert three["efficiency"] == pytest.approx(three["speedup"] / 3)
    assert run["noisy"] or all(row["margin"] <= 0.1 for row in run["scaling"])
    assert run["noisy"] == any("too noisy" in line for line in run["summary"])
    assert [row["times_classic"] for row in run["classic"] if "baseline" in row["algorithm"]] == [1] * 12
    page = Page("page.html")
    assert page.tags.count("svg") == 6 and not {"src", "href"} & page.attributes


def test_the_interval_leaves_out_a_stray_round_of_eight(sievekit):
    run = json.loads(LATEST.read_text())
    run["scaling"][0]["samples"] = [0.5, 0.98, 1, 1, 1, 1, 1.01, 9]
    Path("run.json").write_text(json.dumps(run))
    assert json.loads(sievekit("bench --compare run.json --json"))["scaling"][0]["margin"] == pytest.approx(2 / 98)


def test_one_stray_round_of_five_does_not_own_the_interval(sievekit):
    run = json.loads(LATEST.read_text())
    run["scaling"][0]["samples"] = [1 / rate for rate in (0.58, 0.99, 1, 1.005, 1.01)]
    Path("run.json").write_text(json.dumps(run))
    assert json.loads(sievekit("bench --compare run.json --json"))["scaling"][0]["margin"] == pytest.approx(0.02)


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ({"stolen_share": 0.0, "throttled_share": 0.0}, "other programs took"),
        ({"stolen_share": 0.6, "throttled_share": 0.0}, "the hypervisor took"),
        ({"stolen_share": 0.0, "throttled_share": 0.9}, "a quota on this process withheld"),
        ({"cores": 4}, "there are too few hardware threads to give them"),
        ({}, "other programs, a quota or the hypervisor took"),
    ],
)
def test_a_run_that_lacked_the_processor_says_who_had_it(sievekit, facts, cause):
    run = json.loads(Path(made_up("run.json", 16, **facts)).read_text("utf-16"))
    for row in run["scaling"]:
        row["cpu_samples"] = [time * min(row["threads"], 4) for time in row["samples"]]
    Path("run.json").write_text(json.dumps(run))
    text = sievekit("bench --compare run.json")
    assert f"only 25.0% of the processor time that it asked for: {cause} the other 75.0%" in text
    assert "too noisy" in text and "limit" not in text


@pytest.mark.parametrize(
    ("score_fall", "clock_fall", "words"),
    [
        (0, 0, "did not throttle"),
        (0.2, 0.2, "throttled: its clock fell"),
        (0.2, 0, "although the clock held"),
        (0.2, None, "may have throttled.\nThe system gave no clock or temperature or package power."),
    ],
)
def test_throttling_shows_in_the_timeline(sievekit, score_fall, clock_fall, words):
    assert words in sievekit(f"bench --compare {made_up('run.json', 4, timeline=timeline(4, score_fall, clock_fall))}")


@pytest.mark.memory  # a sanitizer must be the first library that is loaded
def test_the_sensors_of_a_made_up_system(sievekit, folder):
    def put(path, text):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path("next").write_text(f"{text}\n")
        Path("next").replace(path)

    def count_up(ticks):
        put("sys/class/powercap/intel-rapl:0/energy_uj", ticks * 1000 % 10**8)
        put(f"{cpu}/thermal_throttle/core_throttle_count", ticks)
        put("proc/stat", f"cpu  {3 * ticks} 0 0 {9 * ticks} 0 0 0 {ticks} 0 0")
        put("sys/fs/cgroup/cpu.stat", f"nr_periods {2 * ticks}\nnr_throttled {ticks}")

    subprocess.run(
        ["cc", "-shared", "-fPIC", Path(__file__).with_name("made_up_system.c"), "-o", "mock.so"], check=True
    )
    cpu = f"sys/devices/system/cpu/cpu{min(os.sched_getaffinity(0))}"
    put(f"{cpu}/cpufreq/scaling_cur_freq", 4_200_000)
    put("proc/self/cgroup", "0::/")
    for name, text in {
        "0/name": "nvme",
        "0/temp1_input": 99000,
        "3/name": "k10temp",
        "3/temp1_input": 71500,
        "3/temp1_label": "<b>Tctl",
    }.items():
        put(f"sys/class/hwmon/hwmon{name}", text)
    put("sys/class/powercap/intel-rapl:0/name", "package-0")
    put("sys/class/powercap/intel-rapl:0/max_energy_range_uj", 10**8)
    count_up(ticks := 99_000)
    job = "bench --size 0.01 --repeats 3 -t 1 -q -o run.json --report page.html"
    with sievekit.start(job, env={"LD_PRELOAD": str(folder / "mock.so"), "MADE_UP": str(folder)}) as child:
        while child.poll() is None:
            count_up(ticks := ticks + 1)

    run = json.loads(Path("run.json").read_text())
    assert {(moment["mhz"], moment["celsius"]) for moment in run["timeline"]} == {(4200, 71.5)}
    assert all(0 <= moment["watts"] < 1000 for moment in run["timeline"])  # the counter has wrapped
    (score,) = run["scores"]
    assert score["score_per_watt"] == pytest.approx(score["score"] / score["watts"])
    assert (run["stolen_share"], run["throttled_share"]) == (0.25, 0.5)
    page = Page("page.html")
    assert all(words in page.text for words in ["k10temp <b>Tctl", "for their heat", "The package power of"])


def test_runs_are_named_by_their_labels_or_by_what_differs(sievekit):
    runs = [
        made_up("a.json", 4, cpu="X"),
        made_up("b.json", 4, cpu="X", pinning="cores"),
        made_up("c.json", 4, cpu="X", label="PBO"),
    ]
    found = json.loads(sievekit(f"bench --compare {' '.join(runs)} --json --report page.html"))
    names = ["A: X, pinning none", "B: X, pinning cores", "C: PBO"]
    assert [row["name"] for row in found["scores"][::2]] == names
    assert all(Page("page.html").text.count(name) > 10 for name in names)


def test_a_comparison_across_engines_says_so_first(sievekit):
    text = sievekit(f"bench --compare {made_up('a.json', 4, version='2.0.0')} {made_up('b.json', 4, version='9.9')}")
    assert text.splitlines()[2].startswith("Run B has engine 9.9, and A has engine 2.0.0")


def test_runs_that_share_nothing_get_no_charts(sievekit):
    sievekit(f"bench --compare {made_up('a.json', 4)} {SAVED} --report page.html")
    assert "svg" not in Page("page.html").tags


def test_a_run_stands_among_the_references_of_its_engine(sievekit):
    version = sievekit("--version").split()[1]
    assert "This run: mine" in sievekit(
        f"bench --compare {made_up('a.json', 4, version=version, size=1, label='mine')}"
    )
    assert "This run" not in sievekit(f"bench --compare {made_up('b.json', 4, version='1.0.0', size=1)}")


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


def test_comparing_opens_with_the_scores_and_tells_differences_from_noise(sievekit):
    runs = [made_up("a.json", 4), made_up("b.json", 64, 0.5), made_up("c.json", 4, 1.02, noise=0.03)]
    assert sievekit(f"bench --compare {' '.join(runs)}").split()[3:6] == ["Scores", "Run", "A:"]
    found = json.loads(sievekit(f"bench --compare {' '.join(runs)} --json"))
    verdicts = ["A is faster", "B is faster", "within noise", "within noise"]
    assert [row["verdict"] for row in found["scores"]] == [None, None, *verdicts]
    assert [row["verdict"] for row in found["rows"] if row["workload"] == "sg"] == verdicts


def test_text_from_a_file_stays_text(sievekit):
    run = json.loads(SAVED.read_text())
    run["cpu"] = run["label"] = run["scaling"][0]["job"] = HOSTILE
    Path("a.json").write_text(json.dumps(run))
    shown = HOSTILE.replace("\n", r"\x0a").replace("\x1b", r"\x1b")
    assert shown in sievekit("bench --compare a.json a.json --report page.html")
    page = Page("page.html")
    assert "script" not in page.tags and page.text.count(shown) >= 3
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
        ("bench --compare", "too few"),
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


def test_bench_fails_at_a_wrong_result(faulty):
    assert "wrong result: 'count " in faulty.refusal("bench --size 0.01 --workload l1 --repeats 1000 -o run.json", 1)
    assert os.listdir() == []


@pytest.mark.parametrize("version", [1, 2, 3])
def test_every_version_opens_whole(sievekit, version):
    saved = ROOT / f"tests/fixtures/v{version}-bench.json"
    before, after = json.loads(saved.read_text()), json.loads(sievekit(f"bench --compare {saved} --json"))
    for table in {"scaling", "classic", "disk"} & before.keys():
        for old, new in zip(before[table], after[table], strict=True):
            assert (new["job"], new["samples"]) == (old["job"], old["samples"])
            assert new["millions_a_second"] == pytest.approx(old["millions_a_second"])


def test_an_earlier_release_is_compared_on_the_jobs_that_it_shares(sievekit):
    old = json.loads((ROOT / "tests/fixtures/v2-bench.json").read_text())
    old["scaling"][0].update(workload="l1", job="count 3e9")
    old["scores"] = [{"threads": 1, "score": 900.0, "spread": 0.02}]
    Path("old.json").write_text(json.dumps(old))
    found = json.loads(sievekit(f"bench --compare {LATEST} old.json --json"))
    assert [row["job"] for row in found["rows"]] == ["count 3e9"]
    assert (found["scores"][-1]["score"], found["scores"][-1]["ratio"]) == (900, None)
