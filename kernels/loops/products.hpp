// The linear sieve's writes: one cofactor times a run of primes, eight products to a vector multiply.
// Offset x of a mod-30 bitmap is bit x * 8 / 30, for every x that has a bit.
#pragma once

#include "kernels/loops/strike.hpp"

namespace sievekit::detail::loops {

SIEVEKIT_LOOP void strike_offsets(u32* plane, std::span<u32> offsets) {
  for (u32& offset : offsets) offset = offset * 4 / 15;
  apply(plane, offsets, kMax32);
}

template <class Vector>
SIEVEKIT_LOOP void strike_products(u32* plane, u64 origin, std::span<const ProductRun> runs) {
  constexpr size_t kLanes = sizeof(Vector) / 4;
  constexpr size_t kQueued = 256;  // short turns let the primes stream in while the hits are applied
  std::array<u32, 2 * kQueued + kLanes> queue;
  size_t queued = 0;
  for (size_t k = 0; k < runs.size(); ++k) {
    const ProductRun run = runs[k];
    __builtin_prefetch(runs[std::min(k + 8, runs.size() - 1)].primes);
    for (size_t done = 0; done < run.count;) {
      const size_t count = std::min<size_t>(run.count - done, kQueued);
      for (size_t i = 0; i < count; i += kLanes) {
        Vector v;
        std::memcpy(&v, run.primes + done + i, sizeof v);
        v = v * run.cofactor - static_cast<u32>(origin);  // wraps, but the offset itself fits
        std::memcpy(&queue[queued + i], &v, sizeof v);
      }
      done += count;
      queued += count;
      if (queued < kQueued) continue;
      strike_offsets(plane, {queue.data(), queued});
      queued = 0;
    }
  }
  strike_offsets(plane, {queue.data(), queued});
}

}  // namespace sievekit::detail::loops
