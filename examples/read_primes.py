"""Reads a .primes file with NumPy alone. It does not check the checksums. Usage: read_primes.py FILE"""

import sys
from collections.abc import Iterator

import numpy as np

BLOCK = 983040
RESIDUES = np.array([1, 7, 11, 13, 17, 19, 23, 29])


def read_blocks(path: str) -> Iterator[tuple[int, np.ndarray]]:
    """Gives (origin, offsets) for each block. The primes are origin + offsets."""
    data = np.memmap(path, np.uint8, "r")
    magic, version, low, stop, _, high, size, _ = data[:64].view("<u8").tolist()
    if magic.to_bytes(8, "little") != b"\x89PRIMES\n" or version > 2 or size != len(data):
        raise ValueError(f"{path} is not a whole .primes file of version 1 or 2")
    start = low + (high << 64 if version == 2 else 0)
    count = high if version == 1 else ((stop - low) % 2**64 + start % 30) // BLOCK + 1
    ends = [0, *data[64 : 64 + 32 * count].view("<u8")[::4].tolist()]
    for i in range(count):
        origin, payload = start - start % 30 + BLOCK * i, data[64 + 32 * count :][ends[i] : ends[i + 1]]
        if origin >= 10**13:  # halves of gaps, where 0 stands for 255 and no prime
            yield origin, (np.cumsum(np.where(payload, payload, 255), dtype=np.int64) * 2 - 1)[payload != 0]
        else:  # a bit for each number that is coprime to 30
            bits = np.flatnonzero(np.unpackbits(payload, bitorder="little"))
            unlisted = np.array([p for p in (2, 3, 5) if origin == 0 and start <= p <= stop], np.int64)
            yield origin, np.concatenate([unlisted, 30 * (bits // 8) + RESIDUES[bits % 8]])


if __name__ == "__main__":
    for origin, offsets in read_blocks(sys.argv[1]):
        sys.stdout.writelines(f"{origin + offset}\n" for offset in offsets.tolist())
