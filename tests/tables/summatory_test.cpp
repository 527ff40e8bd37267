#include "sievekit/tables.hpp"
#include "support/jobs.hpp"
#include "tables/formula/inversion.hpp"
#include "tables/sums.hpp"

namespace sievekit::test {
namespace {

TEST(Summatory, TheFormulaGivesTheSumsOfTheSieve) {
  Random random(35);
  for (int round = 0; round < rounds(700); ++round) {
    const Function function =
        std::array{Function::mu, Function::phi, Function::liouville, Function::tau, Function::sigma}.at(round %
                                                                                                        5);
    const u64 stop = round < 250 ? 1 + round / 5 : 1 + random.magnitude(round % 11 == 0 ? 20'000'000 : 500'000);
    const u64 start = random.pick({u64{1}, random.between(1, stop)});
    const Setting setting = random_setting(random, "combinatorial");
    Job job(context_of(setting));
    ASSERT_EQ(to_string(plan_sums(job, {{&function, 1}, {start, stop}})()[0]),
              to_string(sum_table(function, start, stop, {.algorithm = "sieve"})))
        << round << ": " << start << " to " << stop;
    if (function == Function::tau || function == Function::sigma) continue;
    const u64 limit = 1 + random.magnitude(3000);
    ASSERT_EQ(
        to_string(static_cast<i128>(plan_inversion(job, function, stop, {limit, random.magnitude(100000)})())),
        to_string(sum_table(function, 1, stop, {.algorithm = "sieve"})))
        << round << ": " << stop << " with K " << limit;
  }
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "only mu",
                    [] { sum_table(Function::omega, 1, 9, {.algorithm = "combinatorial"}); }));
}

// OEIS A084237, A064018, A090410, A057494 and A072692.
TEST(Summatory, TakesSmallerTablesInLittleMemory) {
  for (const u64 mib : {14, 24, 48}) {
    Planned<int128> job = plan_sum_table(Function::phi, 1, 10'000'000'000, {.memory = mib * kMiB});
    EXPECT_EQ(job.plan().methods.back(), "the combinatorial formula") << mib;
    EXPECT_EQ(to_string(job.run()), "30396355092886216366");
  }
}

TEST(Summatory, KnownSumsAtATrillion) {
  constexpr u64 kTrillion = 1'000'000'000'000;
  const auto sum = [](Function function) { return to_string(sum_table(function, 1, kTrillion)); };
  EXPECT_EQ(sum(Function::mu), "62366");
  EXPECT_EQ(sum(Function::phi), "303963550927059804025910");
  EXPECT_EQ(sum(Function::liouville), "-522626");
  EXPECT_EQ(sum(Function::tau), "27785452449086");
  EXPECT_EQ(sum(Function::sigma), "822467033425357340138978");
}

}  // namespace
}  // namespace sievekit::test
