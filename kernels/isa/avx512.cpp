// The four AVX-512 sets. Each takes the table before it, and replaces the kernels that it can do better.
//
//   avx512        Skylake and later. It keeps to 256-bit vectors, because on Skylake wider ones lower the
//                 clock for the scalar loops too, and those are most of a sieve.
//   avx512vbmi2   Ice Lake, Zen 4 and later, with 512-bit vectors.
//   avx512intel   Ice Lake and later Intel processors, which have a faster way to set a bit.
//   avx512gather  Sapphire Rapids and later, which have fast gathers.
//
// Compression goes to a register, which is then stored: its form that writes to memory is very slow on Zen 4.
#include "kernels/isa/avx2.hpp"

// The tests also build this file on emulated instructions, and then define these two themselves.
#ifndef SIEVEKIT_AVX512
#define SIEVEKIT_AVX512_TARGETS "avx2,bmi,bmi2,fma,popcnt,avx512f,avx512bw,avx512dq,avx512vl"
#define SIEVEKIT_AVX512 [[gnu::target(SIEVEKIT_AVX512_TARGETS)]]
#define SIEVEKIT_VBMI2 \
  [[gnu::target(SIEVEKIT_AVX512_TARGETS ",avx512vbmi,avx512vbmi2,avx512vpopcntdq,avx512ifma")]]
#endif

#include "kernels/isa/avx2_curves.hpp"
#include "kernels/isa/avx2_limbs.hpp"
#include "kernels/isa/avx512_gather.hpp"
#include "kernels/isa/avx512_ifma.hpp"
#include "kernels/isa/avx512_leaves.hpp"
#include "kernels/isa/intel_bits.hpp"

namespace sievekit::detail {
namespace {

struct Avx512 : Avx2 {
  template <auto kLoop, class Result, class... Arguments>
  SIEVEKIT_AVX512 [[gnu::flatten, gnu::noinline]] static Result entry(Arguments... arguments) {
    return kLoop(arguments...);
  }

  SIEVEKIT_AVX512 static u32* last_multiples(const u32* primes, u32* next, u32 bits, u32 least, u32 rounds,
                                             u32* queue) {
    const __m256i prime = load(primes);
    const __m256i limit = _mm256_set1_epi32(static_cast<int>(bits));
    auto multiple = reinterpret_cast<__m256i>(reinterpret_cast<Vector>(load(next)) +
                                              reinterpret_cast<Vector>(prime) * least);
    for (u32 round = 0; round < rounds; ++round) {
      const __mmask8 inside = _mm256_cmpgt_epi32_mask(limit, multiple);
      // Merging into the source avoids the zeroing form's false dependency on Zen 4 and Zen 5.
      store(queue, _mm256_mask_compress_epi32(multiple, inside, multiple));
      queue += __builtin_popcount(inside);
      multiple = _mm256_mask_add_epi32(multiple, inside, multiple, prime);
    }
    store(next, _mm256_sub_epi32(multiple, limit));
    return queue;
  }
};

// The number that each bit of a 64-bit word of the bitmap stands for.
constexpr auto kWordOffsets = [] {
  std::array<u8, 64> table{};
  for (size_t bit = 0; bit < 64; ++bit) table[bit] = static_cast<u8>(number_at_bit(bit));
  return table;
}();

// Sixteen lines of one length take up to six vectors. For each byte, this has its place in the shared text, or
// else kFirstDigitPlace and its number among the digits of all the tails.
constexpr size_t kMaxLineVectors = 6;
constexpr size_t kFirstDigitPlace = 64;
constexpr auto kLinePlaces = [] {
  std::array<std::array<u8, 64 * kMaxLineVectors>, loops::kMaxLineBytes + 1> table{};
  for (size_t line_bytes = loops::kTailBytes + 1; line_bytes < table.size(); ++line_bytes) {
    const size_t head = line_bytes - loops::kTailBytes;
    for (size_t byte = 0; byte < 16 * line_bytes; ++byte) {
      const size_t line = byte / line_bytes;
      const size_t column = byte % line_bytes;
      const bool is_in_tail = column >= head && column < head + loops::kTailDigits;
      table[line_bytes][byte] =
          static_cast<u8>(is_in_tail ? kFirstDigitPlace + line * loops::kTailDigits + column - head : column);
    }
  }
  return table;
}();

struct Vbmi2 : Avx512 {
  template <auto kLoop, class Result, class... Arguments>
  SIEVEKIT_VBMI2 [[gnu::flatten, gnu::noinline]] static Result entry(Arguments... arguments) {
    return kLoop(arguments...);
  }

