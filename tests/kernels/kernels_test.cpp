// Each kernel of each instruction set against a loop that says the same thing plainly.
#include "kernels/kernels.hpp"

#include <gtest/gtest.h>

#include <iostream>
#include <numeric>
#include <random>

#include "kernels/sieve/wheel30.hpp"
#include "kernels/tables/rules.hpp"
#include "support/oracle.hpp"

namespace sievekit::detail {
const Kernels& emulated_avx512_kernels();
const Kernels& emulated_avx512vbmi2_kernels();
}  // namespace sievekit::detail

namespace sievekit::test {
namespace {

// The CPU's own sets, and then those that it can emulate.
std::vector<const Kernels*> sets_under_test() {
  std::vector<const Kernels*> sets(supported_kernels().begin(), supported_kernels().end());
#ifdef SIEVEKIT_EMULATED_AVX512
  if (sets.size() >= 2) sets.insert(sets.end(), {&emulated_avx512_kernels(), &emulated_avx512vbmi2_kernels()});
#endif
  return sets;
}

class KernelTest : public ::testing::TestWithParam<const Kernels*> {
 protected:
  static const Kernels& kernels() { return *GetParam(); }
  u64 any() { return random_(); }
  u32 below(u64 limit) { return static_cast<u32>(any() % limit); }
  u64 magnitude() { return any() >> below(64); }

  std::vector<u8> bytes(size_t size) {
    std::vector<u8> made(size);
    for (u8& byte : made) byte = static_cast<u8>(any());
    return made;
  }

