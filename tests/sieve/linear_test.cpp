// With as many writes as composites, and every composite found, each is written exactly once.
#include <numeric>

#include "sievekit/primes.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(Linear, WritesEachCompositeOnce) {
  Random random(13);
  for (int round = 0; round < rounds(40); ++round) {
    const bool blocked = round % 2 == 0;
    const u64 stop = random.between(0, round < 20 ? 3000 : 2'000'000);
    u64 composites = 0;
    for (u64 n = 2; n <= stop; ++n)
      composites += !oracle_is_prime(n) && (!blocked || std::gcd(n, u64{30}) == 1) ? 1 : 0;
    std::atomic<u64> writes = 0;
    const Setting setting = random_setting(random, blocked ? "linear-blocked" : "linear-segmented");
    setting.tuning->writes = &writes;
    ASSERT_EQ(primes(0, stop, setting.options), oracle_primes({0, stop})) << setting.describe();
    ASSERT_EQ(writes, composites) << stop << " with " << setting.describe();
  }
}

TEST(Linear, RefusesAtOnceBeyondItsLimit) {
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "eratosthenes-blocked",
                    [] { count_primes(0, u64{1} << 33, {.algorithm = "linear-segmented"}); }));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "30064771071",
                    [] { count_primes(kMax64, kMax64, {.algorithm = "linear-blocked"}); }));
}

TEST(Slow, LinearSievesPassTwoToThe32) {
  const Range range{kMax32 - 100'000, u64{kMax32} + 100'000};
  for (const char* name : {"linear-blocked", "linear-segmented"}) {
    EXPECT_EQ(primes(range.first, range.last, {.algorithm = name}), oracle_primes(range)) << name;
  }
}

}  // namespace
}  // namespace sievekit::test