  SIEVEKIT_VBMI2 static u64 count_ones(std::span<const u8> bytes) {
    __m512i sums = _mm512_setzero_si512();
#pragma GCC unroll 4
    for (; bytes.size() >= 64; bytes = bytes.subspan(64))
      sums = _mm512_add_epi64(sums, _mm512_popcnt_epi64(_mm512_loadu_si512(bytes.data())));
    std::array<u64, 8> lanes;
    _mm512_storeu_si512(lanes.data(), sums);
    u64 ones = loops::count_ones(bytes);
    for (const u64 lane : lanes) ones += lane;
    return ones;
  }

  SIEVEKIT_VBMI2 static u32* keep_products(const u32* entries, size_t count, loops::ProductRule rule,
                                           u32* queue) {
    const __m512i least = _mm512_set1_epi32(static_cast<int>(rule.least));
    for (size_t i = 0; i < count; i += 16) {
      const __m512i entry = _mm512_loadu_si512(entries + i);
      const u32 mask =
          _bzhi_u32(_mm512_cmpge_epi32_mask(entry, least), static_cast<u32>(std::min<size_t>(count - i, 16)));
      const loops::U32x16 cofactors_past_base = (reinterpret_cast<loops::U32x16>(entry) - rule.base) & 0xFFFFU;
      const auto offsets = reinterpret_cast<__m512i>(cofactors_past_base * rule.prime + rule.start);
      _mm512_storeu_si512(queue, _mm512_mask_compress_epi32(offsets, static_cast<__mmask16>(mask), offsets));
      queue += __builtin_popcount(mask);
    }
    return queue;
  }

  SIEVEKIT_VBMI2 static size_t remove_dropped(std::span<u32> offsets) {
    const __m512i dropped = _mm512_set1_epi32(static_cast<int>(loops::kDropped));
    _mm512_storeu_si512(std::to_address(offsets.end()), dropped);
    u32* tail = offsets.data();
    for (size_t i = 0; i < offsets.size(); i += 16) {
      const __m512i lanes = _mm512_loadu_si512(&offsets[i]);
      const auto kept = static_cast<__mmask16>(~_mm512_cmpeq_epi32_mask(lanes, dropped));
      _mm512_storeu_si512(tail, _mm512_mask_compress_epi32(lanes, kept, lanes));
      tail += __builtin_popcount(kept);
    }
    return static_cast<size_t>(tail - offsets.data());
  }

  // One compression gives all the offsets of a word. Above 1000, a word almost never has over 32.
  SIEVEKIT_VBMI2 static u16* unpack_words(std::span<const u8> bytes, u16* out) {
    const __m512i all = _mm512_loadu_si512(kWordOffsets.data());
    __m512i base = _mm512_setzero_si512();
#pragma GCC unroll 2
    for (size_t at = 0; at < bytes.size(); at += 8) {
      u64 word = 0;
      std::memcpy(&word, &bytes[at], sizeof word);
      const __m512i kept = _mm512_mask_compress_epi8(all, word, all);
      const int count = __builtin_popcountll(word);
      std::array<Vector, 2> halves;
      std::memcpy(halves.data(), &kept, sizeof kept);
      _mm512_storeu_si512(out, _mm512_add_epi16(base, _mm512_cvtepu8_epi16(load(&halves[0]))));
      if (count > 32) [[unlikely]]
        _mm512_storeu_si512(out + 32, _mm512_add_epi16(base, _mm512_cvtepu8_epi16(load(&halves[1]))));
      out += count;
      base = _mm512_add_epi16(base, _mm512_set1_epi16(RankedBits::kWidth));
    }
    return out;
  }

  SIEVEKIT_VBMI2 static bool has_bits(const loops::U32x16* v) {
    return _mm512_cmpeq_epi32_mask(_mm512_loadu_si512(v), _mm512_setzero_si512()) != 0xFFFF;
  }

  static constexpr size_t kWidened = 8;
  SIEVEKIT_VBMI2 static void widen(const u16* offsets, u64 origin, u64* out) {
    _mm512_storeu_si512(out, _mm512_add_epi64(_mm512_cvtepu16_epi64(load4(offsets)),
                                              _mm512_set1_epi64(static_cast<i64>(origin))));
  }