 private:
  std::mt19937_64 random_{1};  // NOLINT(cert-*): repeatable on purpose
};

INSTANTIATE_TEST_SUITE_P(Sets, KernelTest, ::testing::ValuesIn(sets_under_test()),
                         [](const auto& set) { return set.param->name + ("_" + std::to_string(set.index)); });

TEST_P(KernelTest, PresieveOrsTheBuffers) {
  std::vector<u8> table;
  std::vector<PresieveBuffer> buffers;
  std::vector<u8> expected(size_t{3} * kPlaneStep);
  for (const u32 period : {1U, 7U, 143U, 511U, 513U, 4999U}) {
    std::vector<u8> cycle(period);
    for (u8& byte : cycle) byte = static_cast<u8>(period == 1 ? 0 : 1U << below(8));
    buffers.push_back({static_cast<u32>(table.size()), period, kPlaneStep % period, below(period)});
    for (u32 i = 0; i < period + kPlaneStep; ++i) table.push_back(cycle[i % period]);
    for (size_t i = 0; i < expected.size(); ++i) expected[i] |= cycle[(buffers.back().phase + i) % period];
  }
  std::vector<u32> tile(expected.size() / 4, kMax32);
  kernels().presieve(std::span(tile).first(kPlaneStep / 4), table.data(), buffers);
  kernels().presieve(std::span(tile).subspan(kPlaneStep / 4), table.data(), buffers);
  EXPECT_TRUE(std::ranges::equal(std::span(reinterpret_cast<u8*>(tile.data()), expected.size()), expected));
}

TEST_P(KernelTest, CrossOffSetsExactlyTheMultiples) {
  for (int round = 0; round < 400; ++round) {
    const u32 bits = 1 + below(round % 4 == 0 ? 300 : 300'000);
    const u32 least = 3 + (below(u64{2} * bits) >> below(12));
    std::vector<u32> primes(below(round % 16 == 1 ? 3000 : 40));
    for (u32& prime : primes) prime = (least + below(round % 3 == 0 ? 50 * least : least)) | 1U;
    std::ranges::sort(primes);
    if (!primes.empty() && u64{bits} / least * primes.size() > 200'000) primes.resize(9);
    std::vector<u32> next;
    std::vector<u32> after;
    std::vector<u32> expected(ceil_div(bits, 32));
    for (const u32 prime : primes) {
      u32 bit = next.emplace_back(below(prime));
      for (; bit < bits; bit += prime) expected[bit / 32] |= 1U << (bit % 32);
      after.push_back(bit - bits);
    }
    std::vector<u32> plane(expected.size());
    kernels().cross_off(plane.data(), bits, primes, next.data());
    ASSERT_EQ(plane, expected) << round;
    ASSERT_EQ(next, after) << round;
  }
}

TEST_P(KernelTest, FirstMultiplesAreExactAtEveryMagnitude) {
  for (int round = 0; round < 2000; ++round) {
    std::vector<u32> primes(37);
    std::vector<u32> zero;
    std::vector<u32> step;
    std::vector<float> ratio;
    for (u32& prime : primes) {
      prime = (3 + (below((1U << 30) - 4) >> below(29))) | 1U;
      zero.push_back(below(prime));
      step.push_back(round % 5 == 0 ? prime - 1 : below(prime));
      ratio.push_back(static_cast<float>(step.back()) / static_cast<float>(prime));
    }
    const u64 row = round % 7 == 0   ? kMax64 - below(3)
                    : round % 7 == 1 ? round_down(any(), primes[0])
                                     : magnitude();
    const u32 classes = round % 2 == 0 ? below(510510) : 510509;
    std::vector<u32> base(primes.size());
    std::vector<u32> shifted(primes.size());
    if (round % 3 == 0) std::ranges::fill(zero, 0);
    std::vector<u32> direct(primes.size());
    const u32* const zeros = round % 3 == 0 ? nullptr : zero.data();
    kernels().first_multiples({primes, step.data(), nullptr}, zeros, 0, row, base.data());
    kernels().first_multiples({primes, step.data(), nullptr}, zeros, classes, row, direct.data());
    kernels().shift_residue({primes, step.data(), ratio.data()}, base.data(), classes, shifted.data());
    for (size_t i = 0; i < primes.size(); ++i) {
      ASSERT_EQ(base[i], (u64{zero[i]} + primes[i] - row % primes[i]) % primes[i]);
      ASSERT_EQ(shifted[i], (base[i] + u64{classes} * step[i]) % primes[i]);
      ASSERT_EQ(direct[i], shifted[i]);
    }
  }
}

TEST_P(KernelTest, InterleaveTransposesAndInverts) {
  constexpr size_t kSpacing = 40;
  std::vector<u32> planes(8 * kSpacing);
  for (u32& word : planes) word = static_cast<u32>(any());
  std::vector<u8> bitmap(1024);
  for (const size_t count : {8, 3}) {
    kernels().interleave(planes.data(), count, kSpacing, 1000, bitmap.data());
    for (size_t row = 0; row < 1000; ++row) {
      for (size_t k = 0; k < 8; ++k)
        ASSERT_NE(bitmap[row] >> k & 1U, k < count ? planes[k * kSpacing + row / 32] >> (row % 32) & 1U : 1U);
    }
  }
}

TEST_P(KernelTest, ExtractAndCountFindEveryBit) {
  for (const size_t size : {size_t{0}, size_t{1}, size_t{9}, size_t{333}, kExtractBytes - 1, kExtractBytes}) {
    const std::vector<u8> bitmap = size == kExtractBytes ? std::vector<u8>(size, 255) : bytes(size);
    const u64 origin = round_down(any() / 2, 30);
    std::vector<u64> expected;
    for (u64 n = 0; n < 30 * size; ++n) {
      if ((bitmap[n / 30] & kMask30[n % 30]) != 0) expected.push_back(origin + n);
    }
    std::vector<u64> found(expected.size());
    EXPECT_EQ(kernels().extract(bitmap, origin, found.data()), expected.size());
    EXPECT_EQ(found, expected);
    EXPECT_EQ(kernels().count_ones(bitmap), expected.size());
    std::vector<u16> offsets(expected.size() + kOverrun);
    offsets.resize(kernels().extract_offsets(bitmap, offsets.data()));
    EXPECT_TRUE(std::ranges::equal(offsets, expected, {}, [&](u16 offset) { return origin + offset; }));
  }
}

TEST_P(KernelTest, FormatsLinesOfEveryWidth) {
  std::vector<u64> numbers{0, kMax64 - 1, kMax64};
  for (u64 power = 10, digits = 1; digits < 20; ++digits, power *= 10) {
    for (const u64 n : {power - 2, power - 1, power, power + 1, power + 9999, power + 10000})
      numbers.push_back(n);
  }
  for (int i = 0; i < 1000; ++i) numbers.push_back(magnitude());
  for (u64 power = 10'000, digits = 4; digits < 20;
       ++digits, power *= 10) {  // runs of neighbours, and their ends
    for (u64 n = power - 500, step = 1 + below(900); n < power + 30'000; n += 1 + below(step))
      numbers.push_back(n);
    for (u64 i = 0; i < 20; ++i) numbers.push_back(power + 40'000 + i + (i / 11 << 32));
  }
  for (u64 n = 120'000; n < 130'000; ++n) numbers.push_back(n);
  std::ranges::sort(numbers);
  std::string expected;
  for (const u64 n : numbers) expected += std::to_string(n) + "\n";
  std::vector<char> text(expected.size() + kOverrun);
  EXPECT_EQ(std::string(text.data(), kernels().format_lines(numbers, text.data())), expected);
}

TEST_P(KernelTest, MultiplesAreThoseCoprimeToTheWheel) {
  constexpr u32 kShift = 21;
  for (const u32 wheel : {30U, 210U, 2310U}) {
    std::vector<u32> rank;
    std::vector<u32> half;
    for (u32 m = 0; m < 20000; ++m) {
      rank.push_back(static_cast<u32>(half.size()));
      if (std::gcd(m, kMultiplierWheel) == 1) half.push_back(m / 2);
    }
    for (int round = 0; round < 30; ++round) {
      const u64 width = (round_down((u64{1} << 33) / wheel, 1U << kShift) >> below(3)) * wheel;
      const u64 origin = round_down(round == 0 ? kMax64 : magnitude(), wheel);
      std::vector<u64> primes{4294967291};
      while (primes.size() < 131) {
        const u64 p = (1U << 20) + (below(kMax32 - (1U << 20)) >> below(11));
        if (std::gcd(p, u64{2310}) == 1) primes.push_back(p);
      }
      std::vector<u32> expected;
      for (const u64 p : primes) {
        for (u64 x = (p - origin % p) % p; x < width; x += p) {
          if (std::gcd(x + origin % kMultiplierWheel, u64{kMultiplierWheel}) != 1) continue;
          const u64 row = x / wheel;
          expected.push_back(static_cast<u32>(((row >> kShift) * (wheel / 2) + x % wheel / 2) << kShift |
                                              row % (1U << kShift)));
        }
      }
      std::vector<u32> multiples(expected.size() + kOverrun);
      multiples.resize(kernels().list_multiples({origin, width, wheel, kShift, rank.data(), half.data()},
                                                primes, multiples.data()));
      ASSERT_EQ(multiples, expected) << wheel << " at " << origin;
    }
  }
}

TEST_P(KernelTest, BucketsLoseNoMultiple) {
  constexpr u32 kShift = 16;
  constexpr u32 kCapacity = 2 * kWriteBufferEntries;
  struct alignas(64) Bucket : std::array<u32, kCapacity> {};
  std::vector<Bucket> store(3);
  const std::array<u32*, 3> buckets{store[0].data(), store[1].data(), store[2].data()};
  std::array<u32, 3> counts{};
  alignas(sizeof(u32) * kWriteBufferSize) std::array<std::array<u32, kWriteBufferSize>, 3> buffers{};
  std::array<u32*, 3> cursors{buffers[0].data(), buffers[1].data(), buffers[2].data()};
  std::vector<u32> multiples;
  for (u32 i = 0; i < 605; ++i)
    multiples.push_back((i % 20 == 0 ? 0 : i % 4 == 1 ? 1U : 2U) << kShift | below(1U << kShift));
  std::vector<u32> plane(size_t{3} << kShift >> 5);
  std::vector<u32> expected = plane;
  for (const u32 multiple : multiples) expected[multiple / 32] |= 1U << (multiple % 32);

  u32* const words = plane.data();
  const auto overflow = [](const void* context, const u32* buffer) {
    for (const u32 multiple : std::span(buffer, kWriteBufferEntries))
      (*static_cast<u32* const*>(context))[multiple / 32] |= 1U << (multiple % 32);
  };
  kernels().fill_buckets(multiples,
                         {cursors.data(), counts.data(), buckets.data(), kCapacity, kShift, overflow, &words});
  EXPECT_NE(plane, std::vector<u32>(plane.size())) << "no bucket overflowed";
  for (size_t key = 0; key < 3; ++key) {
    u32* const block = words + (key << kShift >> 5);
    kernels().empty_bucket(block, {buckets[key], counts[key]}, (1U << kShift) - 1, expected);
    kernels().empty_bucket(block, {buffers[key].data(), cursors[key]}, (1U << kShift) - 1, {});
  }
  EXPECT_EQ(plane, expected);
}

TEST_P(KernelTest, ProductsLandOnTheirOwnBitsByEulersRule) {
  for (const u32 prime : {7U, 211U, 32771U, 1'400'017U}) {
    const u64 origin = round_down(prime * u64{1'234'567} + below(1000), 30);
    std::vector<u32> entries;
    std::vector<u32> plane(70'000);
    std::vector<u8> expected(4 * plane.size());
    u64 written = 0;
    for (u64 m = ceil_div(origin, prime);
         prime * m - origin < std::min<u64>(30 * expected.size(), u64{64'000} * prime); ++m) {
      if (kMask30[m % 30] == 0) continue;
      const u64 least = std::array<u64, 3>{std::min(prime, kNoLeastFactor) - 1, prime, kMax32}.at(below(3));
      entries.push_back(rough_entry(m, least));
      if (least >= prime) expected[(prime * m - origin) / 30] |= kMask30[prime * m % 30];
      written += least >= prime ? 1 : 0;
    }
    const auto count = static_cast<u32>(entries.size());
    entries.resize(count + kOverrun, rough_entry(1, kMax32));
    const std::vector<ProductRun> runs{
        {entries.data(), 1, prime}, {&entries[1], 0, prime}, {&entries[1], count - 1, prime}};
    EXPECT_EQ(kernels().cross_off_products(plane.data(), origin, runs), written);
    EXPECT_TRUE(std::ranges::equal(std::span(reinterpret_cast<u8*>(plane.data()), expected.size()), expected))
        << prime;
  }
}

TEST_P(KernelTest, RunsHoldThePrimesWhoseProductsAreInRange) {
  constexpr u64 kEnd = 60'000;
  std::vector<u32> primes;
  std::vector<RankedWord> words(kEnd / RankedWord::kWidth + 1);
  for (const u64 prime : oracle_primes({0, kEnd})) {
    primes.push_back(static_cast<u32>(prime));
    words[prime / RankedWord::kWidth].bits |= u32{kMask30[prime % 30]} << (prime % RankedWord::kWidth / 30 * 8);
  }
  u32 before = 3;  // 2, 3 and 5
  for (RankedWord& word : words) {
    word.before = before;
    before += static_cast<u32>(std::popcount(word.bits));
  }
  for (int round = 0; round < 50; ++round) {
    const u64 last = 1 + below(100 * kEnd);
    const u64 first = last - below(std::min<u64>(last, 20'000));
    std::vector<Cofactor> cofactors(1 + below(kCofactorBatch));
    for (Cofactor& cofactor : cofactors) cofactor = {100 + below(3000), primes[below(300)]};
    std::array<ProductRun, kCofactorBatch> runs{};
    std::array<u32, kCofactorBatch> indices{};
    const size_t count =
        kernels().find_runs(words.data(), primes.data(), cofactors, first, last, runs.data(), indices.data());

    std::vector<std::vector<u32>> found(cofactors.size());
    for (size_t i = 0; i < count; ++i) {
      ASSERT_EQ(runs[i].cofactor, cofactors[indices[i]].m);
      found[indices[i]].assign(runs[i].items, runs[i].items + runs[i].count);
    }
    for (size_t i = 0; i < cofactors.size(); ++i) {
      const Cofactor cofactor = cofactors[i];
      std::vector<u32> expected = primes;
      std::erase_if(expected, [&](u64 prime) {
        return prime < cofactor.largest || !Range{first, last}.contains(prime * cofactor.m);
      });
      ASSERT_EQ(found[i], expected) << cofactor.m << " from " << first << " to " << last;
    }
  }
}

TEST_P(KernelTest, SumsAreExactAtTheirLimits) {
  for (const size_t size : {0, 1, 63, 64, 1000, 300'001}) {
    std::vector<i8> small(size);
    std::vector<u32> large(size);
    for (const int fixed : {0, 63, -63}) {
      for (i8& value : small) value = static_cast<i8>(fixed != 0 ? fixed : static_cast<int>(below(127)) - 63);
      for (u32& value : large) value = fixed != 0 ? kMax32 : static_cast<u32>(any());
      EXPECT_EQ(kernels().sum_bytes(small), std::accumulate(small.begin(), small.end(), i64{0}));
      EXPECT_EQ(kernels().sum_words(large), std::accumulate(large.begin(), large.end(), u64{0}));
    }
  }
}

TEST_P(KernelTest, GrundyKernelsFindWhatMovesReach) {
  constexpr size_t kFirst = 1000;
  constexpr size_t kCount = 9 * kGroupHeaps;
  const std::vector<u32> moves{576, 577, 640, 701, 999};
  const std::vector<u16> xors{0, 1, 3, 0, 7};
  std::vector<u8> masks;
  std::vector<u16> narrow;
  while (masks.size() < kFirst + kGroupHeaps) {
    narrow.push_back(static_cast<u16>(below(8)));
    masks.push_back(static_cast<u8>(1U << narrow.back()));
  }
  std::vector<u8> by_masks(kCount);
  std::vector<u8> by_rows(kGroupHeaps);
  std::vector<u8> rows(8 * kGroupHeaps);
  kernels().or_windows(&masks[kFirst], moves, by_masks);
  kernels().mark_rows(&narrow[kFirst], moves, xors.data(), rows.data(), {by_rows.data(), 0, 1});
  for (size_t i = 0; i < kCount; ++i) {
    u32 plain = 0;
    u32 flipped = 0;
    for (size_t k = 0; k < moves.size(); ++k) {
      plain |= masks[kFirst + i - moves[k]];
      flipped |= 1U << (narrow[kFirst + i - moves[k]] ^ xors[k]);
    }
    ASSERT_EQ(by_masks[i], plain);
    ASSERT_TRUE(i >= kGroupHeaps || by_rows[i] == flipped);
  }
}

TEST_P(KernelTest, FindXorsKeepsWhatNoPairGives) {
  for (const size_t pairs : {0, 1, 191, 192, 193, 1000}) {
    std::vector<u16> parts(2 * pairs);
    for (u16& part : parts) part = static_cast<u16>(below(1024) * 64);
    std::vector<u16> wanted;
    for (u32 value = 0; value < 65536; value += 64) wanted.push_back(static_cast<u16>(value));
    std::vector<u16> expected = wanted;
    for (size_t i = 0; i < pairs; ++i) std::erase(expected, parts[i] ^ parts[pairs + i]);
    wanted.resize(kernels().find_xors(parts.data(), parts.data() + pairs, pairs, wanted));
    EXPECT_EQ(wanted, expected);
  }
}

// The dividends are one below a multiple of the divisor, or on it, where a reciprocal could round wrongly.
TEST_P(KernelTest, LeavesAreRanksOfExactQuotients) {
  std::vector<u64> words(4096);
  for (u64& word : words) word = any();
  std::vector<u32> before(words.size());
  std::vector<u32> ranks(words.size() * RankedBits::kWidth);
  u32 total = 0;
  for (size_t n = 0; n < ranks.size(); ++n)
    ranks[n] = total += (words[n / 240] >> (n % 240 / 30 * 8) & kMask30[n % 30]) != 0 ? 1 : 0;
  ASSERT_EQ(kernels().rank_words(words, before.data()), total);
  for (int round = 0; round < 300; ++round) {
    const auto least_divisor = static_cast<u32>(1'000'000'000 + any() % 1'000'000'000);
    const RankedBits bits{words.data(), before.data(), any() % 1'000'000 * 30};
    const u64 n = (bits.origin + 1000 + any() % (ranks.size() - 1000)) * least_divisor - any() % 2;
    std::vector<u32> divisors(1 + any() % 600);
    std::vector<double> reciprocals;
    std::vector<i16> least;
    u64 sum = 0;
    std::array<i64, 2> signed_sum{};
    for (u32& divisor : divisors) {
      divisor = least_divisor + static_cast<u32>(reciprocals.size());
      reciprocals.push_back(1.0 / divisor);
      least.push_back(static_cast<i16>(static_cast<int>(any() % 41) - 20));
      const i64 rank = ranks.at(n / divisor - bits.origin);
      const i64 sign = std::abs(least.back()) <= 7 ? 0 : least.back() / std::abs(least.back());
      sum += static_cast<u64>(rank);
      signed_sum = {signed_sum[0] + sign * rank, signed_sum[1] + sign};
    }
    const Divisors all{divisors.data(), reciprocals.data(), divisors.size()};
    ASSERT_EQ(kernels().sum_ranks(bits, n, all), sum);
    ASSERT_EQ(kernels().sum_signed_ranks(bits, n, all, least.data(), 7), signed_sum);

    const Divisors batch = all.batch_from(0);
    std::array<u32, Divisors::kBatch> indices{};
    std::array<u64, Divisors::kBatch> parts{};
    kernels().find_leaves(bits, n, batch, indices.data(), parts.data());
    for (size_t i = 0; i < batch.count; ++i) {
      ASSERT_EQ(before.at(indices[i]) + std::popcount(parts[i]), ranks[n / divisors[i] - bits.origin]);
      ASSERT_EQ(parts[i] & ~words[indices[i]], 0U);
    }
  }
}

TEST_P(KernelTest, TalliesCountAndAddTheNumbersOfEachWord) {
  std::vector<u64> words{0, kMax64};
  while (words.size() < 200) words.push_back(any() & magnitude() << below(64));
  std::vector<WordTally> tallies(words.size());
  kernels().tally_words(words, tallies.data());
  for (size_t i = 0; i < words.size(); ++i) {
    u64 offsets = 0;
    for (u32 bit = 0; bit < 64; ++bit)
      offsets += (words[i] >> bit & 1U) * (bit / 8 * 30 + kResidues30[bit % 8]);
    ASSERT_EQ(tallies[i].offsets, offsets);
    ASSERT_EQ(tallies[i].count, std::popcount(words[i]));
  }
}

// The dividends are on a multiple of a divisor, or one below it, where a double could round wrongly.
TEST_P(KernelTest, SummatoryTermsTakeExactQuotients) {
  const auto coprime_to_six = [](u64 index) { return 3 * index + 1 + index % 2; };
  for (int round = 0; round < 300; ++round) {
    std::vector<i8> values(1 + below(700));
    for (i8& value : values) value = static_cast<i8>(static_cast<int>(below(3)) - 1);
    std::vector<i32> sums(values.size() + 1, 5);
    kernels().running_sums(values, sums.data());
    for (size_t i = 0; i < values.size(); ++i) ASSERT_EQ(sums[i + 1], sums[i] + values[i]);

    const u64 first = 1 + (below(1 << 28) >> below(28));
    const u64 v = round_down((kMaxQuotientDividend - 1) >> below(20), first) - below(2);
    i64 expected = 0;
    for (size_t i = 0; i < values.size(); ++i) {
      const u64 quotient = v / (first + i);
      expected += values[i] * static_cast<i64>((quotient + 5) / 6 + (quotient + 1) / 6);
    }
    ASSERT_EQ(kernels().sum_coprime_counts(sums.data(), first, values.size(), v), expected)
        << v << " from " << first;

    const u64 index = (1 << 23) + below(1 << 27);
    const u64 dividend = round_down(v, coprime_to_six(index)) + coprime_to_six(index) - below(2);
    const u64 origin = saturating_sub(dividend / coprime_to_six(index), values.size());
    size_t count = 0;
    for (expected = 0; count < 600 && dividend / coprime_to_six(index + count) >= origin; ++count)
      expected += sums.at(dividend / coprime_to_six(index + count) - origin);
    ASSERT_EQ(kernels().sum_at_quotients(sums.data(), origin, dividend, index, count), expected) << dividend;
  }
}

// f(n) by trial division.
template <class F>
typename F::Value plain_value(u64 n, std::span<const u32> primes) {
  using Word = typename F::Word;
  typename F::Value value = F::kAtOne;
  for (const u64 prime : primes) {
    u32 exponent = 0;
    u64 power = 1;
    for (; n % prime == 0; n /= prime, ++exponent) power *= prime;
    if (exponent != 0)
      value = F::join(value, F::at(static_cast<Word>(prime), exponent, static_cast<Word>(power)));
  }
  return n == 1 ? value : F::join(value, F::at(static_cast<Word>(n), 1, static_cast<Word>(n)));
}

// A block of several tiles, of which a sample is checked.
template <class F>
void check_table(const Kernels& kernels, u64 last, std::span<const u32> primes) {
  using Rule = RuleFor<F>;
  constexpr size_t kSize = 70'001;
  constexpr size_t kSampleStep = 97;
  const u64 first = last - (kSize - 1);
  primes = {primes.begin(), std::ranges::upper_bound(primes, isqrt(last))};
  std::vector<typename Rule::Cell> presieved(PresievedPowers<Rule>::cell_count());
  std::vector<typename Rule::Cell> scratch(Rule::scratch_cells(kSize));
  std::vector<typename F::Value> values(kSize);
  const TableKernel& kernel = kernels.tables[functions::kTableIndex<F>];
  kernel.prepare(presieved.data());
  kernel.sieve(presieved.data(), scratch.data(), first, kSize, primes, values.data());
  for (size_t i = (kSize - 1) % kSampleStep; i < kSize; i += kSampleStep)
    ASSERT_TRUE(values[i] == plain_value<F>(first + i, primes))
        << "function " << functions::kTableIndex<F> << " at " << first + i;
}

TEST_P(KernelTest, TablesAgreeWithTrialDivision) {
  const std::vector<u64> wide = oracle_primes({0, 66'000});
  const std::vector<u32> primes(wide.begin(), wide.end());
  [&]<class... F>(functions::List<F...> /*all*/) {
    (check_table<F>(kernels(), u64{kMax32} + (sizeof(typename F::Word) == 4 ? 0 : 30'000), primes), ...);
  }(functions::All());
}

// A curve modulo 1009 has at most 1074 points. So whatever their number, it divides the multiple of them all.
TEST_P(KernelTest, ACurveFindsAFactorWhoseGroupOrderIsSmooth) {
  std::vector<u64> multiplier{1};
  for (const u64 prime : oracle_primes({3, 1074})) {
    for (u64 power = prime; power <= 1074; power *= prime) {
      u128 carry = 0;
      for (u64& word : multiplier) word = static_cast<u64>(carry = (carry >> 64) + u128{word} * prime);
      if (carry >> 64 != 0) multiplier.push_back(static_cast<u64>(carry >> 64));
    }
  }
  const std::vector<u8> pairs{0xFF, 0x5A, 0x01};
  for (int round = 0; round < 20; ++round) {
    const u64 n = 1009 * (round % 2 == 0 ? u64{4'294'967'291} * 4'000'037
                                         : u64{4'294'967'291} * 266'009);  // either side of 2^60
    CurveTrials<u64> trials{.a24 = {any() % n}, .x = {any() % n}, .first_stage = {}, .second_stage = {}};
    CurveTrials<u64> expected = trials;
    kernels().run_curves(n, trials, {multiplier, 10, pairs});
    portable_kernels().run_curves(n, expected, {multiplier, 10, pairs});
    EXPECT_TRUE(trials.first_stage[0] % 1009 == 0 && trials.first_stage[0] % n != 0);
    EXPECT_EQ(trials.second_stage, expected.second_stage);
  }
}

// Moduli at both ends of every bit length meet each count of limbs at its limits.
TEST_P(KernelTest, WideCurvesAgreeWithTheScalarOnes) {
  const std::vector<u64> multiplier{any() | 1U, any() | 1U};
  const std::vector<u8> pairs{0xFF, 0x5A, 0x01};
  for (int bits = 65; bits <= 128; ++bits) {
    for (const u128 n : {(u128{1} << (bits - 1)) + 1, ~u128{0} >> (128 - bits)}) {
      CurveTrials<u128> trials{};
      for (u128& a24 : trials.a24) a24 = (u128{any()} << 64 | any()) % n;
      for (u128& x : trials.x) x = (u128{any()} << 64 | any()) % n;
      CurveTrials<u128> expected = trials;
      kernels().run_wide_curves(n, trials, {multiplier, 3, pairs});
      portable_kernels().run_wide_curves(n, expected, {multiplier, 3, pairs});
      for (size_t i = 0; i < trials.x.size(); ++i) {
        EXPECT_TRUE(trials.first_stage[i] % n == expected.first_stage[i] % n) << bits;
        EXPECT_TRUE(trials.second_stage[i] % n == expected.second_stage[i] % n) << bits;
      }
    }
  }
}

constexpr u128 kPassesTwelveBases = u128{399'165'290'221} * 798'330'580'441;

struct WideWindow {
  std::vector<u128> odd_numbers;
  std::vector<u128> primes;
};

// Below each size at which the arithmetic or the proof changes.
std::vector<WideWindow> wide_windows() {
  std::vector<u128> edges{u128{kMax64} + 1000, kPassesTwelveBases + 500, kFirstUnproved + 500, ~u128{0}};
  for (const int bits : {65, 74, 75, 96, 100, 101, 103, 104, 127}) edges.push_back((u128{1} << bits) - 1);
  std::vector<WideWindow> windows;
  for (const u128 last : edges) {
    WideWindow& window = windows.emplace_back();
    for (u128 n = last - 2600; n < last; n += 2) window.odd_numbers.push_back(n);
    std::ranges::copy_if(window.odd_numbers, std::back_inserter(window.primes), oracle_is_wide_prime);
  }
  return windows;
}

TEST_P(KernelTest, KeepsExactlyTheWidePrimes) {
  static const std::vector<WideWindow> windows = wide_windows();  // once, because the oracle is slow
  for (const WideWindow& window : windows) {
    std::vector<u128> candidates = window.odd_numbers;
    candidates.resize(kernels().keep_wide_primes(candidates));
    EXPECT_TRUE(candidates == window.primes) << static_cast<double>(window.odd_numbers.back());
  }
  // Forty at a time fill the vectors.
  for (const u128 pseudoprime :
       {kPassesTwelveBases, kFirstUnproved, (u128{1} << 67) - 1, (u128{1} << 101) - 1, (u128{1} << 113) - 1}) {
    std::vector<u128> copies(40, pseudoprime);
    EXPECT_EQ(kernels().keep_wide_primes(copies), 0U) << static_cast<double>(pseudoprime);
  }
}

TEST_P(KernelTest, KeepsExactlyThePrimes) {
  // Strong pseudoprimes to base 2 and beyond, extra strong Lucas pseudoprimes, and squares that pass base 2.
  std::vector<u64> candidates{2047,          3277,
                              1373653,       25326001,
                              3215031751,    2152302898747,
                              3474749660383, 341550071728321,
                              2744715551581, 3825123056546413051,
                              989,           3239,
                              5777,          10877,
                              27971,         1194649,
                              12327121,      kMax64};
  for (u64 n = 11; n < 60000; n += 2) candidates.push_back(n);
  for (u64 i = 0; i < 3000; ++i)
    candidates.insert(candidates.end(), {kMax64 - 2 * i, (u64{1} << 63) - 2999 + 2 * i, magnitude() | 17U});
  for (u64 found = 0; found < 300;) {  // a quarter of the products p * (2p - 1) of primes pass base 2
    const u64 p = (below(3'000'000'000) >> below(12)) | 5U;
    if (!oracle_is_prime(p) || !oracle_is_prime(2 * p - 1)) continue;
    candidates.push_back(p * (2 * p - 1));
    ++found;
  }
  std::vector<u64> expected;
  std::ranges::copy_if(candidates, std::back_inserter(expected), oracle_is_prime);
  for (u64 n : std::span(candidates).first(18)) EXPECT_EQ(kernels().keep_primes({&n, 1}), 0U) << n;
  candidates.resize(kernels().keep_primes(candidates));
  EXPECT_EQ(candidates, expected);
}

}  // namespace
}  // namespace sievekit::test

int main(int argc, char** argv) {
  ::testing::InitGoogleTest(&argc, argv);
  std::cout << "Instruction sets under test:";
  const auto native = sievekit::detail::supported_kernels();
  for (const auto* set : sievekit::test::sets_under_test())
    std::cout << ' ' << set->name << (std::ranges::count(native, set) == 0 ? " (emulated)" : "");
  std::cout << "\n";
  return RUN_ALL_TESTS();
}
