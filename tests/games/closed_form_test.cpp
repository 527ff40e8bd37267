#include "sievekit/sg.hpp"
#include "support/games.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

// The last two kinds of rule have a period and no closed form.
TEST(ClosedForms, EveryQuestionHasTheAnswerOfTheClassicTable) {
  Random random(25);
  const Options classic{.algorithm = "baseline"};
  for (int round = 0; round < rounds(500); ++round) {
    const std::string least = std::to_string(random.between(1, 12));
    const std::string most = std::to_string(random.between(12, 40));
    const std::string run = std::string(least).append("..").append(most);
    const std::string text =
        random.pick({run, "1," + most, run + ",150", "2,7," + most, std::string("kayles")});
    const Rule rule(text);
    const u64 last = random.magnitude(600);
    const std::vector heaps{last, random.between(0, last), random.between(0, last)};
    SCOPED_TRACE(text + " to " + std::to_string(last));

    ASSERT_EQ(sg_table(rule, last), sg_table(rule, last, classic));
    ASSERT_EQ(sg_period(rule), sg_period(rule, kDefaultPeriodLimit, classic));
    const SgStats stats = sg_stats(rule, last);
    const SgStats expected = sg_stats(rule, last, classic);
    ASSERT_TRUE(stats.max == expected.max && stats.max_at == expected.max_at &&
                stats.counts == expected.counts);
    ASSERT_EQ(cold_up_to(rule, last), cold_up_to(rule, last, classic));
    ASSERT_TRUE(count_cold_heaps(rule, last) == expected.counts[0]);
    const auto moves = winning_moves(rule, heaps, classic);
    ASSERT_EQ(winning_moves(rule, heaps), moves);
    ASSERT_TRUE(count_sum_moves(rule, heaps) == moves.size());
  }
}

TEST(ClosedForms, HugeGamesNeedNoTable) {
  constexpr u64 kHeap = 1'000'000'000'000'000'000;
  const Options small{.memory = 16 * kMiB};
  EXPECT_EQ(cold_up_to(Rule("kayles"), kHeap, small), std::vector<u64>{0});
  EXPECT_EQ(cold_up_to(Rule("1..5e17"), kHeap, small), (std::vector<u64>{0, kHeap / 2 + 1}));
  EXPECT_TRUE(count_cold_heaps(Rule("1..9"), kMax64, small) == kMax64 / 10 + 1);
  EXPECT_EQ(sg_period(Rule("1..1e7"), kDefaultPeriodLimit, small), (Period{0, 10'000'001}));
  EXPECT_EQ(solve_sum(Rule("1..1e9"), std::array{kHeap, u64{5}}, small).after,
            (std::vector<u64>{999'999'999'000'000'003, 5}));
  EXPECT_EQ(wide_sg_values(Rule("1..2^64-1"), std::array{kMax64}), std::vector{kMax64});
  EXPECT_TRUE(fails(ErrorKind::overflow, "does not fit uint64", [] { sg_period(Rule("1..2^64-1")); }));
  EXPECT_TRUE(fails(ErrorKind::overflow, "does not fit uint32", [] { sg_stats(Rule("1..1e10"), kHeap); }));
}

}  // namespace
}  // namespace sievekit::test
