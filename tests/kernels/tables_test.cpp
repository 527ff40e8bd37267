// The kernels of tables and of the formulas.
#include <numeric>

#include "kernel_test.hpp"
#include "kernels/sieve/wheel30.hpp"
#include "kernels/tables/rules.hpp"

namespace sievekit::test {
namespace {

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
    // From many quotients in one word to several words between two, and so both ways for vectors to find ranks.
    const u64 room = std::min<u64>(n / std::max<u64>(bits.origin, 1), 2'147'483'647) - least_divisor;
    const u64 max_step = room / divisors.size() >> below(8);
    u32 next_divisor = least_divisor;
    for (u32& divisor : divisors) {
      divisor = next_divisor;
      next_divisor += static_cast<u32>(any() % (max_step + 1));
      reciprocals.push_back(1.0 / divisor);
      least.push_back(static_cast<i16>(static_cast<int>(any() % 41) - 20));
      const i64 rank = ranks.at(n / divisor - bits.origin);
      const i64 sign = std::abs(least.back()) <= 7 ? 0 : least.back() / std::abs(least.back());
      sum += static_cast<u64>(rank);
      signed_sum = {signed_sum[0] + sign * rank, signed_sum[1] + sign};
    }
    const Divisors all{divisors.data(), round % 2 == 0 ? reciprocals.data() : nullptr, divisors.size()};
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

TEST_P(KernelTest, ARepeatingPatternIsAndedFromAnyPhase) {
  constexpr size_t kStepBytes = sizeof(u64) * RankedBits::kWordsAtOnce;
  for (const u32 period : {1U, 19U, 127U, 128U, 129U, 251U}) {
    std::vector<u8> pattern(period + kStepBytes);
    for (size_t i = 0; i < pattern.size(); ++i)
      pattern[i] = i < period ? static_cast<u8>(any()) : pattern[i - period];
    for (const u32 phase : {0U, below(period), period - 1}) {
      std::vector<u64> words(5 * RankedBits::kWordsAtOnce);
      std::ranges::generate(words, [&] { return any(); });
      std::vector<u64> expected = words;
      for (size_t i = 0; i < 5 * kStepBytes; ++i)
        reinterpret_cast<u8*>(expected.data())[i] &= pattern[(phase + i) % period];
      kernels().and_repeating(words, pattern.data(), period, phase);
      EXPECT_EQ(words, expected) << period << ' ' << phase;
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

}  // namespace
}  // namespace sievekit::test