  // The characters of sixteen numbers below 10000, as four_digits has it for eight.
  SIEVEKIT_VBMI2 static __m512i four_characters(__m512i n) {
    const __m512i scaled = _mm512_mulhi_epi16(n, _mm512_set1_epi16(loops::kOverHundred));
    const __m512i hundreds = _mm512_srli_epi16(scaled, loops::kOverHundredExtraShift);
    const __m512i rest = _mm512_sub_epi16(n, _mm512_mullo_epi16(hundreds, _mm512_set1_epi16(100)));
    const __m512i pairs = hundreds | reinterpret_cast<__m512i>(reinterpret_cast<loops::U32x16>(rest) << 16);
    const __m512i tens = _mm512_mulhi_epi16(pairs, _mm512_set1_epi16(loops::kOverTen));
    const __m512i digits = _mm512_sub_epi16(_mm512_slli_epi16(pairs, 8),
                                            _mm512_mullo_epi16(tens, _mm512_set1_epi16(loops::kMoveTensDown)));
    return digits | _mm512_set1_epi8('0');
  }

  // Sixteen lines take kStores vectors, each one permutation of the shared text and the digits.
  template <size_t kStores>
  SIEVEKIT_VBMI2 static void format_sixteens(const u64*& number, const u64* end,
                                             const std::array<char, 32>& text, size_t line, char*& out) {
    std::array<char, 64> padded{};
    std::ranges::copy(text, padded.begin());
    const __m512i shared = _mm512_loadu_si512(padded.data());
    const u8* const places = kLinePlaces[line].data();
    const u64 base = *number - *number % loops::kTailModulus;
    const __m512i bases = _mm512_set1_epi32(static_cast<int>(base));
    const __m512i low_words = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    for (; end - number >= 16; number += 16, out += 16 * line) {
      const __m512i lows =
          _mm512_permutex2var_epi32(_mm512_loadu_si512(number), low_words, _mm512_loadu_si512(number + 8));
      const __m512i digits = four_characters(_mm512_sub_epi32(lows, bases));
#pragma GCC unroll 6
      for (size_t i = 0; i < kStores; ++i) {
        __builtin_prefetch(out + loops::kPrefetchBytes + 64 * i, 1);
        _mm512_storeu_si512(out + 64 * i,
                            _mm512_permutex2var_epi8(shared, _mm512_loadu_si512(places + 64 * i), digits));
      }
      if (number[15] - base < loops::kTailModulus) continue;

      const size_t kept =
          loops::count_with_head<15>(number, base);  // the others are written again, with their own head
      number += kept;
      out += kept * line;
      return;
    }
  }

