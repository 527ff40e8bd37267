#include "sievekit/iterator.hpp"

#include "sievekit/primes.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

static_assert(std::ranges::view<PrimeRange> && std::ranges::input_range<PrimeRange>);

TEST(Iterator, RandomWalksFollowTheList) {
  const std::vector<u64> all = oracle_primes({0, 3'999'999});
  Random random(10);
  for (int round = 0; round < rounds(40); ++round) {
    const Setting setting =
        random_setting(random, random.pick({"sieve", "eratosthenes-blocked", "eratosthenes-segmented"}));
    PrimeIterator cursor(0, setting.options);
    for (int jump = 0; jump < 3; ++jump) {
      const u64 x = random.magnitude(1'500'000);
      cursor.jump_to(x, random.magnitude(kMax64));
      auto at = std::ranges::lower_bound(all, x) - all.begin();
      ASSERT_EQ(PrimeIterator(cursor).prev(), x < 2 ? 0 : *(std::ranges::upper_bound(all, x) - 1));
      ASSERT_EQ(cursor.next(), all[at]);
      for (int turn = 0; turn < 4; ++turn) {
        for (u64 steps = random.magnitude(40'000); steps > 0; --steps) ASSERT_EQ(cursor.next(), all[++at]);
        const PrimeIterator copy = cursor;
        const auto copied_at = at;
        for (u64 steps = random.magnitude(40'000); steps > 0 && at > 0; --steps)
          ASSERT_EQ(cursor.prev(), all[--at]);
        ASSERT_EQ(PrimeIterator(copy).next(), all[copied_at + 1]);
      }
    }
  }
}

// All sieving is done by jobs, and a job that is cancelled throws at once.
TEST(Iterator, StepsBackAndForthAcrossAnEdgeSieveNothing) {
  std::atomic<bool> forbids_sieving = false;
  PrimeIterator cursor(100'000, {.algorithm = "linear-blocked", .cancel = &forbids_sieving});
  int edges = 0;
  for (u64 prime = cursor.next(); prime < 400'000;) {
    const u64 before = prime;
    forbids_sieving = true;
    try {
      prime = cursor.next();
      continue;
    } catch (const Error&) {
      ++edges;
    }
    forbids_sieving = false;
    prime = cursor.next();
    ASSERT_EQ(prime, next_prime(before));
    forbids_sieving = true;
    for (int turn = 0; turn < 3; ++turn) {
      ASSERT_EQ(cursor.prev(), before);
      ASSERT_EQ(cursor.next(), prime);
    }
  }
  EXPECT_GE(edges, 2);
}

TEST(Iterator, RunsOffEitherEndAndComesBack) {
  PrimeIterator cursor(3);
  for (const u64 expected : {3, 2, 0, 0}) EXPECT_EQ(cursor.prev(), expected);
  EXPECT_EQ(cursor.next(), 2U);
  cursor = PrimeIterator(kLargestPrime);
  for (const u64 expected : {kLargestPrime, u64{0}, u64{0}}) EXPECT_EQ(cursor.next(), expected);
  EXPECT_EQ(cursor.prev(), kLargestPrime);
  cursor.jump_to(kMax64);
  EXPECT_EQ(cursor.next(), 0U);
  EXPECT_EQ(cursor.prev(), kLargestPrime);
}

TEST(Iterator, IsARange) {
  for (const Range range :
       {Range{0, 100}, Range{7, 7}, Range{24, 28}, Range{9, 2}, Range{0, 0}, Range::ending(kMax64, 3000)}) {
    std::vector<u64> found;
    std::ranges::copy(PrimeRange(range.first, range.last), std::back_inserter(found));
    EXPECT_EQ(found, oracle_primes(range));
  }
}

}  // namespace
}  // namespace sievekit::test
