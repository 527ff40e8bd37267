// The blocked sieve runs any plan rightly, and not only those that its planner finds cheapest.
#include "primes/class_counter.hpp"
#include "support/blocked_plans.hpp"

namespace sievekit::test {
namespace {

std::vector<u64> segmented_primes(Range range) {
  return primes(range.first, range.last, {.algorithm = "eratosthenes-segmented"});
}

// Its root is far above a random setting's L3 limit, so that nearly every prime goes through the buckets.
Range range_for_buckets(Random& random, u64 max_width) {
  const u64 start = (1 + random.magnitude(u64{1} << 12)) << 32 | random.between(0, kMax32);
  return Range::starting(start, 1 + random.between(0, max_width));
}

u64 random_window(Random& random) { return random.pick({200'000, 1'000'000, 3'000'000}); }

TEST(BuiltPlans, WindowsAndBuckets) {
  Random random(4);
  u64 windows = 0;
  for (int round = 0; round < rounds(60); ++round) {
    const Range range = range_for_buckets(random, 6'000'000);
    const Setting setting = random_setting(random);
    SCOPED_TRACE(std::to_string(range.first) + " to " + std::to_string(range.last) + ", " + setting.describe());
    const std::vector<u64> expected = segmented_primes(range);
    const u64 window = random_window(random);
    BuiltPlan counting(setting, {range, CountRequest()},
                       {.wheel_primes = random.pick({3U, 4U, 5U}), .window = window});
    ASSERT_GT(counting.stage().blocking.bucket_passes, 0U);
    windows += counting.stage().rounds;
    ASSERT_EQ(counting.count(), expected.size());
    ASSERT_EQ(BuiltPlan(setting, {range}, {.window = window}).list(), expected);
  }
  EXPECT_GT(windows, 2U * rounds(60));
}

TEST(BuiltPlans, EveryWheelCountsTheSame) {
  Random random(5);
  const Range low{1000, 3'999'999};
  const Range high = Range::ending(u64{99'991} * 99'991, 20'000'000);
  const u64 high_count = segmented_primes(high).size();
  for (const u32 wheel_primes : {1U, 3U, 4U, 5U, 6U, 7U}) {
    const Setting real = make_setting("sieve", 2, "auto", Tuning::detected());
    EXPECT_EQ(BuiltPlan(real, {low, CountRequest()}, {wheel_primes}).count(), 282'978U) << wheel_primes;
    if (wheel_primes == 7) continue;  // its 92,160 planes would take long in tiny tiles
    const Setting tiny = random_setting(random);
    EXPECT_EQ(BuiltPlan(tiny, {high, CountRequest()}, {wheel_primes}).count(), high_count) << tiny.describe();
  }
}

TEST(BuiltPlans, AnySievingLimitGivesTheSamePrimes) {
  Random random(6);
  for (int round = 0; round < rounds(150); ++round) {
    const Setting setting = random_setting(random);
    const Range range = Range::starting(random.magnitude(kMax64), 1 + random.magnitude(20'000));
    const Blueprint blueprint{.wheel_primes = random.pick({1U, 3U}),
                              .sieving_limit = 1 + random.magnitude(5000)};
    const std::vector<u64> expected = oracle_primes(range);
    ASSERT_EQ(BuiltPlan(setting, {range}, blueprint).list(), expected) << round << " " << setting.describe();
    ASSERT_EQ(BuiltPlan(setting, {range, CountRequest()}, blueprint).count(), expected.size()) << round;
  }
}

TEST(BuiltPlans, PatternsOnAnyWheelAndToAnyLimit) {
  Random random(7);
  const std::vector<Pattern> patterns{Pattern::tuplet(2),
                                      Pattern::tuplet(3),
                                      Pattern::tuplet(5),
                                      Pattern({0, 30, 210}),
                                      Pattern({0, 6}),
                                      Pattern::with_forms(parse_forms("2n+1")),
                                      Pattern::with_forms(parse_forms("3n-2,n+6"))};
  for (int round = 0; round < rounds(300); ++round) {
    const u64 modulus = random.pick({u64{1}, u64{1}, random.pick({u64{4}, u64{7}, u64{25}, u64{30}})});
    const Pattern pattern = random.pick(patterns).congruent(11, modulus);
    const bool high = round % 3 == 0;
    const Range range = Range::starting(100'000 + random.magnitude(high ? kMax64 / 4 : 100'000'000),
                                        1000 + random.between(0, high ? 20'000 : 500'000));
    const Blueprint blueprint{.wheel_primes = static_cast<u32>(random.between(1, 5)),
                              .sieving_limit = high || round % 3 == 1 ? 1 + random.magnitude(3000) : kMax64};
    std::vector<u64> expected;
    for (const u64 n : oracle_primes(range.up_to(range.last - pattern.span()))) {
      for (const std::vector<u64>& offsets : pattern.shapes()) {
        std::vector<u64> row;
        for (size_t i = 0; i < offsets.size(); ++i)
          row.push_back(pattern.has_forms() ? static_cast<u64>(value_of(pattern.forms()[i], n))
                                            : n + offsets[i]);
        if (n % modulus == pattern.residue() && std::ranges::all_of(row, oracle_is_prime))
          expected.insert(expected.end(), row.begin(), row.end());
      }
    }
    const Setting setting = random_setting(random);
    ASSERT_EQ(BuiltPlan(setting, {range, MatchRequest(), &pattern}, blueprint).list(), expected) << round;
    ASSERT_EQ(BuiltPlan(setting, {range, CountRequest(), &pattern}, blueprint).count() * pattern.members(),
              expected.size())
        << round;
  }
}

TEST(BuiltPlans, ClassesInTheirPlanesWithAndWithoutWindows) {
  Random random(8);
  for (int round = 0; round < rounds(30); ++round) {
    const Range range = range_for_buckets(random, 3'000'000);
    const u64 modulus = random.pick({1, 3, 10, 30, 210});
    const Pattern every_prime;
    const ClassQuestion question{
        every_prime, {{}, range, modulus}, Marks(range, 1 + random.magnitude(range.size()) + 20'000)};
    using Counts = std::map<std::pair<u64, u64>, u64>;  // by mark and residue
    Counts expected;
    for (const u64 prime : segmented_primes(range)) ++expected[{question.cuts->from(prime), prime % modulus}];

    const Setting setting = random_setting(random);
    const Blueprint blueprint{.wheel_primes = 4, .window = round % 3 == 0 ? 0 : random_window(random)};
    Counts found;
    const auto count = [&](const SieveTask& task, Counts& own) {
      own.clear();
      ClassCounter(question).count(task, [&](const ClassShare& share) {
        own[{share.mark, question.classes.residue_at(share.index)}] += share.count;
      });
    };
    BuiltPlan(setting, {range, question.query().request}, blueprint)
        .in_order<Counts>(count, [&](const Counts& own) {
          for (const auto& [key, matches] : own) found[key] += matches;
        });
    ASSERT_EQ(found, expected) << round << " " << setting.describe();
  }
}

TEST(BuiltPlans, LargeGapsFromAnyNumberOfPlanes) {
  Random random(9);
  size_t gaps = 0;
  for (int round = 0; round < rounds(40); ++round) {
    const Range range = range_for_buckets(random, 3'000'000);
    const u64 min_size = random.between(120, 230);
    const std::vector<u64> all = segmented_primes(range);
    std::vector<Gap> expected;
    for (size_t i = 1; i < all.size(); ++i) {
      if (all[i] - all[i - 1] >= min_size) expected.push_back({all[i - 1], all[i] - all[i - 1]});
    }

    const Setting setting = random_setting(random);
    const Blueprint blueprint{.window = round % 3 == 0 ? 0 : random_window(random),
                              .planes = random.between(1, 8)};
    GapSummary whole(GapKind::at_least, min_size);
    std::vector<Gap> found;
    const auto summarise = [&](const SieveTask& task, GapSummary& part) {
      part.reset(GapKind::at_least, min_size);
      part.summarise(task);
    };
    BuiltPlan(setting, {range, GapRequest{min_size}}, blueprint)
        .in_order<GapSummary>(summarise, [&](const GapSummary& part) {
          whole.merge(part, [&](const Gap& gap) { found.push_back(gap); });
        });
    ASSERT_EQ(found, expected) << round << " " << setting.describe();
    gaps += found.size();
  }
  EXPECT_GT(gaps, 0U);
}

}  // namespace
}  // namespace sievekit::test
