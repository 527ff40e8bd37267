#include <future>

#include "sievekit/iterator.hpp"
#include "sievekit/primes.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(Arrays, ArraysOfBothWidths) {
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

// Pages of the kept bitmap are 122,880 numbers wide, a call may take 245,760, and they end at 2^26.
TEST(Arrays, SmallCallsAgreeAtEveryEdgeOfTheKeptPrimes) {
  constexpr u64 kPage = 122'880;
  for (const u64 edge : {u64{1} << 16, kPage, 7 * kPage, 546 * kPage, u64{1} << 26}) {
    const std::vector<u64> around = oracle_primes({saturating_sub(edge, 3 * kPage), edge + 3 * kPage});
    for (const u64 before : {u64{0}, u64{1}, u64{31}, kPage - 1, 2 * kPage + 30}) {
      for (const u64 after : {u64{0}, u64{1}, u64{100}, kPage, 2 * kPage - 1}) {
        const Range range{saturating_sub(edge, before), edge + after - 1};
        const std::vector<u64> expected(std::ranges::lower_bound(around, range.first),
                                        std::ranges::lower_bound(around, range.last + 1));
        ASSERT_EQ(primes(range.first, range.last), expected) << range.first << ' ' << range.last;
        std::vector<u64> walked(expected.size());
        PrimeIterator(range.first).fill(walked);
        ASSERT_EQ(walked, expected) << range.first << ' ' << range.last;
      }
    }
  }
}

TEST(Arrays, ThreadsMayAskForTheSameKeptPrimesAtOnce) {
  const Range range{30'000'000, 32'000'000};
  const auto count_in_small_calls = [range] {
    const Partition parts(range, 50'000);
    u64 count = 0;
    for (u64 i = 0; i < parts.count(); ++i) count += primes(parts[i].first, parts[i].last).size();
    return count;
  };
  std::vector<std::future<u64>> counts(4);
  for (auto& count : counts) count = std::async(std::launch::async, count_in_small_calls);
  const u64 expected = oracle_primes(range).size();
  for (auto& count : counts) EXPECT_EQ(count.get(), expected);
}

void expect_answers_for_close_numbers(const Options& options) {
  Random random(1);
  for (const u64 first : {u64{0}, u64{3}, u64{4}, u64{6}, u64{8}, u64{239}, u64{999'999'961}}) {
    for (const u64 width : {u64{1}, u64{5}, u64{240}, u64{3841}, u64{700'000}}) {
      const std::vector<u64> around = oracle_primes({saturating_sub(first, 500), first + width + 500});
      const u64 before = prime_pi(around.front()) - 1;
      std::vector<u64> numbers{first + width - 1, first};
      while (numbers.size() < 2000) numbers.push_back(random.between(first, first + width - 1));
      std::vector<u64> counts(numbers.size());
      std::vector<u64> nexts(numbers.size());
      std::vector<u64> previous(numbers.size());
      prime_pi(numbers, counts, options);
      next_prime(numbers, nexts, options);
      if (first > 2) prev_prime(numbers, previous, options);
      for (size_t i = 0; i < numbers.size(); ++i) {
        const auto above = std::ranges::upper_bound(around, numbers[i]);
        ASSERT_EQ(counts[i], before + static_cast<u64>(above - around.begin())) << numbers[i];
        ASSERT_EQ(nexts[i], *above) << numbers[i];
        ASSERT_EQ(previous[i], first > 2 ? *(std::ranges::lower_bound(around, numbers[i]) - 1) : 0)
            << numbers[i];
      }
    }
  }
}

TEST(Arrays, CloseNumbersInAnyOrderAreAnsweredFromAMap) { expect_answers_for_close_numbers({}); }

TEST(Arrays, CloseNumbersInAnyOrderAreAnsweredInOnePass) {
  expect_answers_for_close_numbers({.algorithm = "eratosthenes-blocked"});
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
