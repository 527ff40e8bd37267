"""What earlier versions have stored is resumed, checked and extended.

The fixtures in v3 are from version 2.0.0. Each begun-* file was stopped by a full disk.
"""

import gzip
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, visible_names

FIXTURES = ROOT / "tests/fixtures"


def fetch(pattern):
    for path in FIXTURES.glob(pattern):
        shutil.copy(path, path.name)


def with_quotes(text, keys):
    """JSON as it was written before version 2.1, with strings under these keys."""
    for key in keys:
        text = re.sub(rf'(?<="{key}":)(\[.*?]|-?\d+)', lambda cell: re.sub(r"-?\d+", r'"\g<0>"', cell[0]), text)
    return text


@pytest.mark.parametrize(
    ("name", "job", "form", "quoted"),
    [
        ("v1-list.txt", "list 1e6 --mod 1000 --residue 1", "text", []),
        ("v1-lines.json", "list 3e6 --mod 3000 --residue 1", "jsonl", ["prime"]),
        ("v1-shard.bfile", "list 8e6 --mod 4000 --residue 1 --shard 2/2", "bfile", []),  # it was begun from the index 1
        ("v3/begun-matches.json", "list 1e8 --tuplet 5", "json", ["primes"]),
        ("v3/begun-matches.tsv", "list 1e8 --tuplet 5", "text", []),
        ("v3/begun-matches.gzip", "list 1e8 --tuplet 5", "text", []),
        ("v3/begun-gaps.jsonl", "gaps 1e7 --first", "jsonl", ["prime"]),
        ("v3/begun-sums.csv", "sum 1e7 --every 3e5 --mod 4", "csv", []),
        ("v3/begun-mertens.jsonl", "table mu 1e6 --sum --every 2e4", "jsonl", ["x", "sum"]),
    ],
)
def test_an_unfinished_file_keeps_its_form(sievekit, name, job, form, quoted):
    fetch(f"{name}.*")
    name = Path(name).name
    for _ in ("unfinished", "finished"):
        sievekit(f"{job} -o {name} --resume")
        assert visible_names() == [name]
        assert Path(name).read_text() == with_quotes(sievekit(f"{job} --format {form}"), quoted)


def test_it_keeps_its_form_through_another_interruption(sievekit):
    fetch("v3/begun-matches.npy.*")
    sievekit.interrupt("list 1e8 --tuplet 5 -o begun-matches.npy --resume --tile 512 --block 512", 20_000)
    sievekit("list 1e8 --tuplet 5 -o begun-matches.npy --resume")
    array = np.load("begun-matches.npy")
    assert array.dtype == "uint64" and list(map(str, array.flat)) == sievekit("list 1e8 --tuplet 5").split()


def test_a_frame_that_ends_inside_a_row_is_continued(sievekit):
    fetch("v3/begun-frames.*")
    first_frame = Path("begun-frames.jsonl.zst.partial").read_bytes()[:10_000]
    for _ in ("unfinished", "finished"):  # the second run unpacks it, and compares every row
        sievekit("sg table 1 5e4 -o begun-frames.jsonl.zst --resume")
    assert Path("begun-frames.jsonl.zst").read_bytes().startswith(first_frame)


LISTS = [(f"done.{extension}", "") for extension in ("json", "npy", "tsv", "gzip", "jsonl.gz")]
LISTS += [(f"done.{extension}", "--tuplet 2") for extension in ("jsonl", "ndjson")]


@pytest.mark.parametrize(
    ("name", "job", "other_job"),
    [
        *[(name, f"list 100 {selection}", f"list 110 {selection}") for name, selection in LISTS],
        ("done-table.json", "table phi,mu 9", "table phi,mu 8"),
        ("done-table.npy", "table phi 9", "table sigma 9"),
        ("done-count.json", "count 100", "count 101"),
    ],
)
def test_a_finished_file_passes_by_its_contents(sievekit, name, job, other_job):
    fetch(f"v3/{name}")
    sievekit(f"{job} -o {name} --resume")
    assert "is not what this job writes" in sievekit.refusal(f"{other_job} -o {name} --resume", 1)
    assert Path(name).read_bytes() == (FIXTURES / "v3" / name).read_bytes()


@pytest.mark.parametrize("damaged", ['"2}', '2"}', '""2""}', '"2""}'])
def test_quotes_must_be_where_they_were(sievekit, damaged):
    Path("p.jsonl").write_text('{"prime":' + damaged + "\n")
    assert "is not what this job writes" in sievekit.refusal("list 2 -o p.jsonl --resume", 1)


