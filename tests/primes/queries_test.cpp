#include <numeric>
#include <thread>

#include "sieve/registry.hpp"
#include "sievekit/gaps.hpp"
#include "sievekit/primes.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(Queries, SumsBlocksAndGapsAgreeWithTheList) {
  Random random(7);
  for (int round = 0; round < rounds(80); ++round) {
    const bool low = round % 2 == 0;
    const Range range = Range::starting(random.magnitude(low ? 1'000'000 : kMax64),
                                        1 + random.between(0, low ? 900'000 : 9000));
    const Setting setting = random_setting(random);
    const Options& options = setting.options;
    SCOPED_TRACE(std::to_string(range.first) + " to " + std::to_string(range.last) + ", " + setting.describe());
    const std::vector<u64> expected = oracle_primes(range);
    ASSERT_TRUE(sum_primes(range.first, range.last, options) ==
                std::accumulate(expected.begin(), expected.end(), u128{0}));

    std::vector<u64> ordered;
    for_each_prime_block(
        range.first, range.last, [&](auto block) { ordered.insert(ordered.end(), block.begin(), block.end()); },
        options);
    ASSERT_EQ(ordered, expected);
    std::vector<u64> counts(worker_count(options));
    for_each_prime_block_unordered(
        range.first, range.last, [&](auto block, unsigned worker) { counts.at(worker) += block.size(); },
        options);
    ASSERT_EQ(std::accumulate(counts.begin(), counts.end(), u64{0}), expected.size());

    const u64 least = random.between(0, 60);
    std::vector<Gap> large;
    std::vector<Gap> records;
    std::map<u64, u64> histogram;
    for (size_t i = 1; i < expected.size(); ++i) {
      const Gap gap{expected[i - 1], expected[i] - expected[i - 1]};
      ++histogram[gap.size];
      if (gap.size >= least) large.push_back(gap);
      if (records.empty() || gap.size > records.back().size) records.push_back(gap);
    }
    std::vector<Gap> found;
    const auto keep = [&](const Gap& gap) { found.push_back(gap); };
    for_each_gap(range.first, range.last, least, keep, options);
    ASSERT_EQ(std::exchange(found, {}), large);
    for_each_record_gap(range.first, range.last, keep, options);
    ASSERT_EQ(found, records);
    ASSERT_EQ(gap_histogram(range.first, range.last, options), histogram);
  }
}

// The segmented sieve lists every prime, and `auto` mostly sieves only some planes.
TEST(Queries, LargeGapsAreFoundAmongFewPrimes) {
  Random random(14);
  int thinned = 0;
  size_t gaps = 0;
  for (int round = 0; round < rounds(150); ++round) {
    const bool high = round % 3 == 0;
    const u64 start = round == 0 ? kMax64 - 200'000
                      : high     ? random.magnitude(kMax64) | u64{1} << 50
                                 : random.magnitude(u64{1} << 38);
    const Range range =
        Range::starting(start, 1 + random.between(0, high ? 300'000 : 4'000'000) / random.pick({1, 1, 1000}));
    const u64 min_size = random.between(120, high ? 420 : 230);
    const Setting setting = random_setting(random);
    if (high) setting.tuning->window = 0;
    const std::vector<u64> all =
        primes(range.first, range.last, {.algorithm = high ? "sieve" : "eratosthenes-segmented"});
    std::vector<Gap> expected;
    for (size_t i = 1; i < all.size(); ++i) {
      if (all[i] - all[i - 1] >= min_size) expected.push_back({all[i - 1], all[i] - all[i - 1]});
    }
    std::vector<Gap> found;
    for_each_gap(
        range.first, range.last, min_size, [&](const Gap& gap) { found.push_back(gap); }, setting.options);
    ASSERT_EQ(found, expected) << range.first << " to " << range.last << ", " << min_size << ", "
                               << setting.describe();
    thinned +=
        kCheapestSieve.plan({.range = range, .request = GapRequest{min_size}}, {*setting.tuning, 1, kMax64})
                .back()
                .thinned
            ? 1
            : 0;
    gaps += found.size();
  }
  EXPECT_GT(thinned, rounds(150) / 5);
  EXPECT_GT(gaps, 0U);
}

TEST(Queries, AGapThatSpansWholeSegments) {
  Tuning tuning = tiny_tuning();
  tuning.thread_grain = 1;  // segments of a few hundred numbers
  std::vector<Gap> found;
  for_each_gap(
      1693182318746371, 1693182318746371 + 1132, 1000, [&](const Gap& gap) { found.push_back(gap); },
      make_setting("auto", 7, "auto", tuning).options);
  EXPECT_EQ(found, (std::vector<Gap>{{1693182318746371, 1132}}));
}

TEST(Queries, ArraysOfBothWidths) {
  const std::vector<u64> expected = oracle_primes({kMax32 - 2000, u64{kMax32} + 15});
  EXPECT_TRUE(std::ranges::equal(primes<u32>(kMax32 - 2000, u64{kMax32} + 15), expected));
  EXPECT_TRUE(fails(ErrorKind::overflow, "32 bits", [] { primes<u32>(0, u64{kMax32} + 16); }));
  std::vector<u32> buffer(25);
  EXPECT_EQ(fill_primes(0, 100, buffer), 25U);
  EXPECT_EQ(buffer.back(), 97U);
  EXPECT_TRUE(fails(ErrorKind::overflow, "buffer", [&] { fill_primes(0, 101, buffer); }));
  EXPECT_TRUE(fails(ErrorKind::memory, "in blocks", [] { primes(0, kMax64); }));
  EXPECT_TRUE(primes(10, 5).empty());
}

TEST(Queries, NthInBothDirections) {
  const std::vector<u64> all = oracle_primes({0, 3'999'999});
  Random random(8);
  for (int round = 0; round < rounds(200); ++round) {
    const Setting setting = random_setting(random);
    const u64 x = 3 + random.magnitude(2'000'000);
    const auto above = static_cast<u64>(std::ranges::upper_bound(all, x) - all.begin());
    const auto below = static_cast<u64>(std::ranges::lower_bound(all, x) - all.begin());
    const u64 n = 1 + random.magnitude(100'000);
    ASSERT_EQ(nth_prime(n, setting.options), all[n - 1]);
    ASSERT_EQ(nth_prime_after(n, x, setting.options), all[above + n - 1]);
    ASSERT_EQ(nth_prime_before(1 + n % below, x, setting.options), all[below - 1 - n % below]);
    ASSERT_EQ(nth_prime_before(below, x, setting.options), 2U);
    ASSERT_TRUE(
        fails(ErrorKind::not_found, "before", [&] { nth_prime_before(below + 1, x, setting.options); }));
    ASSERT_EQ(next_prime(x), all[above]);
    ASSERT_EQ(prev_prime(x), all[below - 1]);
  }
}

TEST(Queries, TheEndsOfThePrimes) {
  const std::vector<u64> last = oracle_primes(Range::ending(kMax64, 100'000));
  EXPECT_EQ(nth_prime_after(last.size(), last.front() - 1), kLargestPrime);
  EXPECT_EQ(nth_prime_before(last.size(), kMax64), last.front());
  EXPECT_TRUE(fails(ErrorKind::not_found, "fewer than", [&] { nth_prime_after(last.size(), last.front()); }));
  EXPECT_TRUE(fails(ErrorKind::not_found, "fewer than", [] { nth_prime(kMax64); }));
  EXPECT_TRUE(fails(ErrorKind::not_found, "no prime", [] { nth_prime_after(1, kMax64); }));
  EXPECT_TRUE(fails(ErrorKind::not_found, "no prime", [] { next_prime(kLargestPrime); }));
  EXPECT_TRUE(fails(ErrorKind::not_found, "no prime", [] { prev_prime(2); }));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "from 1", [] { nth_prime(0); }));
}

TEST(Queries, ProgressComesOnTheCallingThreadAndCanEndTheJob) {
  const auto caller = std::this_thread::get_id();
  const auto stop = [&](const Progress& progress) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_LE(progress.done, progress.total);
    if (progress.done > 0) throw std::logic_error("enough");
  };
  EXPECT_THROW(count_primes(0, kMax64, {.threads = 3, .algorithm = "sieve", .progress = stop}),
               std::logic_error);
}

template <class... Types>
void expect_primes_of_types() {
  const auto check = []<class T>(T /*zero*/) {
    EXPECT_TRUE(primes<T>(100, 127) == (std::vector<T>{101, 103, 107, 109, 113, 127}));
    if constexpr (sizeof(T) < 8 || (sizeof(T) == 8 && std::is_signed_v<T>)) {
      constexpr u64 kTop = std::numeric_limits<T>::max();
      EXPECT_EQ(static_cast<u64>(primes<T>(kTop - 100, kTop + 1).back()), prev_prime(kTop + 1));
      EXPECT_TRUE(fails(ErrorKind::overflow, "do not fit", [] { primes<T>(kTop - 100, kTop + 100); }));
    }
  };
  (check(Types{}), ...);
}

TEST(Arrays, EveryIntegerTypeAndTheFirstSoMany) {
  expect_primes_of_types<i8, u8, i16, u16, int, unsigned, long, long long, unsigned long long, i128, u128>();
  EXPECT_EQ(first_primes(168), oracle_primes({0, 1000}));
  EXPECT_EQ(first_primes(1, kLargestPrime), std::vector{kLargestPrime});
  EXPECT_TRUE(first_primes(0, kMax64).empty());
  EXPECT_TRUE(fails(ErrorKind::not_found, "fewer than 2", [] { first_primes(2, kLargestPrime); }));
  EXPECT_TRUE(fails(ErrorKind::memory, "so many", [] { first_primes(kMax64 / 100); }));
}

}  // namespace
}  // namespace sievekit::test
