// The steps that need their own instructions on x86-64 with AVX2, BMI2 and FMA. The AVX-512 sets build on them.
#pragma once

#include "kernels/isa/avx2_decimal.hpp"
#include "kernels/isa/avx2_tallies.hpp"
#include "kernels/isa/table.hpp"

namespace sievekit::detail {

// A number below 2^100 as two doubles that are both exact.
struct Split {
  __m256d high;
  __m256d low;
};

SIEVEKIT_AVX2 inline Split split(u128 n) {
  const int low_bits = std::max(bit_length(n | 1U), 64) - 53;
  const auto high = static_cast<double>(static_cast<i64>(n >> low_bits));
  const auto low = static_cast<double>(static_cast<i64>(n) & ((i64{1} << low_bits) - 1));
  return {_mm256_set1_pd(high * static_cast<double>(i64{1} << low_bits)), _mm256_set1_pd(low)};
}

// n mod m, exactly, for m below 2^47. The first quotient is rough, but the fused multiply-add leaves an exact
// and small remainder; adding a half then keeps the second quotient clear of rounding.
SIEVEKIT_AVX2 inline __m256d remainder(const Split& n, __m256d m, __m256d reciprocal) {
  const __m256d rest = _mm256_fnmadd_pd(_mm256_floor_pd(n.high * reciprocal), m, n.high) + n.low;
  return _mm256_fnmadd_pd(_mm256_floor_pd((rest + 0.5) * reciprocal), m, rest);
}

struct Avx2 : Avx2Tallies, loops::PlainBits {
  using Vector = loops::U32x8;
  using Halves = loops::U16x16;
  static constexpr bool kCountsBits = true;  // in one instruction

  template <auto kLoop, class Result, class... Arguments>
  SIEVEKIT_AVX2 [[gnu::flatten, gnu::noinline]] static Result entry(Arguments... arguments) {
    return kLoop(arguments...);
  }

  SIEVEKIT_AVX2 static u32* last_multiples(const u32* primes, u32* next, u32 bits, u32 least, u32 rounds,
                                           u32* queue) {
    const __m256i prime = load(primes);
    const __m256i limit = _mm256_set1_epi32(static_cast<int>(bits));
    auto multiple = reinterpret_cast<__m256i>(reinterpret_cast<Vector>(load(next)) +
                                              reinterpret_cast<Vector>(prime) * least);
    for (u32 round = 0; round < rounds; ++round) {
      const __m256i inside = _mm256_cmpgt_epi32(limit, multiple);
      queue = store_lanes(queue, multiple, mask_of(inside));
      multiple = _mm256_add_epi32(multiple, _mm256_and_si256(prime, inside));
    }
    store(next, _mm256_sub_epi32(multiple, limit));
    return queue;
  }

  // As keep_products, for those of eight entries that `lanes` has a bit for.
  SIEVEKIT_AVX2 static u32* keep_lanes(const u32* entries, u32 lanes, loops::ProductRule rule, u32* queue) {
    const __m256i entry = load(entries);
    const u32 kept = mask_of(_mm256_cmpgt_epi32(entry, _mm256_set1_epi32(static_cast<int>(rule.least - 1))));
    const Vector cofactors_past_base = (reinterpret_cast<Vector>(entry) - rule.base) & 0xFFFFU;
    const Vector offsets = cofactors_past_base * rule.prime + rule.start;
    return store_lanes(queue, reinterpret_cast<__m256i>(offsets), kept & lanes);
  }

  SIEVEKIT_AVX2 static u32* keep_products(const u32* entries, size_t count, loops::ProductRule rule,
                                          u32* queue) {
    const size_t whole = count / 8 * 8;
    for (size_t i = 0; i < whole; i += 8) queue = keep_lanes(entries + i, 0xFF, rule, queue);
    return keep_lanes(entries + whole, (1U << count % 8) - 1, rule, queue);
  }

  SIEVEKIT_AVX2 static size_t remove_dropped(std::span<u32> offsets) {
    std::fill_n(std::to_address(offsets.end()), 8, loops::kDropped);
    u32* tail = offsets.data();
    for (size_t i = 0; i < offsets.size(); i += 8) {
      const __m256i lanes = load(&offsets[i]);
      const u32 dropped =
          mask_of(_mm256_cmpeq_epi32(lanes, _mm256_set1_epi32(static_cast<int>(loops::kDropped))));
      tail = store_lanes(tail, lanes, dropped ^ 0xFFU);
    }
    return static_cast<size_t>(tail - offsets.data());
  }

  static constexpr size_t kWidened = 4;
  SIEVEKIT_AVX2 static void widen(const u16* offsets, u64 origin, u64* out) {
    store(out, _mm256_add_epi64(_mm256_cvtepu16_epi64(_mm_loadu_si64(offsets)),
                                _mm256_set1_epi64x(static_cast<i64>(origin))));
  }

