// Each call of sievekit::wide gives what its namesake gives.
#include "sievekit/running.hpp"
#include "sievekit/sg.hpp"
#include "sievekit/wide.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

const u128 kTwoTo64 = u128{1} << 64;

TEST(Namesakes, BelowTwoToThe64) {
  const Pattern chain = Pattern::with_forms(parse_forms("2n+1"));
  EXPECT_EQ(wide::count_primes(10, 1000), count_primes(10, 1000));
  EXPECT_EQ(wide::sum_primes(10, 1000), WideSum(sum_primes(10, 1000)));
  EXPECT_TRUE(std::ranges::equal(wide::primes(10, 1000), primes(10, 1000)));
  EXPECT_TRUE(std::ranges::equal(wide::first_primes(2000, 10), first_primes(2000, 10)));
  EXPECT_TRUE(std::ranges::equal(wide::matches(chain, 10, 1000), matches(chain, 10, 1000)));
  EXPECT_TRUE(wide::nth_prime_after(5, 10) == nth_prime_after(5, 10));
  EXPECT_TRUE(wide::nth_prime_before(2, 10) == nth_prime_before(2, 10));
}

TEST(Namesakes, AboveIt) {
  const std::vector<u128> found{kTwoTo64 - 59, kTwoTo64 + 13, kTwoTo64 + 37, kTwoTo64 + 51};
  EXPECT_TRUE(wide::primes(found[0], found[3]) == found);
  EXPECT_TRUE(wide::first_primes(4, found[0]) == found);
  EXPECT_TRUE(wide::matches(Pattern({0, 24}), found[1], found[3]) == std::vector({found[1], found[2]}));
  EXPECT_EQ(wide::count_matches(Pattern({0, 24}), found[1], found[3]), 1U);

  std::vector<u64> seen;
  const auto keep_size = [&](const wide::Gap& gap) { seen.push_back(gap.size); };
  wide::for_each_record_gap(found[0], found[3], keep_size);
  wide::for_each_first_gap(found[0], found[3], keep_size);
  wide::for_each_gap(found[0], found[3], 20, keep_size);
  wide::count_every({}, found[0], found[3], u64{1} << 32,
                    [&](u128 /*x*/, u64 count) { seen.push_back(count); });
  wide::for_each_prime_block(found[1], found[1], [&](u128 origin, std::span<const u64> offsets) {
    seen.push_back(static_cast<u64>(origin + offsets[0]));
  });
  EXPECT_EQ(seen, (std::vector<u64>{72, 72, 24, 14, 72, 24, 1, 4, 13}));
}

TEST(Namesakes, TheFirstSoManyMatches) {
  std::vector<u64> found;
  const auto keep = [&](std::span<const u64> block) { found.insert(found.end(), block.begin(), block.end()); };
  for_each_match_block({.start = 4, .pattern = Pattern::tuplet(2), .count = 8168}, keep);
  EXPECT_EQ(found, matches(Pattern::tuplet(2), 4, 1'000'000));
  EXPECT_TRUE(fails(ErrorKind::not_found, "only 1 from 0 to 1000, not 2", [&] {
    for_each_match_block({.stop = 1000, .pattern = Pattern({0, 2, 4}), .count = 2}, keep);
  }));
}

TEST(Namesakes, EachPlanOfAWriterHasItsCall) {
  std::string text;
  const Output output{.writer = [&](std::string_view bytes) { text += bytes; }};
  write_gaps({0, 12}, output);
  write_counts_by_residue({}, 0, 10, 4, output);
  write_running_totals(RunningTotals{.stop = 10, .step = 10}, output);
  write_running_totals(RunningTableSums{{Function::mu}, 1, 10, 10}, output);
  write_tables(std::array{Function::phi, Function::mu}, 6, 6, output);
  write_cold_heaps(Rule("1"), 2, output);
  wide::write_primes({kTwoTo64, kTwoTo64 + 13}, output);
  EXPECT_EQ(text, "1 2\n2 3\n4 7\n1 1\n2 1\n3 2\n10 4\n10 -1\n6 2 1\n0\n2\n18446744073709551629\n");
}

TEST(PrimeRange, IsAForwardRange) {
  static_assert(std::ranges::forward_range<PrimeRange>);
  const PrimeRange range(0, 1'000'000);
  const auto before_large_gap = std::ranges::adjacent_find(range, [](u64 p, u64 q) { return q - p > 100; });
  EXPECT_EQ(*before_large_gap, 370261U);
  auto ahead = before_large_gap;
  EXPECT_EQ(*ahead++, 370261U);
  EXPECT_EQ(*ahead, 370373U);
  EXPECT_TRUE(ahead == std::next(before_large_gap) && ahead != before_large_gap);
  EXPECT_EQ(std::ranges::distance(range.begin(), ahead) + std::ranges::distance(ahead, range.end()), 78498);
  EXPECT_EQ(*std::ranges::max_element(PrimeRange(kMax64 - 200).begin(), std::default_sentinel), kLargestPrime);
}

}  // namespace
}  // namespace sievekit::test
