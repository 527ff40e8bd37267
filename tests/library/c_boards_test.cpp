// Games of two heaps through the C interface.
#include "sievekit/sievekit.h"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(Boards, InC) {
  sievekit_rule* rule = nullptr;
  ASSERT_EQ(sievekit_rule_new("wythoff", &rule), SIEVEKIT_OK);
  std::array<u32, 6> values{};
  EXPECT_EQ(sievekit_fill_sg_board(rule, values.data(), 2, 3, nullptr), SIEVEKIT_OK);
  EXPECT_EQ(values, (std::array<u32, 6>{0, 1, 2, 1, 2, 0}));
  EXPECT_EQ(sievekit_fill_sg_table(rule, values.data(), values.size(), nullptr),
            SIEVEKIT_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(sievekit_sg_board_value(rule, 7, 7, values.data(), nullptr), SIEVEKIT_OK);
  EXPECT_EQ(values[0], 5U);
  const std::array<u64, 2> heaps{2, 2};
  sievekit_outcome outcome{nullptr, 0, 0, 1};
  EXPECT_EQ(sievekit_rule_set_play(rule, SIEVEKIT_MISERE), SIEVEKIT_OK);
  EXPECT_EQ(sievekit_solve_sum(rule, heaps.data(), 2, &outcome, nullptr), SIEVEKIT_OK);
  EXPECT_EQ(outcome.first_wins, 0);
  EXPECT_EQ(sievekit_solve_misere_wythoff(1, 2, &outcome), SIEVEKIT_OK);
  EXPECT_EQ(outcome.first_wins, 1);
  sievekit_rule_free(rule);
}

}  // namespace
}  // namespace sievekit::test
