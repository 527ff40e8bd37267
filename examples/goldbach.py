"""Counts the ways to write each even number up to a million as a sum of two primes, by one convolution."""

import numpy as np
import sievekit

LIMIT = 10**6

is_prime = sievekit.prime_mask(LIMIT)
ordered_pairs = np.rint(np.fft.irfft(np.fft.rfft(is_prime, 2 * LIMIT + 2) ** 2)[: LIMIT + 1]).astype(np.int64)
print("Every even number from 4 on is such a sum:", bool(ordered_pairs[4::2].all()))
print(f"{LIMIT} is one in {(ordered_pairs[LIMIT] + 1) // 2} ways")
