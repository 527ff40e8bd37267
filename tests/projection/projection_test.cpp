#include "projection.hpp"

#include <set>
#include <thread>

#include "support/support.hpp"

namespace sievekit::test {
namespace {

// A busy machine can only make steps longer, so nothing here depends on its speed.
TEST(Projection, SharesTasksButNotWhatIsSerial) {
  const auto project = [](bool is_serial) {
    Projection projection;
    const Options options{.threads = 16};
    Job job(options);
    const auto pause = [] { std::this_thread::sleep_for(std::chrono::milliseconds(1)); };
    std::set<unsigned> workers;
    execute(job, job.plan("a test", {"only", 64}, {}, kMaxThreads), [&](const Task& task) {
      workers.insert(task.worker);
      is_serial ? Projection::serially(&job, pause) : pause();
    });
    EXPECT_EQ(workers.size(), 16U);
    return projection.totals().back();
  };
  const auto shared = project(false);
  EXPECT_EQ(shared.tasks, 64U);
  EXPECT_GE(shared.seconds, shared.work / 16);
  EXPECT_LT(shared.seconds, shared.work - 0.015);
  EXPECT_GE(project(true).seconds, 0.064);
}

}  // namespace
}  // namespace sievekit::test
