#include "arithmetic/ecm.hpp"
#include "sievekit/primes.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(Arithmetic, PrimalityOneByOneAndInBulk) {
  constexpr size_t kCount = 80'000;
  Random random(9);
  std::vector<u64> numbers{3825123056546413051, 35198908481059601, 1000003, 1000003, 4, 1000003};
  for (u64 n = 0; n < 5000; ++n) numbers.push_back(n);
  while (numbers.size() < kCount) numbers.push_back(random.magnitude(kMax64));
  const auto verdicts = std::make_unique<std::array<bool, kCount>>();
  is_prime(numbers, *verdicts, {.threads = 3});
  for (size_t i = 0; i < kCount; ++i) {
    ASSERT_EQ((*verdicts)[i], oracle_is_prime(numbers[i])) << numbers[i];
    ASSERT_EQ((*verdicts)[i], is_prime(numbers[i])) << numbers[i];
  }
}

// Rho would find the factors even if no curve ever did, so the curves are held to their own rate.
TEST(Factor, AFewCurvesSplitTwoLargePrimes) {
  Random random(30);
  u64 curves = 0;
  for (int round = 0; round < 200; ++round) {
    const u64 p = prev_prime(random.between(u64{1} << 31, kMax32));
    const u64 q = prev_prime(random.between(u64{1} << 31, kMax32));
    for (u64 curve = 0, found = 1; found != p && found != q; ++curves) {
      found = try_curves_from(Montgomery<u64>::of(p * q), curve++);
      ASSERT_TRUE(p * q % found == 0 && curve < 200);
    }
  }
  EXPECT_LT(curves, 200U * 12);
}

// A curve finds all such factors at once.
TEST(Factor, ProductsOfPrimesJustBeyondTrialDivision) {
  Random random(31);
  const std::vector<u64> small = oracle_primes({1000, 9000});
  for (int round = 0; round < rounds(2000); ++round) {
    u64 n = 1;
    for (u64 prime = random.pick(small); n <= kMax64 / prime; prime = random.pick(small)) n *= prime;
    checked_factors(n);
  }
}

TEST(Factor, HardCases) {
  Random random(16);
  for (int round = 0; round < rounds(300); ++round) {
    const u64 p = prev_prime(3 + random.magnitude(kMax32 - 3));
    const u64 q = prev_prime(kMax64 / p);
    const u64 small = prev_prime(3 + random.magnitude(2'600'000));
    for (const u64 n : {p * p, p * q, p * prev_prime(std::max<u64>(p, 3)), small * small * small,
                        1 + random.magnitude(kMax64 - 1)})
      checked_factors(n);
  }
  EXPECT_TRUE(factor(0).empty());
}

}  // namespace
}  // namespace sievekit::test