  // The running sum of sixteen counts takes four steps, each adding the lanes twice as far back.
  SIEVEKIT_VBMI2 static u32 rank_words(std::span<const u64> words, u32* before) {
    using Lanes = loops::U32x16;
    constexpr Lanes kLanes{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    Lanes total{};
    for (size_t i = 0; i < words.size(); i += 16) {
      const __m512i first_eight = _mm512_popcnt_epi64(_mm512_loadu_si512(&words[i]));
      const __m512i second_eight = _mm512_popcnt_epi64(_mm512_loadu_si512(&words[i + 8]));
      const __m512i counts =
          _mm512_permutex2var_epi32(first_eight, reinterpret_cast<__m512i>(2 * kLanes), second_eight);
      __m512i sums = counts;
#pragma GCC unroll 4
      for (u32 back = 1; back < 16; back *= 2) {
        const auto has_lane_back = static_cast<__mmask16>(0xFFFFU << back);
        sums = _mm512_add_epi32(sums, _mm512_maskz_permutexvar_epi32(
                                          has_lane_back, reinterpret_cast<__m512i>(kLanes - back), sums));
      }
      const auto sums_before = reinterpret_cast<Lanes>(_mm512_sub_epi32(sums, counts));
      _mm512_storeu_si512(before + i, reinterpret_cast<__m512i>(total + sums_before));
      const __m512i last_sum = _mm512_maskz_permutexvar_epi32(0xFFFF, _mm512_set1_epi32(15), sums);
      total += reinterpret_cast<Lanes>(last_sum);
    }
    return total[0];
  }

  template <size_t kStores = 2>
  SIEVEKIT_VBMI2 static void format_with_stores(const u64*& number, const u64* end,
                                                const std::array<char, 32>& text, size_t line, char*& out) {
    if (line <= 4 * kStores) return format_sixteens<kStores>(number, end, text, line, out);
    if constexpr (kStores < kMaxLineVectors) format_with_stores<kStores + 1>(number, end, text, line, out);
  }

  SIEVEKIT_VBMI2 static bool format_vectors(const u64*& number, const u64* end,
                                            const std::array<char, 32>& text, size_t head, char*& out) {
    if (end - number < 16 || number[15] - number[0] >= loops::kTailModulus) return false;
    format_with_stores(number, end, text, head + loops::kTailBytes, out);
    return true;
  }
};

struct Intel : Vbmi2, IntelBits {
  using IntelBits::set_bit;
};

}  // namespace

const Kernels& avx512_kernels() {
  static const Kernels kTable = [] {
    Kernels table = avx2_kernels();
    table.name = "avx512";
    table.cross_off = Avx512::entry<loops::cross_off<Avx512>>;
    table.run_wide_curves = run_vector_curves<Avx512>;  // with twice the registers, fewer limbs are spilled
    return table;
  }();
  return kTable;
}

const Kernels& avx512vbmi2_kernels() {
  static const Kernels kTable = [] {
    Kernels table = avx512_kernels();
    table.name = "avx512vbmi2";
    table.presieve = Vbmi2::entry<loops::presieve<loops::U32x16>>;
    table.shift_residue = Vbmi2::entry<loops::shift_residue>;
    table.first_multiples = Vbmi2::entry<loops::first_multiples>;
    table.count_ones = Vbmi2::count_ones;
    table.extract = Vbmi2::entry<loops::extract<Vbmi2>>;
    table.extract_offsets = Vbmi2::entry<loops::extract_offsets<Vbmi2>>;
    table.format_lines = Vbmi2::entry<loops::format_lines<Vbmi2>>;
    table.list_multiples = Vbmi2::entry<loops::list_multiples<Vbmi2>>;
    table.cross_off_products = Vbmi2::entry<loops::cross_off_products<Vbmi2>>;
    table.sieve_strips = Vbmi2::entry<loops::sieve_strips<Vbmi2, loops::U32x16>>;
    table.tables = loops::kTableKernels<Vbmi2, functions::All>.data();
    table.or_windows = Vbmi2::entry<loops::or_windows<loops::U32x16>>;
    table.and_repeating = Vbmi2::entry<loops::and_repeating<loops::U32x16>>;
    table.rank_words = Vbmi2::rank_words;
    table.sum_ranks = sum_ranks_in_vectors;
    table.sum_signed_ranks = Vbmi2::entry<loops::sum_signed_ranks>;
    table.sum_class_ranks = Vbmi2::entry<loops::sum_class_ranks>;
    table.keep_primes = Vbmi2::entry<loops::keep_primes<loops::VectorLadders<Vbmi2, IfmaModulus<u64>>>>;
    table.keep_probable_primes =
        Vbmi2::entry<loops::keep_probable_primes<u64, loops::VectorLadders<Vbmi2, IfmaModulus<u64>>>>;
    table.keep_wide_probable_primes = Vbmi2::entry<
        loops::keep_probable_primes<u128, loops::VectorLadders<Vbmi2, IfmaModulus<u128>>, LimbLadders<5>>>;
    table.keep_wide_primes =
        Vbmi2::entry<loops::keep_wide_primes<loops::VectorLadders<Vbmi2, IfmaModulus<u128>>, LimbLadders<5>>>;
    return table;
  }();
  return kTable;
}

const Kernels& avx512intel_kernels() {
  static const Kernels kTable = [] {
    Kernels table = avx512vbmi2_kernels();
    table.name = "avx512intel";
    table.cross_off = Intel::entry<loops::cross_off<Intel>>;
    table.empty_bucket = Intel::entry<loops::empty_bucket<Intel>>;
    table.cross_off_products = Intel::entry<loops::cross_off_products<Intel>>;
    return table;
  }();
  return kTable;
}

const Kernels& avx512gather_kernels() {
  static const Kernels kTable = [] {
    constexpr auto kPlainly =
        Intel::entry<loops::cross_off<Intel>, void, u32*, u32, std::span<const u32>, u32*, UpcomingPrimes>;
    Kernels table = avx512intel_kernels();
    table.name = "avx512gather";
    table.cross_off = cross_off_with_gathers<kPlainly>;
    table.empty_bucket = empty_bucket_with_gathers;
    return table;
  }();
  return kTable;
}

}  // namespace sievekit::detail
