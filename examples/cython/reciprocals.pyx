# cython: language_level=3
"""Adds up 1/p in compiled code, while sievekit's threads sieve ahead."""

from libc.stdint cimport uint64_t

cimport sievekit


cdef int add_block(const uint64_t* primes, size_t count, void* total) noexcept nogil:
    for i in range(count):
        (<double*> total)[0] += 1 / <double> primes[i]
    return 0


def up_to(uint64_t stop):
    cdef double total = 0
    with nogil:
        status = sievekit.sievekit_for_each_prime_block(0, stop, add_block, &total, NULL)
    if status != sievekit.SIEVEKIT_OK:
        raise RuntimeError(sievekit.sievekit_last_error().decode())
    return total
