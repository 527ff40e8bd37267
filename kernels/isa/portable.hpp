// The kernels for any CPU, on 128-bit compiler vectors: SSE2 on x86-64, NEON on Arm.
#pragma once

#include "kernels/isa/table.hpp"

namespace sievekit::detail {

struct Portable : loops::PlainBits {
  using Vector = loops::U32x4;
  using Halves = loops::U16x8;
  static constexpr bool kCountsBits = false;
  using Bytes = u8 __attribute__((vector_size(16)));

  template <auto kLoop, class Result, class... Arguments>
  [[gnu::noinline]] static Result entry(Arguments... arguments) {
    return kLoop(arguments...);
  }

  [[gnu::always_inline]] static u32* last_multiples(const u32* primes, u32* next, u32 bits, u32 least,
                                                    u32 rounds, u32* queue) {
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; ++i) {
      const u32 prime = primes[i];
      u32 multiple = next[i] + least * prime;
      for (u32 round = 0; round < rounds; ++round) {
        const u32 inside = multiple < bits ? 1 : 0;
        *queue = multiple;
        queue += inside;
        multiple += prime & (0 - inside);
      }
      next[i] = multiple - bits;
    }
    return queue;
  }

  [[gnu::always_inline]] static u32* keep_products(const u32* entries, size_t count, loops::ProductRule rule,
                                                   u32* queue) {
    for (const u32 entry : std::span(entries, count)) {
      *queue = ((entry - rule.base) & 0xFFFFU) * rule.prime + rule.start;
      queue += entry >= rule.least ? 1 : 0;
    }
    return queue;
  }

  [[gnu::always_inline]] static size_t remove_dropped(std::span<u32> offsets) {
    size_t kept = 0;
    for (const u32 offset : offsets) {
      offsets[kept] = offset;
      kept += offset != loops::kDropped ? 1 : 0;
    }
    return kept;
  }

  static constexpr size_t kWidened = 4;
  [[gnu::always_inline]] static void widen(const u16* offsets, u64 origin, u64* __restrict out) {
    for (size_t i = 0; i < kWidened; ++i) out[i] = origin + offsets[i];
  }

  // Three perfect shuffles of 8 x 16 bytes.
  [[gnu::always_inline]] static void zip(const Vector* rows, u8* out) {
    std::array<Bytes, 8> v;
    std::memcpy(v.data(), rows, sizeof v);
#pragma GCC unroll 3
    for (int round = 0; round < 3; ++round) {
      const std::array<Bytes, 8> in = v;
#pragma GCC unroll 4
      for (size_t k = 0; k < 4; ++k) {
        const Bytes a = in[k];
        const Bytes b = in[k + 4];
#ifdef __clang__
        v[2 * k] = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
        v[2 * k + 1] =
            __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
#else
        constexpr Bytes kLow{0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
        v[2 * k] = __builtin_shuffle(a, b, kLow);
        v[2 * k + 1] = __builtin_shuffle(a, b, kLow + 8);
#endif
      }
    }
    std::memcpy(out, v.data(), sizeof v);
  }

  [[gnu::always_inline]] static bool any(const Halves* v) {
    std::array<u64, 2> words;
    std::memcpy(words.data(), v, sizeof words);
    return (words[0] | words[1]) != 0;
  }

  [[gnu::always_inline]] static bool has_bits(const Vector* v) {
    return any(reinterpret_cast<const Halves*>(v));
  }

  // A bit for each 64-bit word of a vector.
  [[gnu::always_inline]] static unsigned nonzero_words(const void* v) {
    std::array<u64, 2> words;
    std::memcpy(words.data(), v, sizeof words);
    return (words[0] != 0 ? 1U : 0U) | (words[1] != 0 ? 2U : 0U);
  }

  static void flush(const u32* buffer, u32* bucket) {
    std::memcpy(bucket, buffer, kWriteBufferEntries * sizeof(u32));
  }

  static void fill_buckets(std::span<const u32> multiples, const Buckets& buckets) {
    loops::fill_buckets<flush>(multiples, buckets);
  }

  static void tally_words(std::span<const u64> words, WordTally* tallies) {
    std::ranges::transform(words, tallies, tally_of);
  }

  static void locate(const MultiplesWindow& window, std::span<const u64> primes, loops::Located& out) {
    for (size_t i = 0; i < primes.size(); ++i) loops::locate_one(window, primes[i], out, i);
  }
};

}  // namespace sievekit::detail
