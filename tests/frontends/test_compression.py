"""Compressed files and pipes, against Python's own codecs."""

import bz2
import gzip
import io
import lzma
import os
import random
import re
import zipfile
import zlib
from pathlib import Path

import pytest
from conftest import visible_names


def zipped(*contents):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("folder/", "folder/.DS_Store", "__MACOSX/folder/._0.txt"):  # as macOS adds them
            archive.writestr(name, "" if name.endswith("/") else "\0\1")
        for number, data in enumerate(contents):
            archive.writestr(f"folder/{number}.txt", data)
    return buffer.getvalue()


PACKERS = {"gz": gzip.compress, "xz": lzma.compress, "bz2": bz2.compress, "zip": zipped}


@pytest.mark.parametrize("kind", PACKERS)
def test_compressed_lists_are_read_and_damage_is_found(sievekit, kind):
    text = sievekit("list 3e5")
    packed = PACKERS[kind](text.encode())
    Path("p").write_bytes(packed)
    assert sievekit("file list p") == sievekit("file list -", packed) == text
    middle = len(packed) // 2
    if kind in ("gz", "zip"):  # a zip holds its checksum twice
        changed = packed.replace(zlib.crc32(text.encode()).to_bytes(4, "little"), b"wxyz")
    else:
        changed = packed[:middle] + bytes([packed[middle] ^ 1]) + packed[middle + 1 :]
    for damaged in (packed[:middle], changed):
        assert re.search("is compressed, and|, line ", sievekit.refusal("file count -", 1, damaged))


def zstd_frames(sievekit, *jobs):
    frames = []
    for job in jobs:
        sievekit(f"{job} -o frame.zst --force")
        frames.append(Path("frame.zst").read_bytes())
    return frames


@pytest.mark.parametrize("kind", ["gz", "xz", "bz2", "zst"])
def test_every_byte_of_several_streams_is_accounted_for(sievekit, kind):
    jobs = ("list 10", "list 11 20")
    streams = zstd_frames(sievekit, *jobs) if kind == "zst" else [PACKERS[kind](sievekit(job).encode()) for job in jobs]
    first, second = streams
    assert sievekit("file count -", first + second) == "8\n"
    for tail in [*(second[:size] for size in range(1, len(second))), b"?" + second[1:], second + b"?", b"\0" + second]:
        assert "is compressed, and damaged" in sievekit.refusal("file count -", 1, first + tail)


def test_padding_that_the_codecs_tools_accept_is_read(sievekit):
    skippable_frame = b"\x50\x2a\x4d\x18\x04\0\0\0size"  # as pzstd writes before each frame
    padded = [
        gzip.compress(b"2 3 5 7") + bytes(100_001),
        lzma.compress(b"2 3 ") + bytes(8) + lzma.compress(b"5 7") + bytes(4),
        b"".join(skippable_frame + frame for frame in zstd_frames(sievekit, "list 3", "list 4 7")),
    ]
    assert [sievekit("file count -", packed) for packed in padded] == ["4\n"] * 3
    Path("p.gz").touch()
    assert "cut short" in sievekit.refusal("file count p.gz", 1)


def test_binary_lists_come_compressed_or_through_a_pipe(sievekit):
    sievekit("list 1e6 -o p.primes")
    sievekit("list 1e6 -o p.u32.zst")
    assert sievekit("file count -", gzip.compress(Path("p.primes").read_bytes())) == "78498\n"
    assert sievekit("file nth p.u32.zst 78498") == "999983\n"
    assert sievekit("file count - --from u32", b"\2\0\0\0\3\0\0\0") == "2\n"
    assert sievekit("file count - --from u32", Path("p.u32.zst").read_bytes()) == "78498\n"
    raw_like_gzip = (0x188B1F).to_bytes(4, "little")
    assert sievekit("file list - --from u32", raw_like_gzip) == "1608479\n"
    assert "more than one file" in sievekit.refusal("file count -", 1, zipped("2 3", "5 7"))


