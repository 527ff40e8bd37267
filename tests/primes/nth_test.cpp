#include "sieve/registry.hpp"
#include "sievekit/primes.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(Nth, NthInBothDirections) {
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

TEST(Nth, TheEndsOfThePrimes) {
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

}  // namespace
}  // namespace sievekit::test
