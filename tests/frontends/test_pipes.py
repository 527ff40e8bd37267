"""A pipe holds the very pages that were spliced into it, so they must never change."""

import contextlib
import fcntl
import os
import subprocess
import time
from pathlib import Path

import pytest

JOB = "list 1e8"
PIPE_BYTES = 1 << 20


@pytest.fixture
def expected(sievekit):
    sievekit(f"{JOB} -o p.txt")
    return Path("p.txt").read_bytes()


def test_a_slow_reader_gets_every_byte(sievekit, expected):
    pieces = []
    with sievekit.start(JOB, stdout=subprocess.PIPE) as process:
        while piece := os.read(process.stdout.fileno(), 300_001):
            pieces.append(piece)
            time.sleep(0.002)
    assert process.returncode == 0 and b"".join(pieces) == expected


def test_pages_that_are_spliced_onward_keep_their_bytes(sievekit, expected):
    """Pieces from all over the output wait in other pipes until the job has ended."""
    held = []
    offset = 0
    with contextlib.ExitStack() as stack:
        with sievekit.start(JOB, stdout=subprocess.PIPE) as process:
            source = process.stdout.fileno()
            while offset < len(expected):
                reading, writing = os.pipe()
                stack.callback(os.close, reading)
                size = os.splice(source, writing, fcntl.fcntl(writing, fcntl.F_GETPIPE_SZ))
                os.close(writing)
                assert size != 0
                held.append((reading, offset, size))
                offset += size + len(os.read(source, PIPE_BYTES))
                while offset < len(expected) and offset - held[-1][1] < PIPE_BYTES // 2:
                    offset += len(os.read(source, PIPE_BYTES // 2))
        for reading, start, size in held:
            assert os.read(reading, size) == expected[start : start + size]
