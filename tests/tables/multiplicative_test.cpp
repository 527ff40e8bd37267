// Sums of a caller's multiplicative function, against its sieved table.
#include "sievekit/multiplicative.hpp"

#include "sievekit/factors.hpp"
#include "sievekit/tables.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

i128 sigma_3(u64 p, unsigned k) {
  i128 sum = 1;
  for (; k != 0; --k) sum = sum * p * p * p + 1;
  return sum;
}

i128 residue_of(i128 n, u64 modulus) { return modulus == 0 ? n : (n % modulus + modulus) % modulus; }

Multiplicative random_function(Random& random, u64 x) {
  Multiplicative function;
  function.at_primes.resize(random.between(0, 4));
  for (i128& coefficient : function.at_primes) coefficient = i128{random.between(0, 6)} - 3;
  for (u64 more = random.between(0, 3); more != 0; --more)
    function.exceptions.push_back(next_prime(random.magnitude(x + 1)));
  function.modulus =
      random.pick<u64>({0, 0, 469762049, 1, 1'000'000'000, 1'000'000'000'000'000'000, (u64{1} << 61) - 1,
                        u64{1} << 49, 1 + random.magnitude(u64{1} << 40), kMax32 / 2, kMax64 / 2});
  function.at = [polynomial = function.at_primes, exceptions = function.exceptions](u64 p, unsigned k) {
    if (k > 1 || std::ranges::count(exceptions, p) != 0) return i128{(p * 31 + k) % 11} - 5;
    i128 value = 0;
    for (size_t power = polynomial.size(); power-- > 0;) value = value * p + polynomial[power];
    return value;
  };
  return function;
}

TEST(Multiplicative, AgreesWithItsTableAtEveryQuotient) {
  const ThreadLimit limit(4);
  Random random(401);
  for (int round = 0; round < rounds(200); ++round) {
    const u64 edge = random.pick<u64>({64, 729, 15625, 117649, 1'000'000, u64{1024} * 1025});
    const u64 x = round < 70 ? static_cast<u64>(round)
                             : random.pick({random.magnitude(3'000'000), edge - random.between(0, 1)});
    const Multiplicative function = random_function(random, x);
    std::vector<i128> sums(x + 1);
    fill_multiplicative(function.at, 1, std::span(sums).subspan(1));
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    const QuotientSums found =
        multiplicative_sums_at_quotients(function, x, {.threads = random.pick({1U, 4U})});
    std::vector<u64> quotients;
    for (u64 k = 1; k <= x; k = x / (x / k) + 1) quotients.insert(quotients.begin(), x / k);
    ASSERT_EQ(found.quotients, quotients);
    for (size_t i = 0; i < quotients.size(); ++i)
      ASSERT_EQ(to_string(found.sums[i]), to_string(residue_of(sums[quotients[i]], function.modulus)))
          << round << ": " << quotients[i] << " of " << x << " mod " << function.modulus;
    ASSERT_TRUE(sum_multiplicative(function, x) == residue_of(sums[x], function.modulus));
  }
}

TEST(Multiplicative, AgreesWithTheBuiltInSums) {
  const ThreadLimit limit(3);
  constexpr u64 kX = 3'000'000'019;
  const auto mu = [](u64 /*p*/, unsigned k) -> i128 { return k == 1 ? -1 : 0; };
  const auto phi = [](u64 p, unsigned k) {
    i128 value = p - 1;
    for (; k > 1; --k) value *= p;
    return value;
  };
  EXPECT_TRUE(sum_multiplicative({mu, {-1}}, kX, {.threads = 3}) == sum_table(Function::mu, 1, kX));
  EXPECT_TRUE(sum_multiplicative({phi, {-1, 1}}, kX, {.threads = 3}) == sum_table(Function::phi, 1, kX));
  const QuotientSums counts = prime_sums_at_quotients(0, kX);
  const QuotientSums sums = prime_sums_at_quotients(1, kX, 1'000'000'000);
  for (size_t i = 0; i < counts.quotients.size(); i += 1 + (counts.quotients.size() - i) / 4) {
    ASSERT_TRUE(counts.sums[i] == prime_pi(counts.quotients[i])) << counts.quotients[i];
    ASSERT_TRUE(sums.sums[i] == static_cast<i128>(sum_primes(0, sums.quotients[i]) % 1'000'000'000))
        << sums.quotients[i];
  }
}

TEST(Multiplicative, TakesPowersUpToTheEighth) {
  for (u64 power = 0; power <= 8; ++power) {
    i128 sum = 0;
    for (const u64 prime : primes(0, 5000)) {
      i128 term = 1;
      for (u64 i = 0; i < power; ++i) term *= prime;
      sum += term;
    }
    EXPECT_TRUE(prime_sums_at_quotients(power, 5000).sums.back() == sum) << power;
  }
}

TEST(Multiplicative, RefusesWhatItCannotAnswer) {
  const Multiplicative sigma{sigma_3, {1, 0, 0, 1}};
  // The sum is about 0.27 x^4, which passes 2^127 between these.
  EXPECT_GT(static_cast<double>(sum_multiplicative(sigma, 5'000'000'000)), 1.69e38);
  EXPECT_TRUE(fails(ErrorKind::overflow, "give a modulus", [&] { sum_multiplicative(sigma, 5'010'000'000); }));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "at(2, 1) is 9, but at_primes gives 3", [] {
    sum_multiplicative({sigma_3, {1, 1}}, 1);
  }));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "4 is not", [] {
    sum_multiplicative({sigma_3, {1, 0, 0, 1}, {4}}, 9);
  }));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "no power of 2", [] {
    sum_multiplicative({sigma_3, {1, 0, 0, 1}, {}, u64{1} << 60}, 9);
  }));
  EXPECT_TRUE(fails(ErrorKind::memory, "needs at least",
                    [&] { sum_multiplicative(sigma, 10'000'000'000'000'000, {.memory = 1024 * kMiB}); }));
}

}  // namespace
}  // namespace sievekit::test
