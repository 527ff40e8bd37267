// The pattern search against the plain sieve, and what it knows of patterns.
#include <mutex>

#include "sieve/patterns/search.hpp"

#include "sieve/eratosthenes/sieving_primes.hpp"
#include "sieve/patterns/density.hpp"
#include "sieve/patterns/wheel_classes.hpp"
#include "sieve/registry.hpp"
#include "support/jobs.hpp"

namespace sievekit::test {
namespace {

constexpr u64 kHigh = 1'000'000'000'000'000'000;

Pattern random_pattern(Random& random) {
  Pattern pattern;
  const u64 kind = random.between(0, 9);
  if (kind <= 1) pattern = Pattern::tuplet(random.between(2, 9));
  if (kind >= 2 && kind <= 6) {  // about half of these are not admissible
    std::vector<u64> offsets{0};
    const u64 step = random.pick<u64>({1, 2, 2, 6, 6, 30, 2310});
    for (u64 more = random.between(1, 4); more != 0; --more)
      offsets.push_back(offsets.back() + step * random.between(1, 5));
    pattern = Pattern(offsets);
  }
  if (kind == 7 || kind == 8)
    pattern = Pattern::with_forms(parse_forms(
        random.pick<const char*>({"2n+1", "2n-1,4n-3", "2n+1,4n+3,8n+7", "6n+1,n+6", "30n-100003", "n-6"})));
  if (pattern.span() != 0 && random.between(0, 3) == 0) pattern = pattern.consecutive();
  if (kind == 9 || random.between(0, 3) == 0) {
    const u64 modulus = random.pick<u64>({2, 4, 30, 77, 1 + random.magnitude(100'000)});
    pattern = pattern.congruent(random.between(0, modulus), modulus);
  }
  return pattern;
}

// As SieveTask gives them: less the origin, and modulo 2^64. It tests every number.
std::vector<u64> plain_matches(const Pattern& pattern, Frame frame, Range range) {
  std::vector<u64> members;
  const Progression firsts = Progression::class_of(pattern, frame);
  const std::vector<Progression> shapes = Progression::of(pattern, frame);
  const Range terms = firsts.terms(Query{.range = range, .pattern = &pattern}.firsts());
  for (u64 i = 0; i < terms.size(); ++i) {
    const u64 n = firsts.number(terms.first + i);
    if (!wide::is_prime(frame.number(n))) continue;
    for (const Progression& shape : shapes) {
      size_t found = 1;
      while (found < pattern.members() && wide::is_prime(shape.member(found, n))) ++found;
      bool is_match = found == pattern.members();
      for (size_t member = 1; is_match && pattern.is_consecutive() && member < found; ++member)
        is_match = wide::next_prime(shape.member(member - 1, n)) == shape.member(member, n);
      for (size_t member = 0; is_match && member < found; ++member)
        members.push_back(shape.member_offset(member, n));
    }
  }
  return members;
}

TEST(Search, FindsWhatTestingEveryNumberFinds) {
  const ThreadLimit limit(8);
  Random random(39);
  for (int round = 0; round < rounds(150); ++round) {
    const Pattern pattern = random_pattern(random);
    const u64 width = random.magnitude(600'000);
    const u128 start = random.pick<u128>({0, random.magnitude(100'000), random.magnitude(kMax64),
                                          kMax64 - random.between(0, width), kMax64 - width,
                                          u128{random.magnitude(kMax64)} << 50});
    const Setting setting = random_setting(random, "search");
    Job job(context_of(setting));
    const Range range = job.place({start, start + width});
    std::vector<u64> found;
    visit_in_order(job, range, &pattern,
                   [&](std::span<const u64> run) { found.insert(found.end(), run.begin(), run.end()); });
    ASSERT_EQ(found, plain_matches(pattern, job.frame(), range)) << round << ": " << setting.describe();
    ASSERT_EQ(count_with(setting, {start, start + width}, pattern), found.size() / pattern.members()) << round;
  }
}

// The planner takes only the wheels that suit a range, and these are all the others too.
TEST(Search, AgreesWithThePlanesUnderEveryWheel) {
  const ThreadLimit limit(8);
  Random random(40);
  for (int round = 0; round < rounds(120); ++round) {
    const Pattern pattern = random_pattern(random);
    const Shapes shapes(&pattern, {});
    if (shapes.all().empty()) continue;
    SearchLayout layout{.sieving_limit = random.between(67, 3000),
                        .batches_per_task = 1 + random.magnitude(50)};
    u64 classes = 1;
    for (const u32 prime : small_primes({0, 63})) {
      if (pattern.modulus() % prime == 0) continue;
      const u64 more = classes * (prime - forbidden_residues(shapes.all()[0], prime));
      if (prime != 2 && (more > 3000 || random.between(0, 2) == 0)) continue;
      layout.wheel_primes |= PrimeSet{1} << prime;
      classes = more;
    }
    // Often a stretch ends within a row or two of the end of a strip.
    const u64 wheel = product_of(layout.wheel_primes);
    const u64 stretches = random.between(1, 3);
    const u64 rows =
        random.pick<u64>({random.magnitude(2000), kStripRows * random.between(1, 2) - random.between(0, 2)});
    const u64 terms =
        std::min<u64>(stretches * rows * wheel + random.between(0, 2), 30'000'000 / pattern.modulus()) + 1;
    const u64 start = 200'000 + random.magnitude(10'000'000'000);
    const Range firsts = Range::starting(start, terms * pattern.modulus());
    const Query query{.range = {firsts.first, firsts.last + pattern.span()}, .pattern = &pattern};

    const Setting setting = random_setting(random);
    Job job(context_of(setting));
    const SievePlan plan = job.plan([&](const Resources& machine) {
      return SievePlan{search_stage(shapes.all(), firsts, layout, stretches, 1 + static_cast<u64>(round % 4),
                                    machine.workers(3, {}))};
    });
    std::map<u64, std::vector<u64>> by_task;
    std::mutex mutex;
    const auto keep = [&](const SieveTask& task) {
      task.read([&](std::span<const u64> run) {
        const std::lock_guard lock(mutex);
        by_task[task.number].insert(by_task[task.number].end(), run.begin(), run.end());
      });
    };
    run_sieve_plan(job, kPatternSearch, query, plan, keep, nullptr);
    std::vector<u64> found;
    for (const auto& [task, members] : by_task) found.insert(found.end(), members.begin(), members.end());
    ASSERT_EQ(found,
              matches(pattern, query.range.first, query.range.last, {.algorithm = "eratosthenes-blocked"}))
        << round << ", wheel " << wheel;
  }
}

TEST(Search, WalksEachClassOfTheLargestWheelsOnce) {
  const Pattern pattern = Pattern::tuplet(21);
  const Progression shape = Progression::of(pattern)[0];
  PrimeSet primes = 0;
  for (const u32 prime : small_primes({0, 47})) primes |= PrimeSet{1} << prime;
  const WheelClasses classes(shape, primes);
  Random random(41);
  std::map<u64, std::pair<u64, u64>> seen;
  for (int round = 0; round < 20000; ++round) {
    const std::pair place{random.between(0, classes.outer_count() - 1),
                          random.between(0, classes.inner().size() - 1)};
    const u64 term = (classes.outer(place.first) + classes.inner()[place.second]) % product_of(primes);
    for (const u64 offset : shape.offsets) ASSERT_EQ(std::gcd(term + offset, product_of(primes)), 1U);
    ASSERT_EQ(seen.try_emplace(term, place).first->second, place);
  }
}

TEST(Search, RejectsSextupletsOfPseudoprimes) {
  for (const u128 first : {u128{156502671571374757}, u128{1157159728167006787}, u128{18195704945653017187U}})
    EXPECT_EQ(wide::count_matches(Pattern::tuplet(6), first - 1000, first + 1000, {.algorithm = "search"}), 0U);
}

TEST(Search, IsTakenForRarePatternsAndKeepsToItsMemory) {
  const auto methods = [](size_t members, u64 width, u64 memory) {
    const Plan plan =
        plan_count_matches(Pattern::tuplet(members), kHigh, kHigh + width, {.memory = memory}).plan();
    EXPECT_LE(plan.memory_bytes, memory);
    return plan.methods;
  };
  EXPECT_EQ(methods(12, kHigh, 16 * kMiB).front(), "the pattern search");
  EXPECT_EQ(methods(2, kHigh / 1'000'000, 1024 * kMiB).front(), "wheel planes and a bucket sieve");
  EXPECT_EQ(matches(Pattern::tuplet(6), kHigh, kHigh + kHigh / 10'000'000, {.memory = 14 * kMiB}),
            matches(Pattern::tuplet(6), kHigh, kHigh + kHigh / 10'000'000, {.algorithm = "search"}));
}

TEST(Tuplets, HaveThePublishedWidthsAndShapes) {
  // OEIS A008407 and A083409, from 2 members on.
  const std::array<u64, 31> widths{2,  6,  8,  12, 16, 20, 26,  30,  32,  36,  42,  48,  50,  56,  60, 66,
                                   70, 76, 80, 84, 90, 94, 100, 110, 114, 120, 126, 130, 136, 140, 146};
  const std::array<size_t, 20> counts{1, 2, 1, 2, 1, 2, 3, 4, 2, 2, 2, 6, 2, 4, 2, 4, 2, 4, 2, 2};
  for (size_t members = 2; members <= Pattern::kMaxMembers; ++members) {
    const Pattern tuplet = Pattern::tuplet(members);
    EXPECT_EQ(tuplet.span(), widths.at(members - 2));
    if (members - 2 < counts.size()) {
      EXPECT_EQ(tuplet.shapes().size(), counts.at(members - 2)) << members;
    }
    EXPECT_EQ(Shapes(&tuplet, {}).all().size(), tuplet.shapes().size());
    EXPECT_EQ(count_matches(tuplet, 0, 5000) * members, matches(tuplet, 0, 5000).size()) << members;
  }
  EXPECT_EQ(count_matches(Pattern::tuplet(24), 13, 113), 2U);  // 13 begins two shapes
}

TEST(Forecast, ComesCloseToTheCounts) {
  for (const Pattern& pattern :
       {Pattern::tuplet(3), Pattern::tuplet(5), Pattern({0, 6, 12}).consecutive(),
        Pattern({0, 30}).consecutive(), Pattern::with_forms(parse_forms("2n+1,1000000n+3")),
        Pattern::tuplet(2).congruent(2, 9)}) {
    const Listing listing{1'000'000'000, 2'000'000'000, pattern};
    EXPECT_NEAR(forecast_matches(listing).matches / real(count_matches(pattern, listing.start, listing.stop)),
                1, 0.12)
        << pattern.span();
  }
  EXPECT_EQ(forecast_matches({0, 100, Pattern({0, 2, 6, 8, 14})}).forbidding_prime, 5U);
  EXPECT_EQ(
      forecast_matches({0, 100, Pattern::tuplet(2).congruent(101 * 103 - 2, u64{101} * 103)}).forbidding_prime,
      101U);
  EXPECT_GT(wide::forecast_matches({.start = 100, .pattern = Pattern::tuplet(24), .count = 1}, {.threads = 1})
                .seconds,
            1e10);
}

}  // namespace
}  // namespace sievekit::test
