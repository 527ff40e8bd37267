#include <numeric>
#include <set>

#include "parallel/ordered.hpp"
#include "parallel/running_total.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(Job, AsManyWorkersRunAsWereAskedFor) {
  const Options options{.threads = 7};
  Job job(options, 0);
  ASSERT_EQ(job.lanes(100), 7U);
  std::mutex mutex;
  std::condition_variable arrived;
  std::set<std::thread::id> workers;
  job.for_each(7, 7, [&](u64, unsigned) {  // none can leave until all have come
    std::unique_lock lock(mutex);
    workers.insert(std::this_thread::get_id());
    arrived.notify_all();
    arrived.wait_for(lock, std::chrono::seconds(60), [&] { return workers.size() == 7; });
  });
  EXPECT_EQ(workers.size(), 7U);
}

TEST(Job, VisitsEachIndexOnceAndPassesOnAFailure) {
  const Options options{.threads = 5};
  Job job(options, 0);
  EXPECT_EQ(parallel_sum<u64>(job, 10000, job.lanes(10000), [](u64 index, unsigned) { return index * index; }),
            333283335000U);
  const auto fail_midway = [](u64 index, unsigned) {
    if (index == 5000) throw std::logic_error("midway");
  };
  EXPECT_THROW(job.for_each(kMax64, job.lanes(5), fail_midway), std::logic_error);
}

TEST(Job, ABudgetLimitsTheLanesOrIsRefused) {
  const Options options{.threads = 8, .memory = 64 * kMiB};
  Job job(options, 0);
  EXPECT_EQ(job.fit({10 * kMiB, 15 * kMiB}, 100, "it"), 3U);
  EXPECT_TRUE(fails(ErrorKind::memory, "it needs at least 109 MiB of memory, but the budget is 64 MiB", [&] {
    job.fit({100 * kMiB, 0}, 100, "it");
  }));
}

TEST(Ordered, ConsumesInOrderOnTheCallerAndNeverRunsFarAhead) {
  for (const unsigned threads : {1U, 2U, 7U}) {
    const Options options{.threads = threads};
    Job job(options, 0);
    std::atomic<u64> consumed = 0;
    const auto caller = std::this_thread::get_id();
    const auto produce = [&](u64 index, unsigned, u64& slot) {
      EXPECT_LT(index, consumed + slot_count(threads));
      slot = index;
    };
    const auto consume = [&](u64 slot) {
      EXPECT_EQ(std::this_thread::get_id(), caller);
      if (slot % 500 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(2));
      return slot == consumed++;
    };
    EXPECT_TRUE(Ring<u64>().run(job, 5000, job.lanes(5000), produce, consume));
    EXPECT_EQ(consumed, 5000U);
  }
}

TEST(Ordered, StopsOnRequestAndOnFailure) {
  const Options options{.threads = 4};
  Job job(options, 0);
  const auto keep = [](u64 index, unsigned, u64& slot) { slot = index; };
  const auto fail_at = [](u64 index, unsigned, u64&) {
    return index == 99 ? throw std::logic_error("made") : 0;
  };
  Ring<u64> ring;
  EXPECT_FALSE(ring.run(job, kMax64, job.lanes(4), keep, [](u64 slot) { return slot < 100; }));
  EXPECT_THROW(ring.run(job, kMax64, job.lanes(4), fail_at, [](u64) { return true; }), std::logic_error);
  EXPECT_THROW(ring.run(job, kMax64, job.lanes(4), keep,
                        [](u64 slot) { return slot < 9 ? true : throw std::logic_error("used"); }),
               std::logic_error);
}

TEST(Ordered, RunningTotalsReachEachLane) {
  const Options options{.threads = 7};
  Job job(options, 0);
  RunningTotal total;
  total.restart(5);
  u64 seen = 0;
  const auto produce = [&](u64 index, unsigned, u64& slot) { slot = total.add(index, [] { return u64{3}; }); };
  EXPECT_TRUE(
      Ring<u64>().run(job, 2000, job.lanes(7), produce, [&](u64 slot) { return slot == 5 + 3 * seen++; }));
}

}  // namespace
}  // namespace sievekit::test
