// Every variant of the registry, on every instruction set and several thread counts, against the oracle.
#include "sieve/eratosthenes/blocked.hpp"
#include "sieve/registry.hpp"
#include "sievekit/primes.hpp"
#include "support/jobs.hpp"

namespace sievekit::test {
namespace {

::testing::AssertionResult agrees(Range range, const Setting& setting, std::span<const u64> expected) {
  const u64 count = count_with(setting, range);
  const std::vector<u64> listed = matches_with(setting, range);
  if (count == expected.size() && std::ranges::equal(listed, expected)) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure()
         << range.first << " to " << range.last << " has " << expected.size() << " primes; counted " << count
         << ", listed " << listed.size() << " with " << setting.describe();
}

std::span<const u64> within(const std::vector<u64>& all, Range range) {
  if (range.empty()) return {};
  return {std::ranges::lower_bound(all, range.first), std::ranges::upper_bound(all, range.last)};
}

const std::vector<u64>& low_primes() {
  static const std::vector<u64> all = oracle_primes({0, 3'999'999});
  return all;
}

class VariantTest : public ::testing::TestWithParam<Variant> {
 protected:
  static std::string name() { return GetParam().name; }
};

INSTANTIATE_TEST_SUITE_P(Registry, VariantTest, ::testing::ValuesIn(variants().begin(), variants().end()),
                         [](const auto& variant) {
                           std::string name = variant.param.name;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

TEST_P(VariantTest, EverySmallRange) {
  const auto sets = supported_kernels();
  for (const Kernels* set : sets.last(std::min<size_t>(sets.size(), rounds(10)))) {
    const Setting setting = make_setting(name(), 1, set->name, tiny_tuning());
    for (u64 first = 0; first <= 62; ++first) {
      for (u64 last = saturating_sub(first, 1); last <= (first < 3 ? 1000 : 130);
           last += ceil_div(10, rounds(10))) {
        ASSERT_TRUE(agrees({first, last}, setting, within(low_primes(), {first, last})));
      }
    }
  }
}

TEST_P(VariantTest, EndsAtTileBlockAndTierEdges) {
  const Tuning tuning = tiny_tuning();
  std::vector<u64> edges{u64{41} * 41, u64{211} * 211, u64{701} * 701, u64{1999} * 1999};
  for (const u64 wheel : {30, 210}) {
    for (const u64 rows : {tuning.block_bytes, tuning.tile_rows(), tuning.block_rows(), tuning.l3_block_rows()})
      edges.push_back(wheel * rows);
  }
  Random random(2);
  for (const u64 edge : edges) {
    for (const u64 end : {edge - 1, edge, edge + 1}) {
      const Setting setting =
          make_setting(name(), random.pick({1U, 2U, 7U}), random.pick(supported_kernels())->name, tuning);
      for (const Range range : {Range{0, end}, Range::starting(end, 1000)}) {
        ASSERT_TRUE(agrees(range, setting, within(low_primes(), range)));
      }
    }
  }
}

TEST_P(VariantTest, RandomLowRanges) {
  Random random(3);
  for (int round = 0; round < rounds(GetParam().threaded ? 200 : 30); ++round) {
    const Range range = Range::starting(random.magnitude(2'000'000),
                                        1 + random.between(0, 1'999'000) / random.pick({1, 1, 50}));
    const Setting setting = random_setting(random, name());
    ASSERT_TRUE(agrees(range, setting, within(low_primes(), range)));
    ASSERT_TRUE(
        std::ranges::equal(primes(range.first, range.last, setting.options), within(low_primes(), range)));
  }
}

TEST_P(VariantTest, KnownCountWithTheMachinesOwnTuning) {
  EXPECT_EQ(sievekit::count_primes(0, 30'000'000, {.threads = 3, .algorithm = name()}), 1857859U);
  EXPECT_EQ(sum_primes(0, 30'000'000, {.threads = 3, .algorithm = name()}), sum_primes(0, 30'000'000));
}

TEST_P(VariantTest, StopsWhenCancelled) {
  std::atomic<bool> cancel = false;
  const Options options{.algorithm = name(), .cancel = &cancel};
  EXPECT_TRUE(fails(ErrorKind::cancelled, "cancelled", [&] {
    for_each_prime_block(
        0, 40'000'000, [&](std::span<const u64>) { cancel = true; }, options);
  }));
}

TEST_P(VariantTest, RefusesABudgetThatIsTooSmall) {
  const Options options{.algorithm = name(), .memory = kMiB};
  EXPECT_TRUE(
      fails(ErrorKind::memory, "needs at least", [&] { sievekit::count_primes(0, 1'000'000'000, options); }));
  if (GetParam().threaded) return;
  EXPECT_TRUE(fails(ErrorKind::memory, "holds every number",
                    [&] { sievekit::count_primes(0, kMax64, {.algorithm = name()}); }));
}

TEST(Blocked, WideRangesAgreeWithTheSegmentedSieve) {
  Random random(4);
  for (int round = 0; round < rounds(80); ++round) {
    const Range range = Range::starting(random.magnitude(u64{1} << 20) << random.between(4, 24),
                                        1 + random.between(0, 6'000'000));
    const std::vector<u64> expected = primes(range.first, range.last, {.algorithm = "eratosthenes-segmented"});
    ASSERT_TRUE(agrees(range, random_setting(random, "eratosthenes-blocked"), expected));
    ASSERT_TRUE(agrees(range, make_setting("eratosthenes-blocked", 2, "auto", Tuning::detected()), expected));
  }
}

TEST(Blocked, RangesOfEveryMagnitudeAgreeWithThePrimalityTest) {
  Random random(5);
  for (u64 bits = 64; bits >= 20; bits -= ceil_div(5, rounds(5))) {
    const u64 top = kMax64 >> (64 - bits);
    const Range range = Range::starting(random.between(top / 2, top), 20'000);
    const std::vector<u64> expected = oracle_primes(range);
    const Setting setting = random_setting(random);
    ASSERT_TRUE(agrees(range, setting, expected));
    ASSERT_TRUE(agrees(range, make_setting("sieve", 2, "auto", Tuning::detected()), expected));
    if (bits <= 54) {
      ASSERT_TRUE(agrees(range, random_setting(random, "eratosthenes-blocked"), expected));
      ASSERT_TRUE(agrees(range, random_setting(random, "eratosthenes-segmented"), expected));
    }
  }
}

TEST(Blocked, CrossesOffTheSquaresAtEachTiersEdge) {
  const Tuning tuning = Tuning::detected();
  for (const u64 limit : {tuning.presieve_limit, 4096U, tuning.tile_limit, 4 * tuning.tile_limit,
                          tuning.block_limit, tuning.l3_limit}) {
    for (const u64 prime : {prev_prime(limit), next_prime(limit)}) {
      const Range range = Range::ending(prime * prime, 2000);
      ASSERT_TRUE(agrees(range, make_setting("eratosthenes-blocked", 2, "auto", tuning), oracle_primes(range)));
    }
  }
}

// These sieve with every prime below 2^32.
TEST(Slow, TheLastNumbersBySieving) {
  const Range range = Range::ending(kMax64, 100'000);
  const std::vector<u64> expected = oracle_primes(range);
  EXPECT_EQ(expected.back(), kLargestPrime);
  EXPECT_TRUE(agrees(range, make_setting("eratosthenes-blocked", 3, "auto", Tuning::detected()), expected));
  EXPECT_EQ(primes(range.first, range.last, {.algorithm = "eratosthenes-segmented"}), expected);
  const Range square = Range::ending(u64{4294967291} * 4294967291, 1000);
  EXPECT_EQ(primes(square.first, square.last, {.algorithm = "eratosthenes-blocked"}), oracle_primes(square));
}

TEST(Slow, LessMemoryGivesTheSameCount) {
  for (const u64 memory : {u64{0}, 96 * kMiB, 16 * kMiB}) {
    EXPECT_EQ(sievekit::count_primes(10'000'000'000'000'000, 10'000'001'000'000'000,
                                     {.threads = 3, .memory = memory}),
              27153205U);
  }
}

}  // namespace
}  // namespace sievekit::test
