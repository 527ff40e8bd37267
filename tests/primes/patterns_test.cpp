#include "sievekit/patterns.hpp"

#include <map>
#include <numeric>
#include <set>

#include "primes/bit_tally.hpp"
#include "primes/passes.hpp"
#include "support/jobs.hpp"

namespace sievekit::test {
namespace {

std::vector<u64> oracle_matches(const Pattern& pattern, Range range) {
  std::vector<u64> members;
  const u64 modulus = pattern.modulus();
  for (u128 n = range.first + (u128{pattern.residue()} + modulus - range.first % modulus) % modulus;
       n <= range.last; n += modulus) {
    for (const auto& shape : pattern.shapes()) {
      const auto first = static_cast<u64>(n);
      if (n + shape.back() > range.last ||
          !std::ranges::all_of(shape, [&](u64 offset) { return oracle_is_prime(first + offset); }))
        continue;
      for (const u64 offset : shape) members.push_back(first + offset);
    }
  }
  return members;
}

::testing::AssertionResult agrees(const Pattern& pattern, Range range, const Setting& setting) {
  const std::vector<u64> expected = oracle_matches(pattern, range);
  const u64 count = count_with(setting, range, pattern);
  const std::vector<u64> listed = matches_with(setting, range, pattern);
  if (count * pattern.members() == expected.size() && listed == expected) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure()
         << ::testing::PrintToString(pattern.shapes()) << " at " << pattern.residue() << " mod "
         << pattern.modulus() << " in " << range.first << " to " << range.last << ": expected "
         << expected.size() << " members, counted " << count << " matches, listed " << listed.size() << " with "
         << setting.describe();
}

Pattern random_pattern(Random& random) {
  if (random.between(0, 2) == 0) return Pattern::tuplet(random.between(2, 6));
  std::set<u64> offsets{0};
  const u64 unit = random.pick({1, 2, 2, 6, 30, 30030});
  for (u64 more = random.between(0, 3); more > 0; --more) offsets.insert(unit * random.between(1, 12));
  return Pattern({offsets.begin(), offsets.end()});
}

TEST(Patterns, RandomPatternsAndResidues) {
  Random random(11);
  for (int round = 0; round < rounds(1200); ++round) {
    const bool high = round % 4 == 0;
    const u64 modulus = random.pick({u64{1}, u64{1}, 1 + random.magnitude(100), u64{30030}});
    const Pattern pattern = random_pattern(random).congruent(random.magnitude(modulus), modulus);
    const Range range = Range::starting(random.magnitude(high ? kMax64 : 500'000),
                                        1 + random.between(0, high ? 20'000 : 500'000));
    const Setting setting = random_setting(
        random, high ? "sieve" : random.pick({"sieve", "eratosthenes-blocked", "eratosthenes-segmented"}));
    ASSERT_TRUE(agrees(pattern, range, setting));
  }
}

TEST(Patterns, MembersThatAreSmallPrimesOrFactorsOfTheModulus) {
  const Setting setting = make_setting("sieve", 1, "auto", tiny_tuning());
  for (const Pattern& pattern : {Pattern(), Pattern({0, 1}), Pattern({0, 2, 4}), Pattern({0, 8}),
                                 Pattern::tuplet(3), Pattern::tuplet(5)}) {
    for (const u64 modulus : {1, 2, 4, 6, 7, 30, 43, 101, 107, 202}) {
      for (u64 residue = 0; residue < modulus; ++residue)
        ASSERT_TRUE(agrees(pattern.congruent(residue, modulus), {0, 3000}, setting));
    }
  }
}

// The filter takes most of a bitmap in words and in pieces of 1 KiB, and checks its end prime by prime.
TEST(Patterns, FilteredBitmapsOfEveryLengthNearAWordOrAPiece) {
  const Setting setting = make_setting("eratosthenes-segmented", 1, "auto", Tuning::detected());
  for (const Pattern& pattern :
       {Pattern().congruent(1, 4), Pattern::tuplet(3), Pattern({0, 28}), Pattern({0, 30, 240})}) {
    for (const u64 first : {0, 1'000'003}) {
      for (u64 bytes = 1; bytes <= 32; ++bytes) {
        ASSERT_TRUE(agrees(pattern, Range::starting(first, 30 * bytes), setting));
        ASSERT_TRUE(agrees(pattern, Range::starting(first, 30 * (1024 + bytes)), setting));
      }
    }
  }
}

TEST(Patterns, HugeModuliAndOffsets) {
  Random random(12);
  for (int round = 0; round < rounds(60); ++round) {
    const u64 modulus = std::max(kMax64 >> random.between(0, 14), u64{1}) - random.magnitude(1000);
    const Pattern pattern = round % 2 == 0 ? Pattern() : Pattern({0, 2 * (1 + random.magnitude(kMax64 / 4))});
    const Setting setting = random_setting(random);
    ASSERT_TRUE(agrees(pattern.congruent(random.between(0, kMax64), modulus), {0, kMax64}, setting));
  }
  EXPECT_EQ(count_matches(Pattern().congruent(0, kLargestPrime), 0, kMax64), 1U);
  EXPECT_EQ(count_matches(Pattern({0, 2, 4}), 0, kMax64), 1U);
  EXPECT_TRUE(agrees(Pattern::tuplet(2), Range::ending(kMax64, 50'000),
                     make_setting("sieve", 2, "auto", tiny_tuning())));
}

TEST(Patterns, RandomForms) {
  Random random(13);
  for (int round = 0; round < rounds(600); ++round) {
    std::vector<LinearForm> forms;
    u64 last = kMax64;
    while (forms.size() < 1 + static_cast<size_t>(round % 3)) {
      const LinearForm form{
          1 + random.magnitude(round % 5 == 0 ? 100'000 : 12),
          static_cast<i64>(random.magnitude(round % 7 == 0 ? 100'000 : 30)) * random.pick({1, -1})};
      if (std::gcd(static_cast<i64>(form.multiplier), form.addend) != 1) continue;
      forms.push_back(form);
      last = static_cast<u64>(std::min<i128>(last, (i128{kMax64} - form.addend) / form.multiplier));
    }
    const u64 modulus = random.pick({u64{1}, u64{1}, 1 + random.magnitude(100)});
    const Pattern pattern = Pattern::with_forms(forms).congruent(random.magnitude(modulus), modulus);
    const bool high = round % 4 == 0;
    const Range range = high ? Range::ending(random.pick({last, random.magnitude(last)}), 20'000)
                             : Range::starting(random.magnitude(300'000), 1 + random.between(0, 300'000));
    std::vector<u64> expected;
    for (const u64 n : oracle_primes(range)) {
      std::vector<u64> row{n};
      for (const auto [multiplier, addend] : forms)
        row.push_back(static_cast<u64>(std::max<i128>(i128{n} * multiplier + addend, 0)));
      if (n % modulus == pattern.residue() && std::ranges::all_of(row, oracle_is_prime))
        expected.insert(expected.end(), row.begin(), row.end());
    }
    const Setting setting = random_setting(
        random, high ? "sieve" : random.pick({"sieve", "eratosthenes-blocked", "linear-blocked"}));
    ASSERT_EQ(matches_with(setting, range, pattern), expected) << round;
    ASSERT_EQ(count_with(setting, range, pattern) * pattern.members(), expected.size()) << round;
    if (last != kMax64) {
      ASSERT_TRUE(fails(ErrorKind::invalid_argument, "would pass", [&] { matches(pattern, last, last + 1); }));
    }
  }
}

TEST(Patterns, FormsAsPeopleTypeThem) {
  EXPECT_EQ(parse_forms("2n+1, 4 * N - 3,n+2,n"), (std::vector<LinearForm>{{2, 1}, {4, -3}, {1, 2}, {1, 0}}));
  for (const char* text :
       {"", "2x+1", "2n1", "n-2+1", "1+2n", "4+3n+2", "n+1<<2", "2n+", "-n+1", "n+2^63", "2n+1,"})
    EXPECT_EQ(error_of([&] { parse_forms(text); }).kind(), ErrorKind::invalid_argument) << text;
  EXPECT_TRUE(
      fails(ErrorKind::invalid_argument, "multiple of 2", [] { Pattern::with_forms(parse_forms("4n+2")); }));
}

TEST(Patterns, CountsByResidueAndByStepAndSums) {
  using Counts = std::vector<std::pair<u64, u64>>;
  Random random(14);
  for (int round = 0; round < rounds(200); ++round) {
    const Pattern pattern =
        round % 2 == 0 ? Pattern() : random_pattern(random).congruent(1, random.pick({1, 4, 1000}));
    const Range range = round % 20 < 2
                            ? Range::ending(kMax64, 3000)
                            : Range::starting(random.magnitude(100'000), 1 + random.magnitude(400'000));
    const u64 size = 1 + random.magnitude(round % 3 == 0 ? kMax64 - 1 : 200'000);
    const Setting setting = random_setting(random);
    const std::vector<u64> members = oracle_matches(pattern, range);
    std::map<u64, u64> by_residue;
    std::vector<u64> ends;
    u128 sum = 0;
    for (size_t i = 0; i < members.size(); i += pattern.members()) {
      ++by_residue[members[i] % size];
      ends.push_back(members[i] + pattern.span());
      sum += members[i];
    }
    Counts by_step;
    for (u128 x = u128{std::max<u64>(ceil_div(range.first, size), 1)} * size; x < range.last; x += size)
      by_step.emplace_back(static_cast<u64>(x),
                           std::ranges::upper_bound(ends, static_cast<u64>(x)) - ends.begin());
    by_step.emplace_back(range.last, ends.size());

    Counts found;
    const auto keep = [&](u64 key, u64 count) { found.emplace_back(key, count); };
    Job by_class(context_of(setting));
    visit_counts_by_residue(by_class, {range.first, range.last, pattern}, size, keep);
    ASSERT_EQ(std::exchange(found, {}), Counts(by_residue.begin(), by_residue.end())) << round;
    count_every(pattern, range.first, range.last, size, keep, setting.options);
    ASSERT_EQ(std::exchange(found, {}), by_step) << round;
    Job running(context_of(setting));
    visit_running_totals(running, {.start = range.first, .stop = range.last, .step = size, .pattern = pattern},
                         [&](u128 x, u64 /*residue*/, const WideSum& count) {
                           keep(static_cast<u64>(x), static_cast<u64>(count.low));
                         });
    ASSERT_EQ(found, by_step) << round;
    ASSERT_EQ(total_with(setting, Total::sum, range, pattern), WideSum(sum)) << round;
  }
}

TEST(Patterns, CountsByStepInEveryTinyRange) {
  constexpr u64 kEnd = 8;
  for (const Pattern& pattern : {Pattern(), Pattern::tuplet(2)}) {
    for (u64 start = 0; start <= kEnd; ++start) {
      for (u64 stop = start; stop <= kEnd; ++stop) {
        for (const u64 step : {u64{1}, u64{3}, u64{1000}, kMax64}) {
          u64 last_mark = kMax64;
          count_every(pattern, start, stop, step, [&](u64 mark, u64 count) {
            EXPECT_EQ(count * pattern.members(), oracle_matches(pattern, {start, mark}).size());
            last_mark = mark;
          });
          EXPECT_EQ(last_mark, stop) << "from " << start << " by " << step;
        }
      }
    }
  }
}

TEST(Patterns, ClassesThatAreCountedAsPlanes) {
  Random random(15);
  for (int round = 0; round < rounds(120); ++round) {
    const Pattern pattern = round % 3 == 0 ? Pattern::tuplet(random.between(2, 3)) : Pattern();
    const u64 modulus = random.pick({1, 2, 3, 4, 8, 9, 10, 12, 30, 49, 100, 210, 1000, 2310});
    const Range range =
        Range::starting(random.pick({u64{0}, random.magnitude(50'000'000)}), 1 + random.magnitude(20'000'000));
    const Setting setting = random_setting(random);
    const std::vector<u64> members = matches(pattern, range.first, range.last);
    std::map<u64, u64> expected;
    for (size_t i = 0; i < members.size(); i += pattern.members()) ++expected[members[i] % modulus];
    std::map<u64, u64> found;
    Job job(context_of(setting));
    visit_counts_by_residue(job, {range.first, range.last, pattern}, modulus,
                            [&](u64 residue, u64 count) { found[residue] = count; });
    ASSERT_EQ(found, expected) << modulus << " in " << range.first << " to " << range.last << " with "
                               << setting.describe();
  }
}

// No wheel has these moduli. The ranges are long enough to be tallied.
TEST(Patterns, ClassesThatAreTalliedInBitmaps) {
  Random random(16);
  for (int round = 0; round < rounds(30); ++round) {
    const u64 modulus = random.pick({19, 101, 2 * 3 * 5 * 23, 1021, 1031, 65'537, 30 * 2311});
    const u64 width = modulus == 65'537 ? 32'000'000 : random.between(1'200'000, 20'000'000);
    const Range range =
        Range::starting(random.pick({random.between(0, 7), random.magnitude(50'000'000)}), width);
    const Setting setting = random_setting(random);
    std::map<u64, u64> expected;
    for (const u64 prime : primes(range.first, range.last)) ++expected[prime % modulus];
    std::map<u64, u64> found;
    Job job(context_of(setting));
    visit_counts_by_residue(job, {range.first, range.last}, modulus,
                            [&](u64 residue, u64 count) { found[residue] = count; });
    ASSERT_EQ(found, expected) << modulus << " in " << range.first << " to " << range.last << " with "
                               << setting.describe();
  }
}

// Primes are too sparse to fill a counter as fast as this.
TEST(Patterns, ATallyOfFullBitmapsDoesNotOverflow) {
  constexpr u64 kModulus = 7;
  const Range range{30, 30 * kMiB - 1};
  std::vector<u8> bits(Segment::bytes_for(range), 0xFF);
  std::array<u64, kModulus> expected{};
  for (u64 n = range.first; n <= range.last; ++n) expected[n % kModulus] += kMask30[n % 30] != 0 ? 1 : 0;
  std::array<u64, kModulus> found{};
  const auto add = [&](u64 member, u64 count) { found.at(member) += count; };
  BitTally tally(*supported_kernels().back(), kModulus);
  tally.add({range, bits.data()}, add);
  for (u64 stripe = 0; stripe < tally.stripes(); ++stripe) tally.flush(stripe, add);
  EXPECT_EQ(found, expected);
}

TEST(Patterns, KnownCounts) {
  for (const auto& [members, count] : {std::pair{2, 440312U}, {3, 111156U}, {4, 4768U}, {5, 1383U}, {6, 82U}}) {
    EXPECT_EQ(count_matches(Pattern::tuplet(members), 0, 100'000'000), count);
    EXPECT_EQ(matches(Pattern::tuplet(members), 0, 100'000'000).size(), count * members);
  }
}

TEST(Patterns, BadOnesAreRejected) {
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "first offset", [] { Pattern({2, 4}); }));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "ascend", [] { Pattern({0, 4, 4}); }));
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "2 to 32", [] { Pattern::tuplet(33); }));
  EXPECT_TRUE(
      fails(ErrorKind::invalid_argument, "modulus", [] { static_cast<void>(Pattern().congruent(0, 0)); }));
}

}  // namespace
}  // namespace sievekit::test
