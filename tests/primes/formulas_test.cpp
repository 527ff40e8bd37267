// The combinatorial formula against the sieve, and against its own plain form.
#include <numeric>

#include "primes/formula/lmo.hpp"
#include "sievekit/patterns.hpp"
#include "sievekit/primes.hpp"
#include "sievekit/running.hpp"
#include "support/jobs.hpp"

namespace sievekit::test {
namespace {

constexpr u64 kSieved = 30'000'000;

// With the possible y that is nearest to the wanted one.
std::vector<u128> by_formula(const Setting& setting, Total total, u64 x, u64 wanted_y, u64 modulus) {
  const Range possible = possible_y(x);
  const u64 y = std::min(std::max(wanted_y, possible.first), possible.last);
  Job job(context_of(setting));
  return run_formula(job, total, job.plan([&](const Resources& machine) {
    return plan_formula(total, x, y, modulus, machine);
  }));
}

u128 by_formula(const Setting& setting, Total total, u64 x, u64 wanted_y) {
  return by_formula(setting, total, x, wanted_y, 1)[0];
}

::testing::AssertionResult agrees_with_the_sieve(u64 x, u64 y, const Setting& setting) {
  static const std::vector<u64> all = primes(0, kSieved);
  static const std::vector<u64> sums = [] {
    std::vector<u64> running(all.size() + 1);
    std::partial_sum(all.begin(), all.end(), running.begin() + 1);
    return running;
  }();
  const auto count = static_cast<u64>(std::ranges::upper_bound(all, x) - all.begin());
  if (by_formula(setting, Total::count, x, y) == count && by_formula(setting, Total::sum, x, y) == sums[count])
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << x << " with y " << y << ", " << setting.describe();
}

TEST(Formula, SeededPointsWithEveryY) {
  Random random(31);
  for (int round = 0; round < rounds(3000); ++round) {
    const u64 x = round % 2 == 0 ? random.magnitude(kSieved) : random.between(0, kSieved);
    const Setting setting = random_setting(random, "combinatorial");
    const u64 y = random.pick({u64{1}, random.between(1, isqrt(x) + 1), 2 * icbrt(x), kMax64});
    ASSERT_TRUE(agrees_with_the_sieve(x, y, setting));
  }
}

TEST(Formula, ResidueClassesAgreeWithTheSieve) {
  const std::vector<u64> all = primes(0, kSieved);
  Random random(40);
  for (int round = 0; round < rounds(300); ++round) {
    const u64 x = round % 2 == 0 ? random.magnitude(kSieved) : random.between(0, kSieved);
    const u64 modulus = random.pick<u64>({4, 30, 19, 46, random.between(2, 40), random.between(2, 40),
                                          round % 10 == 0 ? 257U : 8U, round % 10 == 0 ? 1020U : 24U});
    const Setting setting = random_setting(random, "combinatorial");
    const u64 y = random.pick({u64{1}, random.between(1, isqrt(x) + 1), 2 * icbrt(x), kMax64});
    std::vector<u128> counts(modulus);
    std::vector<u128> sums(modulus);
    for (auto prime = all.begin(); prime != all.end() && *prime <= x; ++prime) {
      ++counts[*prime % modulus];
      sums[*prime % modulus] += *prime;
    }
    ASSERT_TRUE(by_formula(setting, Total::count, x, y, modulus) == counts)
        << x << " mod " << modulus << " with y " << y << ", " << setting.describe();
    ASSERT_TRUE(by_formula(setting, Total::sum, x, y, modulus) == sums)
        << x << " mod " << modulus << " with y " << y << ", " << setting.describe();
  }
}

TEST(Formula, ClassesTakeItWhereItIsCheaper) {
  const auto method = [](u64 x, u64 modulus, u64 memory = 0) {
    return plan_count_matches(Pattern().congruent(1, modulus), 0, x, {.memory = memory}).plan().methods.back();
  };
  EXPECT_EQ(method(1'000'000'000'000, 30), "the combinatorial formula");
  EXPECT_EQ(method(1'000'000'000'000'000, 101, 64 * kMiB), "the combinatorial formula");
  EXPECT_NE(method(100'000'000, 251), "the combinatorial formula");
  EXPECT_NE(method(1'000'000'000'000, 1'000'003), "the combinatorial formula");
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "at most 256", [] {
    count_matches(Pattern().congruent(1, 263), 0, 100, {.algorithm = "combinatorial"});
  }));
  for (const auto kind : {RunningTotals::Kind::count, RunningTotals::Kind::sum}) {
    const auto rows = [&](const char* algorithm) {
      std::vector<std::array<u128, 3>> found;
      const auto keep = [&](u128 x, u64 residue, const WideSum& total) {
        found.push_back({x, residue, total.low});
      };
      for_each_running_total(
          {.start = 3, .stop = 1'000'000'000, .step = 300'000'000, .kind = kind, .modulus = 12}, keep,
          {.algorithm = algorithm});
      return found;
    };
    EXPECT_TRUE(rows("combinatorial") == rows("sieve"));
  }
}

// The classes of leaves change where x, or x over a prime or two, is a square, a cube or a fourth power.
TEST(Formula, AroundPowersAndTheEdgesOfY) {
  Random random(32);
  for (const u64 p : oracle_primes({2, std::min<u64>(310, 40 + rounds(270))})) {
    const u64 q = next_prime(p);
    for (const u64 edge :
         {p * p, p * p * p, p * p * q, p * q * q, p * p * p * p, p * p * p * q, 240 * p * q, u64{1000}}) {
      for (u64 x = edge - 1; x <= edge + 1 && x <= kSieved; ++x) {
        const Setting setting = random_setting(random, "combinatorial");
        const u64 y = random.pick({p, q, p * p, p * q, 240 * p}) - random.between(0, 1);
        ASSERT_TRUE(agrees_with_the_sieve(x, y, setting));
      }
    }
  }
}

TEST(Formula, ThePlainFormIsRightAndAgreesHigherUp) {
  for (u64 x = 0; x < 1500; ++x) {
    ASSERT_TRUE(lagarias_miller_odlyzko(x, false) == count_primes(0, x, {.algorithm = "sieve"})) << x;
    ASSERT_TRUE(lagarias_miller_odlyzko(x, true) == sum_primes(0, x, {.algorithm = "sieve"})) << x;
  }
  Random random(33);
  for (int round = 0; round < rounds(3); ++round) {
    const u64 x = random.between(kSieved, 30 * kSieved);
    const Setting setting = random_setting(random, "combinatorial");
    ASSERT_TRUE(lagarias_miller_odlyzko(x, false) == prime_pi(x, setting.options)) << x;
    ASSERT_TRUE(lagarias_miller_odlyzko(x, true) == sum_primes(0, x, setting.options)) << x;
  }
}

// Here most primes have few leaves in a segment. The values are those of OEIS A006880 and A046731.
TEST(Formula, PublishedValuesWhereLeavesAreSparse) {
  Random random(41);
  const u64 x = 1'000'000'000'000;
  for (int round = 0; round < rounds(4); ++round) {
    const Setting setting = random_setting(random, "combinatorial");
    const u64 y = random.between(30'000, 600'000);
    ASSERT_TRUE(by_formula(setting, Total::count, x, y) == 37'607'912'018U) << setting.describe();
    ASSERT_EQ(to_string(by_formula(setting, Total::sum, x, y)), "18435588552550705911377")
        << setting.describe();
  }
}

// The two ends have different y, so a fault in one does not cancel that in the other.
TEST(Formula, AWindowHighUp) {
  Random random(34);
  for (int round = 0; round < rounds(3); ++round) {
    const Range window = Range::starting(random.between(100'000'000'000, 2'000'000'000'000), 10'000'000);
    const Setting other = make_setting("combinatorial", 3, "auto", Tuning::detected());
    const u64 y = random.between(20'000, 1'000'000);
    const Options formula{.algorithm = "combinatorial"};
    EXPECT_EQ(prime_pi(window.last) - static_cast<u64>(by_formula(other, Total::count, window.first - 1, y)),
              count_primes(window.first, window.last));
    EXPECT_TRUE(sum_primes(0, window.last, formula) - by_formula(other, Total::sum, window.first - 1, y) ==
                sum_primes(window.first, window.last));
    EXPECT_EQ(count_primes(window.first, window.last, formula), count_primes(window.first, window.last));
  }
}

TEST(Formula, ServesThePartOfARangeBelow64Bits) {
  const Plan plan = wide::plan_sum_matches({}, kMax64 / 2, u128{kMax64} + 1000).plan();
  ASSERT_EQ(plan.methods.size(), 2U);
  EXPECT_EQ(plan.methods[0], "the combinatorial formula");

  // That job takes minutes. It rests on the formula's taking numbers, whatever the job's frame is.
  const Options options;
  Job job(options);
  job.place({kMax64, u128{kMax64} + 1000});
  EXPECT_EQ(to_string(plan_totals_by_formula(job, Total::sum, {0, 2'000'000'000}, 1)()[0]),
            "95673602693282040");
}

TEST(Formula, FindsTheNthPrimeAsTheSieveDoes) {
  const Options sieve{.algorithm = "eratosthenes-blocked"};
  for (const char* algorithm : {"auto", "combinatorial"}) {
    for (const u64 n : {1, 1001, 3'000'000}) {
      const Options options{.algorithm = algorithm};
      EXPECT_EQ(nth_prime(n, options), nth_prime(n, sieve));
      EXPECT_EQ(nth_prime_after(n, 123'456'789, options), nth_prime_after(n, 123'456'789, sieve));
      EXPECT_EQ(nth_prime_before(n, 123'456'791, options), nth_prime_before(n, 123'456'791, sieve));
    }
  }
}

TEST(Formula, CountsAtWideStepsAsTheSieveDoes) {
  const auto counts = [](const char* algorithm) {
    std::vector<std::pair<u64, u64>> found;
    count_every({}, 12'345, 250'000'000, 100'000'000, [&](u64 x, u64 count) { found.emplace_back(x, count); },
                {.algorithm = algorithm});
    return found;
  };
  EXPECT_EQ(counts("combinatorial"), counts("sieve"));
  EXPECT_EQ(counts("auto"), counts("sieve"));
}

TEST(Formula, KeepsToItsBudgetStopsWhenCancelledAndListsNothing) {
  EXPECT_TRUE(fails(ErrorKind::memory, "combinatorial", [] { prime_pi(kMax64, {.memory = 8 * kMiB}); }));
  std::atomic<bool> cancel = false;
  const Options options{.progress = [&](const Progress&) { cancel = true; }, .cancel = &cancel};
  EXPECT_TRUE(fails(ErrorKind::cancelled, "cancelled", [&] { prime_pi(10'000'000'000'000'000, options); }));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "only counts",
                    [] { primes(0, 100, {.algorithm = "combinatorial"}); }));
}

}  // namespace
}  // namespace sievekit::test
