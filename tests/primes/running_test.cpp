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

TEST(Running, CountsOfManyClassesAtWideSteps) {
  const ThreadLimit limit(5);
  Random random(77);
  for (int round = 0; round < rounds(6); ++round) {
    const Pattern pattern = random.pick({Pattern(), Pattern(), Pattern::tuplet(3)});
    const u64 start = random.magnitude(1'000'000'000);
    const u64 modulus = random.pick<u64>({101, 20011, 70001, 300007});
    const RunningTotals request{.start = start,
                                .stop = start + random.between(20'000'000, 200'000'000),
                                .step = random.between(10'000'000, 160'000'000),
                                .pattern = pattern,
                                .modulus = modulus};
    const std::vector<u64> members = matches(pattern, start, static_cast<u64>(request.stop));
    std::vector<u64> counts(modulus);
    size_t next = 0;
    u64 listed = 0;  // at the latest x
    u128 latest = 0;
    const auto check = [&](u128 x, u64 residue, const WideSum& total) {
      if (x != latest) {
        ASSERT_EQ(listed, next / pattern.members());
        listed = 0;
        latest = x;
      }
      for (; next < members.size() && members[next] + pattern.span() <= x; next += pattern.members())
        ++counts[members[next] % modulus];
      ASSERT_EQ(static_cast<u64>(total.low), counts[residue]) << round;
      listed += counts[residue];
    };
    for_each_running_total(request, check, {.threads = random.pick({1U, 2U, 5U})});
    EXPECT_EQ(listed, members.size() / pattern.members());
    EXPECT_TRUE(latest == request.stop);
  }
}

TEST(Points, NthPrimesFromAnyStarts) {
  Random random(78);
  for (int round = 0; round < rounds(40); ++round) {
    const u64 base = 100'000 + random.magnitude(kMax64 / 2);
    const u64 spread = random.magnitude(1'000'000);
    std::vector<u64> n(random.between(1, 30));
    std::vector<u64> x(random.pick<size_t>({1, n.size()}));
    for (u64& steps : n) steps = 1 + random.magnitude(2000);
    for (u64& start : x) start = random.pick({base + random.between(0, spread), next_prime(base), base});
    std::vector<u64> after(n.size());
    std::vector<u64> before(n.size());
    nth_prime_after(n, x, after);
    nth_prime_before(n, x, before);
    for (size_t i = 0; i < n.size(); ++i) {
      ASSERT_EQ(after[i], nth_prime_after(n[i], x[i % x.size()])) << round;
      ASSERT_EQ(before[i], nth_prime_before(n[i], x[i % x.size()])) << round;
    }
  }
  std::array<u64, 2> out{};
  const std::array<u64, 2> steps{1, 5};
  EXPECT_TRUE(fails(ErrorKind::not_found, "fewer than 5 primes before 11",
                    [&] { nth_prime_before(steps, std::array{u64{11}}, out); }));
  EXPECT_TRUE(fails(ErrorKind::not_found, "fewer than 5 primes",
                    [&] { nth_prime_after(steps, std::array{kLargestPrime - 1}, out); }));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "one for each",
                    [&] { nth_prime_after(steps, std::array<u64, 3>{}, out); }));
}

TEST(Points, TablesAndFactorsOfCloseNumbersInAnyOrder) {
  Random random(79);
  for (int round = 0; round < rounds(12); ++round) {
    const u64 base = random.pick<u64>({0, random.magnitude(10'000'000'000)});
    std::vector<u64> numbers(random.between(5000, 20000));
    const u64 spread = random.pick<u64>({1, 3, 15, 100}) * numbers.size();
    for (u64& n : numbers) n = base + random.between(1, spread);
    if (round % 3 == 0) std::ranges::sort(numbers);
    std::vector<i64> phi(numbers.size());
    fill_table_at(Function::phi, numbers, std::span(phi));
    if (base == 0) numbers.push_back(0);
    const Factorisations found = factor_each(numbers);
    for (size_t i = 0; i < numbers.size(); ++i) {
      std::vector<u64> primes = factor(numbers[i]);
      ASSERT_TRUE(std::ranges::equal(
          std::span(found.primes).subspan(found.offsets[i], found.offsets[i + 1] - found.offsets[i]), primes))
          << numbers[i];
      if (numbers[i] == 0) continue;
      u64 totient = numbers[i];
      primes.erase(std::unique(primes.begin(), primes.end()), primes.end());
      for (const u64 prime : primes) totient -= totient / prime;
      ASSERT_EQ(static_cast<u64>(phi[i]), totient) << numbers[i];
    }
  }
  std::vector<u8> small(3);
  fill_table_at(Function::phi, std::array<u64, 3>{256, 260, 258}, std::span(small));  // phi(257) would not fit
  EXPECT_EQ(small, (std::vector<u8>{128, 96, 84}));
  EXPECT_TRUE(fails(ErrorKind::overflow, "phi(257) is 256", [&] {
    fill_table_at(Function::phi, std::array<u64, 3>{256, 257, 258}, std::span(small));
  }));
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
