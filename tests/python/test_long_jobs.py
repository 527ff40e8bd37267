"""Shards add up, and a checkpoint changes no result."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import sievekit

TOTALS = [
    lambda **more: sievekit.count(1000, tuplet=3, **more),
    lambda **more: sievekit.sum_primes(2**64 - 500, 2**64 + 500, **more),
    lambda **more: sievekit.sum_table("mu", 1000, **more),
]
TALLIES = [
    lambda **more: sievekit.count_by_residue(1000, modulus=10, **more),
    lambda **more: sievekit.gap_histogram(1000, **more),
]


def tally(columns):
    keys, counts = columns
    return Counter(dict(zip(keys.tolist(), counts.tolist(), strict=True)))


def test_shards_add_up_or_join():
    shards = [(index, 70) for index in range(1, 71)]
    for total in TOTALS:
        assert sum(total(shard=shard) for shard in shards) == total()
    for call in TALLIES:
        assert sum((tally(call(shard=shard)) for shard in shards), Counter()) == tally(call())
    joined = np.concatenate([sievekit.gaps(1000, least=8, shard=shard).primes for shard in shards])
    assert joined.tolist() == sievekit.gaps(1000, least=8).primes.tolist()
    with pytest.raises(ValueError, match="records or first"):
        sievekit.gaps(1000, shard=(1, 2))


@pytest.mark.parametrize("call", [*TOTALS, *TALLIES, lambda **more: sievekit.gaps(1000, **more)])
def test_a_checkpoint_is_kept_and_read(call, tmp_path):
    saved = tmp_path / "saved"
    for _ in ("sieving", "from the finished checkpoint"):
        assert repr(call(checkpoint=saved)) == repr(call())
        assert Path(saved).stat().st_size > 0
    with pytest.raises(ValueError, match="different job"):
        sievekit.count(5, checkpoint=saved)


def test_an_interrupted_count_goes_on(tmp_path):
    totals = []

    def stop_after_a_chunk(done, total):
        totals.append(total)
        if done > 2**28:
            raise KeyboardInterrupt

    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            sievekit.count(1e13, checkpoint=tmp_path / "saved", progress=stop_after_a_chunk)
    assert totals[-1] <= totals[0] - 2**28
