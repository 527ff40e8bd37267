// The steps that need their own instructions on x86-64 with AVX2, BMI2 and FMA. The AVX-512 sets build on them.
// Functions carry a target attribute and no file has a -m flag: with one, its copies of inline library
// functions could be linked into code for older CPUs.
#pragma once

#include <immintrin.h>

#include "kernels/isa/table.hpp"

#define SIEVEKIT_AVX2 [[gnu::target("avx2,bmi,bmi2,fma,popcnt")]]

namespace sievekit::detail {

// For each 8-bit mask, the positions of its set bits, a byte each.
inline constexpr auto kCompress = [] {
  std::array<u64, 256> table{};
  for (size_t mask = 0; mask < 256; ++mask) {
    for (u64 lane = 8; lane-- > 0;) {
      if ((mask >> lane & 1U) != 0) table[mask] = table[mask] << 8 | lane;
    }
  }
  return table;
}();

SIEVEKIT_AVX2 inline __m256i load(const void* from) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(from));
}
SIEVEKIT_AVX2 inline void store(void* to, __m256i v) { _mm256_storeu_si256(static_cast<__m256i*>(to), v); }
SIEVEKIT_AVX2 inline __m128i load4(const void* from) {
  return _mm_loadu_si128(static_cast<const __m128i*>(from));
}
SIEVEKIT_AVX2 inline void store4(void* to, __m128i v) { _mm_storeu_si128(static_cast<__m128i*>(to), v); }

// A 64-bit number as two doubles that are both exact.
struct Split {
  __m256d high;
  __m256d low;
};

SIEVEKIT_AVX2 inline Split split(u64 n) {
  return {_mm256_set1_pd(static_cast<double>(n & ~u64{2047})), _mm256_set1_pd(static_cast<double>(n & 2047U))};
}

// n mod m, exactly, for m below 2^45. The first quotient is rough, but the fused multiply-add leaves an exact
// and small remainder; adding a half then keeps the second quotient clear of rounding.
SIEVEKIT_AVX2 inline __m256d remainder(const Split& n, __m256d m, __m256d reciprocal) {
  const __m256d rest = _mm256_fnmadd_pd(_mm256_floor_pd(n.high * reciprocal), m, n.high) + n.low;
  return _mm256_fnmadd_pd(_mm256_floor_pd((rest + 0.5) * reciprocal), m, rest);
}

// For each length of line, where four lines take the bytes of their last four digits from; 0x80 elsewhere.
inline constexpr auto kDigitPlaces = [] {
  std::array<std::array<u8, 96>, 22> table{};
  for (size_t line = 6; line < table.size(); ++line) {
    table[line].fill(0x80);
    for (u8 digit = 0; digit < 16; ++digit) table[line][(digit / 4 + 1) * line - 5 + digit % 4] = digit;
  }
  return table;
}();

// The digits, from 0 to 9, of eight numbers below 10000.
SIEVEKIT_AVX2 inline __m256i four_digits(__m256i n) {
  const __m256i hundreds = _mm256_srli_epi16(_mm256_mulhi_epu16(n, _mm256_set1_epi16(5243)), 3);
  const __m256i rest = _mm256_sub_epi16(n, _mm256_mullo_epi16(hundreds, _mm256_set1_epi16(100)));
  const __m256i pairs = hundreds | _mm256_slli_epi32(rest, 16);
  const __m256i tens = _mm256_mulhi_epu16(pairs, _mm256_set1_epi16(6554));
  return _mm256_sub_epi16(_mm256_slli_epi16(pairs, 8),
                          _mm256_mullo_epi16(tens, _mm256_set1_epi16(10 * 256 - 1)));
}

