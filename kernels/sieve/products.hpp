// The linear sieve's writes: one prime times a run of its cofactors, several products to a vector multiply.
// Offset x of a mod-30 bitmap is bit x * 8 / 30, for every x that has a bit.
#pragma once

#include <utility>

#include "kernels/sieve/cross_off.hpp"
#include "kernels/sieve/prime_rank.hpp"

namespace sievekit::detail::loops {

// Lists the i for which low[i] < high[i], and returns how many there are. Both arrays are a whole batch, and
// are zero past `size`.
SIEVEKIT_LOOP size_t keep_rising(const u32* low, const u32* high, u32* indices, size_t size) {
  std::array<u8, kCofactorBatch> rises;
  for (size_t i = 0; i < kCofactorBatch; ++i) rises[i] = static_cast<u8>(low[i] < high[i]);
  size_t count = 0;
  for (u32 first = 0; first < size; first += 8) {
    u64 eight = 0;
    std::memcpy(&eight, &rises[first], sizeof eight);
    if (eight == 0) continue;
    for (u32 i = 0; i < 8; ++i, eight >>= 8) {
      indices[count] = first + i;
      count += eight & 1U;
    }
  }
  return count;
}

// In separate passes, none of which has a branch or a store that waits for a load from the table.
SIEVEKIT_LOOP size_t find_runs(const RankedWord* words, const u32* items, std::span<const Cofactor> cofactors,
                               u64 first, u64 last, ProductRun* runs, u32* indices) {
  // The halves keep each quotient clear of a whole number, and so of rounding.
  const double below = static_cast<double>(std::max<u64>(first, 1)) - 0.5;
  const double above = static_cast<double>(last) + 0.5;
  const auto floor = [](double x) { return static_cast<u32>(std::bit_cast<u64>(x - 0.5 + 0x1.8p52)); };
  std::array<u32, kCofactorBatch> low{};
  std::array<u32, kCofactorBatch> high{};
  for (size_t i = 0; i < cofactors.size(); ++i) {
    // A signed conversion vectorises.
    const double reciprocal = 1 / (static_cast<i32>(cofactors[i].m - 0x80000000U) + 0x1p31);
    low[i] = std::max(floor(below * reciprocal), cofactors[i].largest - 1);
    high[i] = floor(above * reciprocal);
  }
  const size_t count = keep_rising(low.data(), high.data(), indices, cofactors.size());
  for (size_t i = 0; i < count; ++i) {
    const u32 at = indices[i];
    const u32 begin = prime_rank(words, low[at]);
    runs[i] = {items + begin, prime_rank(words, high[at]) - begin, cofactors[at].m};
    __builtin_prefetch(items + begin, 0, 2);  // beyond 1e9 the table outgrows the caches
  }
  return count;
}

template <class Set>
SIEVEKIT_LOOP void cross_off_offsets(u32* plane, std::span<u32> offsets) {
  for (u32& offset : offsets) offset = offset * 4 / 15;
  cross_off_list<Set>(plane, offsets, kMax32);
}

// An entry gives the offset u16(entry - base) * prime + start, if it is at least `least`.
struct ProductRule {
  u32 least;
  u32 base;
  u32 prime;
  u32 start;
};

// Set::keep_products(entries, count, rule, queue) appends those offsets, and returns the queue's new end. It
// may read and write up to 16 words more.
template <class Set>
SIEVEKIT_LOOP u64 cross_off_products(u32* plane, u64 origin, std::span<const ProductRun> runs) {
  constexpr size_t kQueued = 512;  // short turns let the entries stream in while the products are crossed off
  std::array<u32, 2 * kQueued + 16> queue;
  u32* tail = queue.data();
  u64 written = 0;
  // As a separate function, the loop keeps its registers.
  const auto empty_queue = [&] {
    const std::span queued(queue.data(), tail);
    Set::template entry<cross_off_offsets<Set>, void>(plane, queued);
    written += queued.size();
    tail = queue.data();
  };
  const auto first = static_cast<double>(static_cast<i64>(origin));
  for (size_t k = 0; k < runs.size(); ++k) {
    const auto [entries, count, prime] = runs[k];
    const u32* const upcoming = runs[std::min(k + 4, runs.size() - 1)].items;
    for (size_t line = 0; line < 4; ++line) __builtin_prefetch(upcoming + 16 * line);
    const auto base = static_cast<u32>(static_cast<i64>(first / prime));
    const ProductRule rule{rough_entry(0, prime), base, prime, base * prime - static_cast<u32>(origin)};
    for (size_t done = 0; done < count; done += kQueued) {
      tail = Set::keep_products(entries + done, std::min<size_t>(count - done, kQueued), rule, tail);
      if (tail >= queue.data() + kQueued) empty_queue();
    }
  }
  empty_queue();
  return written;
}

}  // namespace sievekit::detail::loops