@pytest.mark.parametrize("job", ["list 1e7 --format csv", "list 24 28", "table tau 4e5", "count 100"])
def test_we_write_gzip(sievekit, job):
    sievekit(f"{job} -o out.gz")
    assert gzip.decompress(Path("out.gz").read_bytes()).decode() == sievekit(job)


@pytest.mark.parametrize("name", ["out.csv.gz", "out.bfile.zst", "out.json.gz"])
def test_compressed_bytes_depend_neither_on_threads_nor_on_resuming(sievekit, name):
    chance = random.Random(name)
    job = f"list 2e7 -o {name}"
    sievekit(f"{job} -t 1")
    whole = Path(name).read_bytes()
    assert "all 1270607" in sievekit(f"file verify {name} --range 0 2e7")
    os.remove(name)
    for point in [*sorted(chance.randrange(1000, len(whole)) for _ in range(4)), len(whole) - 1]:
        tuning = chance.choice(["--tile 1K", "--tile 4K", ""])
        sievekit.interrupt(f"{job} --resume {tuning} -t {chance.choice([1, 2, 5])}", point)
    sievekit.interrupt(f"{job} --resume", 1000)  # starting over would leave no more than this
    assert os.path.getsize(f"{name}.partial") > len(whole) / 2
    sievekit(f"{job} --resume -t 3")
    assert Path(name).read_bytes() == whole and os.listdir() == [name]


def test_damage_in_our_zstd_frames_is_found(sievekit):
    sievekit("list 1e4 -o p.u64.zst")
    assert sievekit("file count - --from u64", Path("p.u64.zst").read_bytes()) == "1229\n"
    whole = Path("p.u64.zst").read_bytes()
    for at in range(20, len(whole), 37):
        result = sievekit.run("file list - --from u64", whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        assert (result.returncode, result.stdout) == (1, b"") and b"compressed, and damaged" in result.stderr, at


def test_split_and_extended_files_stay_compressed(sievekit):
    sievekit("list 1e5 -o p.txt.gz --split 16K")
    assert visible_names() == ["p-0001.txt.gz", "p-0002.txt.gz"]
    sievekit("file extend p-0001.txt.gz 1e6")
    assert gzip.decompress(Path("p-0001.txt.gz").read_bytes()).decode() == sievekit("list 1e6")


@pytest.mark.memory
def test_memory_stays_flat_however_far_a_file_expands(sievekit):
    sievekit("list 5e8 -o p.u64.zst")
    Path("p.gz").write_bytes(gzip.compress(b"2 3" + b" " * 2**22) + gzip.compress(b" " * 2**22) * 30)
    assert max(sievekit.peak_mib(f"file count {name}") for name in ("p.gz", "p.u64.zst")) < 32


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_zip64_is_read(sievekit, monkeypatch, method):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 4)  # so both sizes and the offset go to the extra field
    with zipfile.ZipFile("p.zip", "w", method) as archive:
        archive.writestr("._p.txt", "")
        archive.writestr("p.txt", sievekit("list 1e5"))
    assert sievekit("file count p.zip") == "9592\n"


@pytest.mark.parametrize(("method", "name"), [(zipfile.ZIP_BZIP2, "bzip2"), (zipfile.ZIP_LZMA, "LZMA")])
def test_a_zip_method_that_we_lack_is_named(sievekit, method, name):
    with zipfile.ZipFile("p.zip", "w", method) as archive:
        archive.writestr("p.txt", "2 3 5")
    assert f"zip method {name}," in sievekit.refusal("file count p.zip", 1)


def test_a_long_window_and_padding_are_no_damage(sievekit):
    window_of_2_to_28, last_raw_block = (28 - 10) << 3, len(b"2 3 5") << 3 | 1
    frame = b"\x28\xb5\x2f\xfd" + bytes([0, window_of_2_to_28, last_raw_block, 0, 0]) + b"2 3 5"
    assert sievekit("file count -", frame) == "3\n"
    assert sievekit("file count -", bz2.compress(b"2 3 5") + bytes(1000)) == "3\n"