def test_finished_parts_keep_their_cut(sievekit):
    fetch("v3/done-split-*")
    for _ in range(2):
        sievekit("list 8000 -o done-split.txt.gz --split 4K --resume")
    parts = [gzip.decompress(Path(name).read_bytes()).decode() for name in visible_names()]
    assert len(parts) == 2 and "".join(parts) == sievekit("list 8000")


@pytest.mark.parametrize("name", ["done-parts.json", "done-parts.tsv", "done-parts.json.gzip"])
@pytest.mark.parametrize("lost", [0, 1])
def test_lost_parts_are_written_in_the_form_of_the_others(sievekit, name, lost):
    stem, extension = name.rsplit(".", 1)
    fetch(f"v3/{stem}-*.{extension}")
    stored = {name: Path(name).read_bytes() for name in visible_names()}
    assert len(stored) > 1
    for part in sorted(stored)[:lost]:
        Path(part).unlink()
    sievekit(f"list 8000 -o {name} --split 4K --resume")
    assert {name: Path(name).read_bytes() for name in visible_names()} == stored


@pytest.mark.parametrize("extension", ["json", "npy", "txt.gz", "bfile"])
def test_parts_of_today_pass_without_their_manifests(sievekit, extension):
    job = f"list 5e4 -o p.{extension} --split 4K"
    sievekit(job)
    stored = {name: Path(name).read_bytes() for name in visible_names()}
    for path in [*Path().glob(".*.manifest"), Path(min(stored))]:
        path.unlink()
    other_job = f"list 1e3 2e5 -o p.{extension} --split 4K --resume"
    assert "is not what this job writes" in sievekit.refusal(other_job, 1)
    assert min(stored) not in visible_names()
    sievekit(f"{job} --resume")
    assert {name: Path(name).read_bytes() for name in visible_names()} == stored


@pytest.mark.parametrize("extension", ["u64.gzip", "bfile.gzip", "npy.gzip"])
def test_plain_text_under_any_name_in_gzip_passes(sievekit, extension):
    Path(f"p.{extension}").write_text(sievekit("list 100"))
    sievekit(f"list 100 -o p.{extension} --resume")
    assert "is not what this job writes" in sievekit.refusal(f"list 110 -o p.{extension} --resume", 1)


@pytest.mark.parametrize("extension", ["u32.gzip", "u64.gzip", "bfile.gzip", "csv.gzip"])
def test_plain_text_under_any_name_in_gzip_is_extended(sievekit, extension):
    Path(f"p.{extension}").write_text(sievekit("list 200") + "# a remark\n")
    assert "would lose something" in sievekit.refusal(f"file extend p.{extension} 1000", 1)
    Path(f"p.{extension}").write_text(sievekit("list 200"))
    sievekit(f"file extend p.{extension} 1000")
    sievekit(f"list 1000 -o fresh.{extension}")
    assert Path(f"p.{extension}").read_bytes() == Path(f"fresh.{extension}").read_bytes()


@pytest.mark.parametrize(("name", "selection"), LISTS)
def test_extending_gives_the_file_of_a_fresh_run(sievekit, name, selection):
    fetch(f"v3/{name}")
    assert sievekit(f"file list {name} {selection}") == sievekit(f"list 100 {selection}")
    sievekit(f"file extend {name} 1000 {selection}")
    sievekit(f"list 1000 {selection} -o fresh-{name}")
    assert Path(name).read_bytes() == Path(f"fresh-{name}").read_bytes()


@pytest.mark.parametrize(
    ("name", "job", "last_row"),
    [
        ("count", "count 1e9 --tuplet 2", {"count": 3424506}),
        ("classes", "count 1e9 --mod 10", {"residue": 9, "count": 12711333}),
        ("gaps", "gaps 1e9", {"gap": 282, "prime": 436273009}),
        ("tables", "table mu,phi 5e7 --sum", {"mu": -908, "phi": 759908890586254}),
        ("sum-mod-1", "sum 1e6 --mod 1 --residue 0", {"sum": 37550402023}),
        ("sum", "sum 1e30 --dist 1e4", {"sum": "113000000000000000000000000559657"}),
    ],
)
@pytest.mark.parametrize("cut", [0, 70])
def test_a_checkpoint_goes_on(sievekit, name, job, last_row, cut):
    stored = (FIXTURES / f"v3/{name}.chunks").read_bytes()
    Path("saved").write_bytes(stored[: len(stored) - cut])
    assert json.loads(sievekit(f"{job} --checkpoint saved --json").splitlines()[-1]) == last_row
    assert cut != 0 or Path("saved").read_bytes() == stored
