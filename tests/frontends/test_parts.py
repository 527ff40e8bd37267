"""The manifests of parts, and what merge, verify and extend make of them."""

import json
import shutil
from pathlib import Path

import pytest


def shards(sievekit, job, count, extension):
    names = [f"part-{index}.{extension}" for index in range(1, count + 1)]
    for index, name in enumerate(names, 1):
        sievekit(f"{job} --shard {index}/{count} -o {name}")
    return names


def test_a_manifest_names_the_job_and_the_part(sievekit):
    shards(sievekit, "list 1 1e6", 4, "txt")
    manifest = json.loads(Path(".part-2.txt.manifest").read_text())
    assert (manifest["job"]["start"], manifest["job"]["stop"], manifest["job"]["format"]) == ("1", "1000000", "text")
    assert manifest["shard"] == {"index": 2, "of": 4}
    assert (manifest["start"], manifest["stop"], manifest["count"]) == ("250001", "500000", "19494")
    assert sievekit("file verify part-2.txt").startswith("ok: all 19494 primes from 250001 to 500000; part 2 of 4")


@pytest.mark.parametrize("extension", ["txt", "primes", "npy", "csv.gz"])
@pytest.mark.parametrize("missing", [0, 1, 3])
def test_a_set_with_a_part_missing_is_refused(sievekit, extension, missing):
    names = shards(sievekit, "list 1 1e6", 4, extension)
    message = sievekit.refusal("file merge all.txt " + " ".join(names[:missing] + names[missing + 1 :]), 1)
    assert f"{250000 * missing + 1} to {250000 * (missing + 1)}" in message
    assert not Path("all.txt").exists()
    assert sievekit("file merge - " + " ".join(reversed(names))) == sievekit("list 1e6")


def test_a_range_says_that_less_is_meant(sievekit):
    three = " ".join(shards(sievekit, "list 1 1e6", 4, "txt")[:3])
    assert sievekit(f"file merge - {three} --range 1 750000") == sievekit("list 750000")
    assert sievekit(f"file merge - {three} --range 3e5 4e5") == sievekit("list 3e5 4e5")
    assert "none has 750001 to 800000" in sievekit.refusal(f"file merge - {three} --range 1 8e5", 1)
    sievekit("file convert part-2.txt two.primes")
    assert "start 250001\nstop 500000" in sievekit("file info two.primes")


@pytest.mark.parametrize(("job", "count"), [("list 30", 40), ("list 100 --tuplet 4", 25), ("list 90 96", 3)])
def test_empty_and_narrow_parts_merge(sievekit, job, count):
    names = " ".join(shards(sievekit, job, count, "txt"))
    assert sievekit(f"file merge - {names} " + "--tuplet 4" * ("tuplet" in job)) == sievekit(job)


def test_a_missing_part_is_refused_even_if_it_was_empty(sievekit):
    names = shards(sievekit, "list 1 1000 --tuplet 6", 4, "txt")
    assert "part 3 of 4" in sievekit.refusal("file merge - --tuplet 6 " + " ".join(names[:3]), 1)


def test_split_files_have_manifests(sievekit):
    sievekit("list 1e6 --shard 2/2 --split 100K -o p.txt")
    names = sorted(map(str, Path().glob("p-*")))
    assert f"file 1 of {len(names)} in part 2 of 2" in sievekit("file verify " + names[0])
    assert "none has 0 to 499999" in sievekit.refusal("file merge - " + " ".join(names), 1)
    assert "the last is" in sievekit.refusal("file merge - --range 5e5 1e6 " + " ".join(names[:-1]), 1)


@pytest.mark.parametrize("damage", ["cut", "swapped", "edited", "torn"])
def test_a_manifest_that_does_not_fit_is_never_trusted(sievekit, damage):
    shards(sievekit, "list 1e6", 2, "txt")
    part, manifest = Path("part-2.txt"), Path(".part-2.txt.manifest")
    if damage == "cut":
        part.write_text(part.read_text().removesuffix("999983\n"))
    elif damage == "swapped":
        shutil.copy(".part-1.txt.manifest", manifest)
    else:
        text = manifest.read_text()
        manifest.write_text(text.replace("1000000", "999999") if damage == "edited" else text[:50])
    for command in ("verify", "verify --quick", "merge - part-1.txt"):
        assert "does not fit its manifest" in sievekit.refusal(f"file {command} {part}", 1)
    assert "does not fit its manifest" in sievekit.refusal(f"file extend {part} 2e6", 1)
    assert "start" not in sievekit(f"file info {part}")
    manifest.unlink()
    assert "the ends are unchecked" in sievekit(f"file verify {part}")


def test_a_manifest_goes_with_its_part(sievekit):
    shards(sievekit, "list 1e6", 2, "txt")
    kept = Path(".part-1.txt.manifest").read_text()
    Path(".part-1.txt.manifest").unlink()
    sievekit("list 1e6 --shard 1/2 -o part-1.txt --resume")
    assert Path(".part-1.txt.manifest").read_text() == kept
    sievekit("table mu 10 -o part-1.txt --force")
    sievekit("file extend part-2.txt 2e6")
    assert not list(Path().glob(".*"))
    assert Path("part-2.txt").read_text() == sievekit("list 5e5 2e6")


@pytest.mark.parametrize(
    ("damaged", "words"), [("48611\n48613\n", "48613 is extra"), ("", "48611 is missing")], ids=["extra", "missing"]
)
@pytest.mark.parametrize("stop", ["999983", "2e6"])
def test_extend_checks_what_it_keeps(sievekit, damaged, words, stop):
    text = sievekit("list 1e6").replace("\n48611\n", "\n" + damaged)
    Path("p.txt").write_text(text)
    assert words in sievekit.refusal(f"file extend p.txt {stop}", 1)
    assert [path.name for path in Path().iterdir()] == ["p.txt"] and Path("p.txt").read_text() == text


def test_parts_of_consecutive_primes_are_merged_given_their_selection(sievekit, folder):
    selection = "--pattern 0,6 --consecutive"
    for part in (1, 2):
        sievekit(f"list 1e4 {selection} --shard {part}/2 -o c{part}.txt")
    refusal = sievekit.refusal("file merge c.txt c1.txt c2.txt --pattern 0,6", 1)
    assert "written for 'pattern 0,6 consecutive', and is being read for 'pattern 0,6'" in refusal
    assert "remove the manifest" not in refusal
    sievekit(f"file merge c.txt c1.txt c2.txt {selection}")
    sievekit(f"file extend c.txt 2e4 {selection}")
    sievekit(f"file verify c.txt {selection}")
    assert (folder / "c.txt").read_text() == sievekit(f"list 2e4 {selection}")