// Four lines take kStores vectors: their shared text, with the digits shuffled in.
template <size_t kStores>
SIEVEKIT_AVX2 inline void format_eights(const u64*& number, const u64* end, std::array<char, 32> text,
                                        size_t head, char*& out) {
  const size_t line = head + 5;
  std::memcpy(&text[head], "0000", 4);
  std::array<char, 128> lines{};
  for (size_t i = 0; i < 4; ++i) store(&lines[i * line], load(text.data()));
  std::array<loops::U32x8, kStores> shared;
  std::array<loops::U32x8, kStores> places;
  std::memcpy(shared.data(), lines.data(), sizeof shared);
  std::memcpy(places.data(), kDigitPlaces[line].data(), sizeof places);
  const u64 base = *number - *number % 10000;
  const __m256i bases = _mm256_set1_epi32(static_cast<int>(base));
  for (; end - number >= 8; number += 8, out += 8 * line) {
    for (size_t i = 0; i < kStores; ++i) __builtin_prefetch(out + 1024 + 64 * i, 1);
    const __m256 lows =
        _mm256_shuffle_ps(_mm256_castsi256_ps(load(number)), _mm256_castsi256_ps(load(number + 4)), 0x88);
    const __m256i digits = four_digits(_mm256_sub_epi32(_mm256_castps_si256(lows), bases));
#pragma GCC unroll 2
    for (size_t half = 0; half < 2; ++half) {
      const __m256i four =
          half == 0 ? _mm256_permute4x64_epi64(digits, 0x88) : _mm256_permute4x64_epi64(digits, 0xDD);
#pragma GCC unroll 3
      for (size_t i = 0; i < kStores; ++i)
        store(out + 4 * half * line + 32 * i, load(&shared[i]) | _mm256_shuffle_epi8(four, load(&places[i])));
    }
    if (number[7] - base < 10000) continue;
    size_t kept = 0;  // the others are written again, with their own head
    for (size_t i = 0; i < 7; ++i) kept += number[i] - base < 10000 ? 1 : 0;
    number += kept;
    out += kept * line;
    return;
  }
}

struct Avx2 {
  using Vector = loops::U32x8;
  using Halves = loops::U16x16;
  static constexpr bool kCountsBits = true;  // in one instruction

  template <auto kLoop, class Result, class... Arguments>
  SIEVEKIT_AVX2 [[gnu::flatten, gnu::noinline]] static Result entry(Arguments... arguments) {
    return kLoop(arguments...);
  }

  // residue * step is below 2^50, so it can join the low part of the row and stay exact.
  SIEVEKIT_AVX2 static void first_multiples(const ResidueSteps& steps, const u32* zero, u32 residue, u64 row,
                                            u32* out) {
    const Split n = split(row);
    const __m256d scale = _mm256_set1_pd(residue);
    const std::span<const u32> primes = steps.primes;
    const u32* const step = steps.step;
    size_t i = 0;
    for (; i + 4 <= primes.size(); i += 4) {
      const __m128i prime = load4(&primes[i]);
      const __m256d p = _mm256_cvtepi32_pd(prime);
      const Split past{n.high, _mm256_fnmadd_pd(scale, _mm256_cvtepi32_pd(load4(step + i)), n.low)};
      const __m128i multiple = _mm_sub_epi32(zero != nullptr ? load4(zero + i) : __m128i{},
                                             _mm256_cvttpd_epi32(remainder(past, p, 1.0 / p)));
      store4(out + i, _mm_min_epu32(multiple, _mm_add_epi32(multiple, prime)));
    }
    loops::first_multiples(steps, zero, residue, row, out, i);
  }

  SIEVEKIT_AVX2 static u32* last_multiples(const u32* primes, u32* next, u32 bits, u32 least, u32 rounds,
                                           u32* queue) {
    const __m256i prime = load(primes);
    const __m256i limit = _mm256_set1_epi32(static_cast<int>(bits));
    auto multiple = reinterpret_cast<__m256i>(reinterpret_cast<Vector>(load(next)) +
                                              reinterpret_cast<Vector>(prime) * least);
    for (u32 round = 0; round < rounds; ++round) {
      const __m256i inside = _mm256_cmpgt_epi32(limit, multiple);
      const auto mask = static_cast<u32>(_mm256_movemask_ps(_mm256_castsi256_ps(inside)));
      const __m256i lanes = _mm256_cvtepu8_epi32(_mm_loadu_si64(&kCompress[mask]));
      store(queue, _mm256_permutevar8x32_epi32(multiple, lanes));
      queue += __builtin_popcount(mask);
      multiple = _mm256_add_epi32(multiple, _mm256_and_si256(prime, inside));
    }
    store(next, _mm256_sub_epi32(multiple, limit));
    return queue;
  }

