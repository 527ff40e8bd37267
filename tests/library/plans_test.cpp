// A plan is a value: asking for it does nothing, and running it gives what the plain call gives.
#include <thread>

#include "sievekit/gaps.hpp"
#include "sievekit/running.hpp"
#include "sievekit/sg.hpp"
#include "sievekit/tables.hpp"
#include "sievekit/wide.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(Plans, AJobOfYearsIsPlannedAndDropped) {
  const Plan plan = plan_count_matches({}, 0, kMax64, {.threads = 3, .algorithm = "sieve"}).plan();
  EXPECT_EQ(plan.threads, 3U);
  EXPECT_GT(plan.tasks, 1'000'000U);
  EXPECT_EQ(plan.methods.back(), "wheel planes and a bucket sieve");
  EXPECT_FALSE(plan.file_bytes);
}

TEST(Plans, KeepTheirArgumentsAndRunOnceOnAnyThread) {
  auto twins = plan_count_matches(Pattern::tuplet(2), 0, 100'000'000, {.threads = 2, .memory = 64 * kMiB});
  auto mertens = plan_sum_table(Function::mu, 1, 1'000'000);
  auto values = plan_wide_sg_values(Rule("1,3,4"), std::vector<u64>{4, 5});
  std::thread([&] { EXPECT_EQ(twins.run(), 440312U); }).join();
  EXPECT_EQ(values.run(), (std::vector<u64>{2, 3}));
  EXPECT_EQ(to_string(mertens.run()), "212");
  EXPECT_TRUE(fails(ErrorKind::invalid_argument, "run already", [&] { mertens.run(); }));
}

TEST(Plans, TouchNoFileUntilTheyRun) {
  const Scratch folder;
  std::vector<Planned<void>> jobs;
  jobs.push_back(plan_write_primes({0, 10}, {folder.path("primes")}));
  jobs.push_back(plan_write_gaps({0, 30}, {folder.path("gaps")}));
  jobs.push_back(plan_write_running_totals(RunningTotals{0, 25, 10}, {folder.path("every")}));
  jobs.push_back(wide::plan_write_counts_by_residue({}, 0, 20, 4, {folder.path("classes")}));
  jobs.push_back(plan_write_cold_heaps(Rule("squares"), 7, {folder.path("cold")}));
  EXPECT_TRUE(folder.names().empty());
  for (Planned<void>& job : jobs) {
    EXPECT_TRUE(job.plan().file_bytes);
    job.run();
  }
  EXPECT_EQ(folder.read("primes"), "2\n3\n5\n7\n");
  EXPECT_EQ(folder.read("gaps"), "1 2\n2 3\n4 7\n6 23\n");
  EXPECT_EQ(folder.read("every"), "10 4\n20 8\n25 9\n");
  EXPECT_EQ(folder.read("classes"), "1 3\n2 1\n3 4\n");
  EXPECT_EQ(folder.read("cold"), "0\n2\n5\n7\n");
}

TEST(Plans, RefuseWhatRunningWould) {
  EXPECT_TRUE(fails(ErrorKind::memory, "the budget is 1 MiB",
                    [] { plan_count_matches({}, 0, 1000, {.memory = kMiB}); }));
  EXPECT_TRUE(
      fails(ErrorKind::invalid_argument, "not defined at 0", [] { plan_sum_table(Function::phi, 0, 5); }));
}

}  // namespace
}  // namespace sievekit::test
