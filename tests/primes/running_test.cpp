// Many answers from one pass: running totals, and questions about each number of an array.
#include "sievekit/running.hpp"

#include <map>

#include "primes/passes.hpp"
#include "support/jobs.hpp"

namespace sievekit::test {
namespace {

using TotalRow = std::array<u64, 3>;  // x, the residue and the total

std::vector<TotalRow> plain_running_totals(const RunningTotals& wanted) {
  const Range range{static_cast<u64>(wanted.start), static_cast<u64>(wanted.stop)};
  const std::vector<u64> primes = oracle_primes(range);
  const u64 modulus = wanted.modulus.value_or(1);
  std::map<u64, u64> totals;
  if (!wanted.modulus) totals[0] = 0;
  std::vector<TotalRow> rows;
  auto next = primes.begin();
  for (u64 x = range.first; x <= range.last; ++x) {
    if (next != primes.end() && *next == x) {
      totals[x % modulus] += wanted.kind == RunningTotals::Kind::sum ? x : 1;
      ++next;
    }
    if (x != range.last && (x == 0 || x % wanted.step != 0)) continue;
    for (const auto& [residue, total] : totals) rows.push_back({x, residue, total});
  }
  return rows;
}

TEST(Running, TotalsOfPrimes) {
  Random random(29);
  for (int round = 0; round < rounds(60); ++round) {
    const u64 start = random.magnitude(1'000'000'000);
    const u64 width = random.magnitude(1'000'000);
    RunningTotals wanted{start, start + width, 1 + width / 1000 + random.magnitude(width + 1)};
    wanted.kind = random.pick({RunningTotals::Kind::count, RunningTotals::Kind::sum});
    if (round % 2 == 1) wanted.modulus = 1 + random.magnitude(100);
    const Setting setting = random_setting(random);
    std::vector<TotalRow> found;
    const auto keep = [&](u128 x, u64 residue, const WideSum& total) {
      found.push_back({static_cast<u64>(x), residue, static_cast<u64>(total.low)});
    };
    Job job(context_of(setting));
    visit_running_totals(job, wanted, keep);
    ASSERT_EQ(found, plain_running_totals(wanted)) << round << " " << setting.describe();
  }
}

TEST(Running, SumsOfTables) {
  Random random(30);
  for (int round = 0; round < rounds(30); ++round) {
    const u64 start = 1 + random.magnitude(1'000'000'000);
    const u64 stop = start + random.magnitude(300'000);
    const RunningTableSums wanted{{Function::mu, Function::phi}, start, stop, 1 + random.magnitude(300'000)};
    std::vector<std::vector<i64>> sums;
    for (const Function function : wanted.functions) {
      std::vector<i64>& values = sums.emplace_back(stop - start + 1);
      fill_table(function, start, values);
      std::partial_sum(values.begin(), values.end(), values.begin());
    }
    u64 reached = start - 1;
    const auto check = [&](u64 x, std::span<const int128> found) {
      EXPECT_EQ(x, std::min(stop, (reached / wanted.step + 1) * wanted.step));
      EXPECT_TRUE(found[0] == sums[0].at(x - start) && found[1] == sums[1].at(x - start)) << x;
      reached = x;
    };
    for_each_running_total(wanted, check, random_setting(random).options);
    ASSERT_EQ(reached, stop);
  }
}

// Clusters, which share a sieve, among numbers that stand alone.
std::vector<u64> scattered(Random& random, u64 most) {
  std::vector<u64> numbers;
  for (int cluster = 0; cluster < 6; ++cluster) {
    const u64 centre = 3 + random.magnitude(most);
    const u64 width = random.magnitude(100'000);
    for (u64 count = 1 + random.magnitude(300); count != 0; --count)
      numbers.push_back(centre + random.between(0, width));
  }
  std::ranges::reverse(numbers);
  return numbers;
}

TEST(Points, AgreeWithOneAtATime) {
  Random random(31);
  for (int round = 0; round < rounds(10); ++round) {
    const std::vector<u64> low = scattered(random, 1'000'000);
    std::vector<u64> out(low.size());
    prime_pi(low, out, {.threads = 2});
    for (size_t i = 0; i < low.size(); ++i) ASSERT_EQ(out[i], prime_pi(low[i])) << low[i];
    nth_prime(low, out, {.threads = 2});
    for (size_t i = 0; i < low.size(); ++i) ASSERT_EQ(out[i], nth_prime(low[i])) << low[i];

    const std::vector<u64> high = scattered(random, kMax64 / 2);
    out.resize(high.size());
    next_prime(high, out, {.threads = 2});
    for (size_t i = 0; i < high.size(); ++i) ASSERT_EQ(out[i], next_prime(high[i])) << high[i];
    prev_prime(high, out, {.threads = 2});
    for (size_t i = 0; i < high.size(); ++i) ASSERT_EQ(out[i], prev_prime(high[i])) << high[i];
    fill_table_at(Function::spf, high, out, {.threads = 2});
    for (size_t i = 0; i < high.size(); ++i) ASSERT_EQ(out[i], factor(high[i]).front()) << high[i];
  }
}

}  // namespace
}  // namespace sievekit::test
