// With as many writes as composites, and every composite found, each is written exactly once.
#include "primes/sieve_run.hpp"
#include "sievekit/primes.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

std::vector<u64> primes_counting_writes(Range range, const Setting& setting, std::atomic<u64>& writes) {
  Job job(setting.options);
  job.count_writes_in(writes);
  std::vector<u64> found;
  visit_in_order(job, range, nullptr,
                 [&](std::span<const u64> run) { found.insert(found.end(), run.begin(), run.end()); });
  return found;
}

TEST(Linear, WritesEachCompositeOnce) {
  Random random(13);
  for (int round = 0; round < rounds(40); ++round) {
    const bool blocked = round % 2 == 0;
    const u64 stop = random.between(0, round < 20 ? 3000 : 2'000'000);
    u64 composites = 0;
    const std::vector<u64> wheel = oracle_primes({0, blocked ? 250U : 0U});
    for (u64 n = 2; n <= stop; ++n)
      composites +=
          std::ranges::none_of(wheel, [n](u64 prime) { return n % prime == 0; }) && !oracle_is_prime(n) ? 1 : 0;
    std::atomic<u64> writes = 0;
    const Setting setting = random_setting(random, blocked ? "linear-blocked" : "linear-segmented");

    ASSERT_EQ(primes_counting_writes({0, stop}, setting, writes), oracle_primes({0, stop}))
        << setting.describe();
    ASSERT_EQ(writes, composites) << stop << " with " << setting.describe();
  }
}

// Beyond 251^3 a cofactor can be composite, and beyond 251^4 one of the table's own can.
TEST(Linear, CompositeCofactorsAreWrittenOnceToo) {
  Random random(28);
  const std::vector<u64> wheel = oracle_primes({0, 250});
  for (const u64 middle :
       {u64{251} * 251 * 251, u64{251} * 251 * 257 * 5, u64{251} * 251 * 251 * 251, u64{5'000'000'000}}) {
    const Range range{middle - random.between(1, 50'000), middle + 50'000};
    u64 rough = 0;
    for (u64 n = range.first; n <= range.last; ++n)
      rough += std::ranges::none_of(wheel, [n](u64 prime) { return n % prime == 0; }) ? 1 : 0;
    std::atomic<u64> writes = 0;
    const Setting setting = random_setting(random, "linear-blocked");

    const std::vector<u64> expected = oracle_primes(range);
    ASSERT_EQ(primes_counting_writes(range, setting, writes), expected) << setting.describe();
    ASSERT_EQ(writes, rough - expected.size()) << setting.describe();
  }
}

TEST(Linear, RefusesAtOnceBeyondItsLimit) {
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "reaches 8589934591",
                    [] { count_primes(0, u64{1} << 33, {.algorithm = "linear-segmented"}); }));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "2199023255552",
                    [] { count_primes(kMax64, kMax64, {.algorithm = "linear-blocked"}); }));
}

TEST(Slow, TheLinearSievesWheelGrows) {
  for (const u64 last : {(u64{1} << 34) - 1, u64{1} << 34, u64{401} * 401 * 401 * 401 + 1000}) {
    const Range range = Range::ending(last, 200'000);
    EXPECT_EQ(primes(range.first, range.last, {.algorithm = "linear-blocked"}), oracle_primes(range)) << last;
  }
}

TEST(Slow, LinearSievesPassTwoToThe32) {
  const Range range{kMax32 - 100'000, u64{kMax32} + 100'000};
  for (const char* name : {"linear-blocked", "linear-segmented"}) {
    EXPECT_EQ(primes(range.first, range.last, {.algorithm = name}), oracle_primes(range)) << name;
  }
}

}  // namespace
}  // namespace sievekit::test
