#include "sievekit/patterns.hpp"

#include <set>

#include "support/support.hpp"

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
  const u64 count = count_matches(pattern, range.first, range.last, setting.options);
  const std::vector<u64> listed = matches(pattern, range.first, range.last, setting.options);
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
        random, high ? "auto" : random.pick({"auto", "eratosthenes-blocked", "eratosthenes-segmented"}));
    if (round % 8 < 2) setting.tuning->sieving_limit = static_cast<u32>(1 + random.magnitude(3000));
    ASSERT_TRUE(agrees(pattern, range, setting));
  }
}

TEST(Patterns, MembersThatAreSmallPrimesOrFactorsOfTheModulus) {
  const Setting setting = make_setting("auto", 1, "auto", tiny_tuning());
  for (const Pattern& pattern : {Pattern(), Pattern({0, 1}), Pattern({0, 2, 4}), Pattern({0, 8}),
                                 Pattern::tuplet(3), Pattern::tuplet(5)}) {
    for (const u64 modulus : {1, 2, 4, 6, 7, 30, 43, 101, 107, 202}) {
      for (u64 residue = 0; residue < modulus; ++residue)
        ASSERT_TRUE(agrees(pattern.congruent(residue, modulus), {0, 3000}, setting));
    }
  }
}

TEST(Patterns, HugeModuliAndOffsets) {
  Random random(12);
  for (int round = 0; round < rounds(60); ++round) {
    const u64 modulus = std::max(kMax64 >> random.between(0, 14), u64{1}) - random.magnitude(1000);
    const Pattern pattern = round % 2 == 0 ? Pattern() : Pattern({0, 2 * (1 + random.magnitude(kMax64 / 4))});
    const Setting setting = random_setting(random);
    setting.tuning->window = 0;  // a forced window would sieve to 2^32 for one number
    ASSERT_TRUE(agrees(pattern.congruent(random.between(0, kMax64), modulus), {0, kMax64}, setting));
  }
  EXPECT_EQ(count_matches(Pattern().congruent(0, kLargestPrime), 0, kMax64), 1U);
  EXPECT_EQ(count_matches(Pattern({0, 2, 4}), 0, kMax64), 1U);
  EXPECT_TRUE(agrees(Pattern::tuplet(2), Range::ending(kMax64, 50'000),
                     make_setting("auto", 2, "auto", tiny_tuning())));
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
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "2 to 6", [] { Pattern::tuplet(7); }));
  EXPECT_TRUE(
      fails(ErrorKind::invalid_argument, "modulus", [] { static_cast<void>(Pattern().congruent(0, 0)); }));
}

}  // namespace
}  // namespace sievekit::test
