// With as many writes as composites, and every composite found, each is written exactly once.
#include "sieve/linear/products.hpp"
#include "sievekit/primes.hpp"
#include "support/jobs.hpp"

namespace sievekit::test {
namespace {

// The kernel of linear-blocked says how many products it has written. These kernels add that up.
const Kernels* real_kernels = nullptr;
std::atomic<u64> writes = 0;

std::vector<u64> primes_counting_writes(Range range, const Setting& setting) {
  real_kernels = &kernels_named(setting.options.isa);
  writes = 0;
  Kernels counting = *real_kernels;
  counting.cross_off_products = [](u32* plane, u64 origin, std::span<const ProductRun> runs) {
    const u64 written = real_kernels->cross_off_products(plane, origin, runs);
    writes += written;
    return written;
  };
  Job job(Context{setting.options, counting, setting.tuning});
  std::vector<u64> found;
  visit_in_order(job, range, nullptr,
                 [&](std::span<const u64> run) { found.insert(found.end(), run.begin(), run.end()); });
  return found;
}

TEST(Linear, TheBlockedSieveWritesEachCompositeOnce) {
  Random random(13);
  const std::vector<u64> wheel = oracle_primes({0, 250});
  for (int round = 0; round < rounds(20); ++round) {
    const u64 stop = random.between(0, round < 10 ? 3000 : 2'000'000);
    u64 composites = 0;
    for (u64 n = 2; n <= stop; ++n)
      composites +=
          std::ranges::none_of(wheel, [n](u64 prime) { return n % prime == 0; }) && !oracle_is_prime(n) ? 1 : 0;
    const Setting setting = random_setting(random, "linear-blocked");
    ASSERT_EQ(primes_counting_writes({0, stop}, setting), oracle_primes({0, stop})) << setting.describe();
    ASSERT_EQ(writes, composites) << stop << " with " << setting.describe();
  }
}

TEST(Linear, TheSegmentedSieveFindsEachCompositeOnce) {
  Random random(14);
  for (int round = 0; round < rounds(20); ++round) {
    const Kernels& kernels = *random.pick(supported_kernels());
    const u64 stop = random.between(100, round < 10 ? 3000 : 2'000'000);
    const Range known{1, stop / 2};
    std::vector<u8> bits(Segment::bytes_for(known) + kOverrun);
    const Segment segment = Segment::blank(known, bits.data());
    for (const u64 prime : oracle_primes(known)) segment.add(prime);
    PrimeTable table(known.last);
    table.store(segment);
    table.raise_limit(known.last);
    table.list(kernels, known);

    const Range range{random.between(2, stop), stop};
    std::vector<u8> times(stop + 1);
    Products(table, stop).for_each_run(kernels, range, [&](std::span<const ProductRun> runs) {
      for (const auto [primes, count, cofactor] : runs) {
        for (const u64 prime : std::span(primes, count)) ++times.at(cofactor * prime);
      }
    });
    for (u64 n = 0; n <= stop; ++n) ASSERT_EQ(times[n], range.contains(n) && !oracle_is_prime(n) ? 1 : 0) << n;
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
    const Setting setting = random_setting(random, "linear-blocked");

    const std::vector<u64> expected = oracle_primes(range);
    ASSERT_EQ(primes_counting_writes(range, setting), expected) << setting.describe();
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
