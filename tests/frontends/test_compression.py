"""Compressed files and pipes, against Python's own codecs."""

import bz2
import gzip
import io
import lzma
import os
import random
import zipfile
from pathlib import Path

import pytest
from test_files import size_limit


def zipped(*contents):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("folder/", "")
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
    sum_at = {"gz": -6, "zip": packed.find(b"folder/0.txt") - 15}.get(kind, len(packed) // 2)
    for damaged in (packed[: len(packed) // 2], packed[:sum_at] + bytes([packed[sum_at] ^ 1]) + packed[sum_at + 1 :]):
        sievekit.refusal("file count -", 1, damaged)


def test_binary_lists_come_compressed_or_through_a_pipe(sievekit):
    sievekit("list 1e6 -o p.primes")
    sievekit("list 1e6 -o p.u32.zst")
    assert sievekit("file count -", gzip.compress(Path("p.primes").read_bytes())) == "78498\n"
    assert sievekit("file nth p.u32.zst 78498") == "999983\n"
    assert sievekit("file count - --from u32", b"\2\0\0\0\3\0\0\0") == "2\n"
    assert "more than one file" in sievekit.refusal("file count -", 1, zipped("2 3", "5 7"))


@pytest.mark.parametrize("job", ["list 1e7 --format csv", "list 24 28", "table tau 4e5", "count 100"])
def test_we_write_gzip(sievekit, job):
    sievekit(f"{job} -o out.gz")
    assert gzip.decompress(Path("out.gz").read_bytes()).decode() == sievekit(job)


@pytest.mark.parametrize("name", ["out.csv.gz", "out.bfile.zst"])
def test_compressed_bytes_depend_neither_on_threads_nor_on_resuming(sievekit, name):
    chance = random.Random(name)
    job = f"list 2e7 -o {name}"
    sievekit(f"{job} -t 1")
    whole = Path(name).read_bytes()
    assert "all 1270607" in sievekit(f"file verify {name}")
    os.remove(name)
    for point in [*sorted(chance.randrange(1000, len(whole)) for _ in range(4)), len(whole) - 1]:
        tuning = chance.choice(["--tile 1K", "--tile 4K", ""])
        sievekit.refusal(f"{job} --resume {tuning} -t {chance.choice([1, 2, 5])}", 1, preexec_fn=size_limit(point))
    assert os.path.getsize(f"{name}.journal") > 400
    sievekit(f"{job} --resume -t 3")
    assert Path(name).read_bytes() == whole and os.listdir() == [name]


def test_damage_in_our_zstd_frames_is_found(sievekit):
    sievekit("list 1e4 -o p.u64.zst")
    whole, primes = Path("p.u64.zst").read_bytes(), sievekit("list 1e4").encode()
    for at in range(20, len(whole), 37):
        result = sievekit.run("file list - --from u64", whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        assert result.returncode == 1 or result.stdout == primes


def test_split_and_extended_files_stay_compressed(sievekit):
    sievekit("list 1e5 -o p.txt.gz --split 40K")
    assert sorted(os.listdir()) == ["p-0001.txt.gz", "p-0002.txt.gz"]
    sievekit("file extend p-0001.txt.gz 1e6")
    assert gzip.decompress(Path("p-0001.txt.gz").read_bytes()).decode() == sievekit("list 1e6")


@pytest.mark.memory
def test_memory_stays_flat_however_far_a_file_expands(sievekit):
    sievekit("list 5e8 -o p.u64.zst")
    Path("p.gz").write_bytes(gzip.compress(b"2 3" + b" " * 2**22) + gzip.compress(b" " * 2**22) * 30)
    assert max(sievekit.peak_mib(f"file count {name}") for name in ("p.gz", "p.u64.zst")) < 32