  // Three perfect shuffles within each 128-bit half; the low halves hold the first 128 rows.
  SIEVEKIT_AVX2 static void zip(const Vector* rows, u8* out) {
    constexpr int kLowHalves = 0x20;
    constexpr int kHighHalves = 0x31;
    std::array<Vector, 8> v;
#pragma GCC unroll 8
    for (size_t k = 0; k < 8; ++k) v[k] = rows[k];
#pragma GCC unroll 3
    for (int round = 0; round < 3; ++round) {
      const std::array<Vector, 8> in = v;
#pragma GCC unroll 4
      for (size_t k = 0; k < 4; ++k) {
        v[2 * k] = reinterpret_cast<Vector>(_mm256_unpacklo_epi8(load(&in[k]), load(&in[k + 4])));
        v[2 * k + 1] = reinterpret_cast<Vector>(_mm256_unpackhi_epi8(load(&in[k]), load(&in[k + 4])));
      }
    }
#pragma GCC unroll 4
    for (size_t k = 0; k < 8; k += 2) {
      store(out + 16 * k, _mm256_permute2x128_si256(load(&v[k]), load(&v[k + 1]), kLowHalves));
      store(out + 128 + 16 * k, _mm256_permute2x128_si256(load(&v[k]), load(&v[k + 1]), kHighHalves));
    }
  }

  SIEVEKIT_AVX2 static bool format_vectors(const u64*& number, const u64* end, const std::array<char, 32>& text,
                                           size_t head, char*& out) {
    if (end - number < 8 || number[7] - number[0] >= loops::kTailModulus) return false;
    const size_t vectors = (4 * (head + loops::kTailBytes) + 31) / 32;  // for four lines
    if (vectors == 1) format_eights<1>(number, end, text, head, out);
    if (vectors == 2) format_eights<2>(number, end, text, head, out);
    if (vectors == 3) format_eights<3>(number, end, text, head, out);
    return true;
  }

  SIEVEKIT_AVX2 static bool any(const Halves* v) { return _mm256_movemask_epi8(load(v)) != 0; }

  SIEVEKIT_AVX2 static bool has_bits(const Vector* v) { return _mm256_testz_si256(load(v), load(v)) == 0; }

  // A bit for each 64-bit word of a vector.
  SIEVEKIT_AVX2 static unsigned nonzero_words(const void* v) {
    const __m256i zeros =
        _mm256_cmpeq_epi64(_mm256_loadu_si256(static_cast<const __m256i*>(v)), _mm256_setzero_si256());
    return static_cast<unsigned>(_mm256_movemask_pd(_mm256_castsi256_pd(zeros))) ^ 15U;
  }

  SIEVEKIT_AVX2 static void flush(const u32* buffer, u32* bucket) {
#pragma GCC unroll 8
    for (size_t i = 0; i < kWriteBufferEntries; i += 8)
      _mm256_stream_si256(reinterpret_cast<__m256i*>(bucket + i), load(buffer + i));
  }

  SIEVEKIT_AVX2 [[gnu::flatten]] static void fill_buckets(std::span<const u32> multiples,
                                                          const Buckets& buckets) {
    loops::fill_buckets<flush>(multiples, buckets);
    _mm_sfence();  // another thread may empty the buckets
  }

  // As loops::locate_one. Whole numbers pass to and from doubles through the low bits of 1.5 * 2^52. One loop
  // would be a chain too long for the processor to overlap its turns, and take twice as long as these three.
  SIEVEKIT_AVX2 static void locate(const MultiplesWindow& window, std::span<const u64> primes,
                                   loops::Located& out) {
    constexpr double kWheel = kMultiplierWheel;
    const Split origin = split(window.origin);
    const auto width = static_cast<double>(window.width);
    const __m256d magic = _mm256_set1_pd(0x1.8p52);
    const __m256i low_words = _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0);
    struct Four {
      __m256d prime;
      __m256d reciprocal;
      __m256d past;
    };
    std::array<Four, loops::kLocateBatch / 4> all;

    size_t count = 0;
    for (; 4 * count + 4 <= primes.size() && primes[4 * count + 3] < kMaxVectorBucketPrime; ++count) {
      all[count].prime = _mm256_or_pd(_mm256_castsi256_pd(load(&primes[4 * count])), magic) - magic;
      all[count].reciprocal = 1.0 / all[count].prime;
    }
    for (Four& four : std::span(all).first(count))
      four.past = remainder(origin, four.prime * kWheel, four.reciprocal * (1.0 / kWheel));
    for (size_t i = 0; i < count; ++i) {
      const auto& [prime, reciprocal, past] = all[i];
      const __m256d rounding_up = past + (prime - 0.5);
      store4(&out.first[4 * i], _mm256_cvttpd_epi32(rounding_up * reciprocal));
      store4(&out.end[4 * i], _mm256_cvttpd_epi32((rounding_up + width) * reciprocal));
      const __m256i base = _mm256_castpd_si256((prime - 1.0 - past) * 0.5 + magic);
      store4(&out.base[4 * i], _mm256_castsi256_si128(_mm256_permutevar8x32_epi32(base, low_words)));
    }
    for (size_t i = 4 * count; i < primes.size(); ++i) loops::locate_one(window, primes[i], out, i);
  }
};

}  // namespace sievekit::detail
