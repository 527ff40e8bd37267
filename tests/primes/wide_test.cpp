// Numbers up to 2^128 - 1, against an oracle that tests each by itself.
#include "sievekit/wide.hpp"

#include "sievekit/running.hpp"
#include "support/jobs.hpp"

namespace sievekit::test {
namespace {

constexpr u128 power_of_two(int exponent) { return u128{1} << exponent; }

// The least strong pseudoprimes to the first 12 prime bases, and to the first 13.
constexpr u128 kFoolsTwelveBases = u128{399165290221} * 798330580441;
constexpr u128 kFoolsThirteenBases = u128{1287836182261} * 2575672364521;

// The first prime above 2^32.
constexpr u128 kWidePrimeRoot = 4294967311;

// Where the arithmetic or the proof changes.
constexpr std::array kEdges{power_of_two(64),    kWidePrimeRoot* kWidePrimeRoot,
                            power_of_two(74),    kFoolsTwelveBases,
                            kFoolsThirteenBases, power_of_two(96),
                            power_of_two(103),   power_of_two(104),
                            power_of_two(127),   ~u128{0} - 1500};

struct Around {
  explicit Around(u128 edge) : first(edge - 1500), last(edge + 1500) {
    for (u128 n = first; n - first <= last - first; ++n) {
      if (oracle_is_wide_prime(n)) primes.push_back(n);
    }
  }

  u128 first;
  u128 last;
  std::vector<u128> primes;
};

const std::vector<Around>& around_edges() {
  static const std::vector<Around> all(kEdges.begin(), kEdges.end());
  return all;
}

std::vector<u128> wide_matches(const Pattern& pattern, u128 first, u128 last, const Options& options) {
  std::vector<u128> members;
  const auto keep = [&](u128 origin, std::span<const u64> offsets) {
    for (const u64 offset : offsets) members.push_back(origin + offset);
  };
  wide::for_each_match_block(pattern, first, last, keep, options);
  return members;
}

TEST(Wide, SingleNumbers) {
  for (const auto& [first, last, primes] : around_edges()) {
    SCOPED_TRACE(to_string(first));
    for (u128 n = first; n != last; ++n) ASSERT_EQ(wide::is_prime(n), std::ranges::binary_search(primes, n));
    for (size_t i = 1; i < primes.size(); ++i) {
      ASSERT_TRUE(wide::next_prime(primes[i - 1]) == primes[i] && wide::prev_prime(primes[i]) == primes[i - 1]);
    }
    EXPECT_TRUE(wide::plan_nth_prime_after(primes.size() - 1, primes.front()).run() == primes.back());
    EXPECT_TRUE(wide::plan_nth_prime_before(primes.size() - 1, primes.back()).run() == primes.front());
  }
  EXPECT_TRUE(fails(ErrorKind::not_found, "no prime", [] { wide::next_prime(~u128{0} - 158); }));
}

TEST(Wide, RangesOnEveryInstructionSet) {
  Random random(128);
  for (int round = 0; round < rounds(60); ++round) {
    const auto& [first, last, primes] = around_edges()[static_cast<size_t>(round) % kEdges.size()];
    const Setting setting = random_setting(random);
    const Options& options = setting.options;
    SCOPED_TRACE(to_string(first) + " " + setting.describe());
    ASSERT_TRUE(wide_matches({}, first, last, options) == primes);
    ASSERT_TRUE(matches_with(setting, WideRange{first, last}) == primes);
    ASSERT_EQ(count_with(setting, {first, last}), primes.size());

    WideSum sum;
    for (const u128 prime : primes) sum += WideSum(prime, 0);
    ASSERT_EQ(to_string(total_with(setting, Total::sum, {first, last})), to_string(sum));

    const u64 distance = 6 * random.between(1, 40);
    const u64 modulus = random.between(1, 12);
    const u64 residue = random.between(0, modulus - 1);
    std::vector<u128> pairs;
    for (const u128 prime : primes) {
      const bool has_partner = last - prime >= distance && std::ranges::binary_search(primes, prime + distance);
      if (has_partner && prime % modulus == residue) pairs.insert(pairs.end(), {prime, prime + distance});
    }
    ASSERT_TRUE(matches_with(setting, WideRange{first, last},
                             Pattern({0, distance}).congruent(residue, modulus)) == pairs);

    const u64 least = random.between(1, 200);
    std::vector<wide::Gap> expected;
    for (size_t i = 1; i < primes.size(); ++i) {
      const auto size = static_cast<u64>(primes[i] - primes[i - 1]);
      if (size >= least) expected.push_back({primes[i - 1], size});
    }
    std::vector<wide::Gap> found;
    wide::for_each_gap(
        {first, last, GapKind::at_least, least}, [&](const wide::Gap& gap) { found.push_back(gap); }, options);
    ASSERT_TRUE(found == expected);
    ASSERT_TRUE(gaps_with(setting, WideRange{first, last}, GapKind::at_least, least).gaps == expected);
  }
}

TEST(Wide, TheIteratorCrossesEveryEdgeBothWays) {
  for (const auto& [first, last, primes] : around_edges()) {
    wide::PrimeIterator cursor(first);
    for (const u128 prime : primes) ASSERT_TRUE(cursor.next() == prime) << to_string(prime);
    for (size_t i = primes.size() - 1; i-- != 0;)
      ASSERT_TRUE(cursor.prev() == primes[i]) << to_string(primes[i]);
  }
  EXPECT_TRUE(wide::PrimeIterator(~u128{0} - 157).next() == 0);
}

TEST(Wide, FactorsOfHardNumbers) {
  Random random(129);
  std::vector<u128> numbers{kFoolsTwelveBases, kFoolsThirteenBases, ~u128{0}, power_of_two(127),
                            u128{kLargestPrime} * kLargestPrime};
  for (int round = 0; round < rounds(40); ++round) {
    const u128 p = prev_prime(3 + random.magnitude(u64{1} << 42));
    const u128 q = prev_prime(3 + random.magnitude(kMax64 - 3));
    u128 power = p;
    while (power <= ~u128{0} / p) power *= p;
    numbers.insert(numbers.end(), {p * q, p * p * (q >> 22 | 1), power});
  }
  for (const u128 n : numbers) {
    const std::vector<u128> primes = wide::factor(n);
    EXPECT_TRUE(std::ranges::is_sorted(primes) && std::ranges::all_of(primes, oracle_is_wide_prime))
        << to_string(n);
    EXPECT_TRUE(std::accumulate(primes.begin(), primes.end(), u128{1}, std::multiplies<>()) == n)
        << to_string(n);
  }
}

}  // namespace
}  // namespace sievekit::test
