#include "base/estimates.hpp"

#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(Estimates, BoundsHold) {
  const std::vector<u64> primes = oracle_primes({0, 1'000'000});
  Random random(1);
  for (int round = 0; round < 20000; ++round) {
    const Range range = Range::starting(random.magnitude(500'000), 1 + random.magnitude(499'999));
    const auto count = static_cast<u64>(std::ranges::upper_bound(primes, range.last) -
                                        std::ranges::lower_bound(primes, range.first));
    ASSERT_GE(max_primes(range), count);
    ASSERT_GE(likely_max_primes(range), count);
  }
  EXPECT_NEAR(expected_primes({0, 10'000'000'000}), 455052511, 4000);
  EXPECT_GE(max_primes({0, kMax64}), 425656284035217743U);
}

}  // namespace
}  // namespace sievekit::test
