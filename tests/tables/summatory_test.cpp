#include "sievekit/tables.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(Summatory, TheFormulaGivesTheSumsOfTheSieve) {
  Random random(35);
  for (int round = 0; round < rounds(450); ++round) {
    const Function function = std::array{Function::mu, Function::phi, Function::liouville}.at(round % 3);
    const u64 stop = round < 150 ? 1 + round / 3 : 1 + random.magnitude(round % 10 == 0 ? 20'000'000 : 500'000);
    const u64 start = random.pick({u64{1}, random.between(1, stop)});
    const Setting setting = random_setting(random, "combinatorial");
    setting.tuning->formula_limit = random.pick({u64{0}, 1 + random.magnitude(3000)});
    ASSERT_EQ(to_string(sum_table(function, start, stop, setting.options)),
              to_string(sum_table(function, start, stop)))
        << round << ": " << start << " to " << stop << " with K " << setting.tuning->formula_limit;
  }
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "only mu",
                    [] { sum_table(Function::tau, 1, 9, {.algorithm = "combinatorial"}); }));
}

}  // namespace
}  // namespace sievekit::test
