#include "sievekit/gaps.hpp"

#include "sieve/registry.hpp"
#include "sievekit/primes.hpp"
#include "support/jobs.hpp"

namespace sievekit::test {
namespace {

// The segmented sieve lists every prime, and `auto` mostly sieves only some planes.
TEST(Gaps, LargeGapsAreFoundAmongFewPrimes) {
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
    const std::vector<u64> all =
        primes(range.first, range.last, {.algorithm = high ? "sieve" : "eratosthenes-segmented"});
    std::vector<Gap> expected;
    for (size_t i = 1; i < all.size(); ++i) {
      if (all[i] - all[i - 1] >= min_size) expected.push_back({all[i - 1], all[i] - all[i - 1]});
    }
    const std::vector<Gap> found = gaps_with(setting, range, GapKind::at_least, min_size).gaps;
    ASSERT_EQ(found, expected) << range.first << " to " << range.last << ", " << min_size << ", "
                               << setting.describe();
    thinned +=
        kCheapestSieve.plan({.range = range, .request = GapRequest{min_size}}, {setting.tuning, 1, kMax64})
                .back()
                .thinned
            ? 1
            : 0;
    gaps += found.size();
  }
  EXPECT_GT(thinned, rounds(150) / 5);
  EXPECT_GT(gaps, 0U);
}

TEST(Gaps, AGapThatSpansWholeSegments) {
  Tuning tuning = tiny_tuning();
  tuning.thread_grain = 1;  // segments of a few hundred numbers
  const Range range = Range::starting(1693182318746371, 1133);
  EXPECT_EQ(gaps_with(make_setting("auto", 7, "auto", tuning), range, GapKind::at_least, 1000).gaps,
            (std::vector<Gap>{{1693182318746371, 1132}}));
}

}  // namespace
}  // namespace sievekit::test