  SIEVEKIT_AVX2 static u32* keep_products(const u32* entries, size_t count, loops::ProductRule rule,
                                          u32* queue) {
    const __m256i below = _mm256_set1_epi32(static_cast<int>(rule.least - 1));
    for (size_t i = 0; i < count; i += 8) {
      const __m256i entry = load(entries + i);
      const auto kept =
          static_cast<u32>(_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(entry, below))));
      const u32 mask = _bzhi_u32(kept, static_cast<u32>(std::min<size_t>(count - i, 8)));
      const Vector offsets =
          ((reinterpret_cast<Vector>(entry) - rule.base) & 0xFFFFU) * rule.prime + rule.start;
      store(queue, _mm256_permutevar8x32_epi32(reinterpret_cast<__m256i>(offsets),
                                               _mm256_cvtepu8_epi32(_mm_loadu_si64(&kCompress[mask]))));
      queue += __builtin_popcount(mask);
    }
    return queue;
  }

  static constexpr size_t kWidened = 4;
  SIEVEKIT_AVX2 static void widen(const u16* offsets, u64 origin, u64* out) {
    store(out, _mm256_add_epi64(_mm256_cvtepu16_epi64(_mm_loadu_si64(offsets)),
                                _mm256_set1_epi64x(static_cast<i64>(origin))));
  }

  // Three perfect shuffles within each 128-bit half; the low halves hold the first 128 rows.
  SIEVEKIT_AVX2 static void zip(const Vector* rows, u8* out) {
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
      store(out + 16 * k, _mm256_permute2x128_si256(load(&v[k]), load(&v[k + 1]), 0x20));
      store(out + 128 + 16 * k, _mm256_permute2x128_si256(load(&v[k]), load(&v[k + 1]), 0x31));
    }
  }

  SIEVEKIT_AVX2 static bool format_vectors(const u64*& number, const u64* end, const std::array<char, 32>& text,
                                           size_t head, char*& out) {
    if (end - number < 8 || number[7] - number[0] >= 10000) return false;
    if (head <= 3) format_eights<1>(number, end, text, head, out);
    if (head > 3 && head <= 11) format_eights<2>(number, end, text, head, out);
    if (head > 11) format_eights<3>(number, end, text, head, out);
    return true;
  }

  SIEVEKIT_AVX2 static bool any(const Halves* v) { return _mm256_movemask_epi8(load(v)) != 0; }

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

  // Whole numbers pass to and from doubles through the low bits of 1.5 * 2^52.
  SIEVEKIT_AVX2 static void locate(const MultiplesWindow& window, std::span<const u64> primes,
                                   loops::Located& out) {
    const Split origin = split(window.origin);
    constexpr double kWheel = kMultiplierWheel;
    const auto width = static_cast<double>(window.width);
    const __m256d magic = _mm256_set1_pd(0x1.8p52);
    const __m256i low_words = _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0);
    size_t i = 0;
    for (; i + 4 <= primes.size(); i += 4) {
      const __m256d p = _mm256_or_pd(_mm256_castsi256_pd(load(&primes[i])), magic) - magic;
      const __m256d reciprocal = 1.0 / p;
      const __m256d past = remainder(origin, p * kWheel, reciprocal * (1.0 / kWheel));
      const __m256d rounding_up = past + (p - 0.5);
      store4(&out.first[i], _mm256_cvttpd_epi32(rounding_up * reciprocal));
      store4(&out.end[i], _mm256_cvttpd_epi32((rounding_up + width) * reciprocal));
      const __m256i base = _mm256_castpd_si256((p - 1.0 - past) * 0.5 + magic);
      store4(&out.base[i], _mm256_castsi256_si128(_mm256_permutevar8x32_epi32(base, low_words)));
    }
    for (; i < primes.size(); ++i) loops::locate_one(window, primes[i], out, i);
  }
};

}  // namespace sievekit::detail
