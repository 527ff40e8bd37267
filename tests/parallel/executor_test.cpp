#include <numeric>
#include <set>

#include "machine/buffer.hpp"
#include "parallel/executor.hpp"
#include "parallel/schedule.hpp"
#include "parallel/turns.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

Stage on_all_threads(Job& job, u64 tasks) { return job.plan("a test", {"only", tasks}, {}, kMaxThreads); }

TEST(Executor, AsManyWorkersRunAsWereAskedFor) {
  const Options options{.threads = 7};
  Job job(options);
  std::mutex mutex;
  std::condition_variable arrived;
  std::set<std::thread::id> workers;
  execute(job, on_all_threads(job, 7), [&](const Task&) {  // none can leave until all have come
    std::unique_lock lock(mutex);
    workers.insert(std::this_thread::get_id());
    arrived.notify_all();
    arrived.wait_for(lock, std::chrono::seconds(60), [&] { return workers.size() == 7; });
  });
  EXPECT_EQ(workers.size(), 7U);
}

TEST(Executor, RunsEachTaskOnceAndPassesOnAFailure) {
  const Options options{.threads = 5};
  Job job(options);
  PerWorker<u64> sums(5);
  execute(job, on_all_threads(job, 10000),
          [&](const Task& task) { sums.get(task.worker) += task.index * task.index; });
  EXPECT_EQ(sums.sum(), 333283335000U);
  const auto fail_midway = [](const Task& task) {
    if (task.index == 5000) throw std::logic_error("midway");
  };
  EXPECT_THROW(execute(job, on_all_threads(job, kMax64), fail_midway), std::logic_error);
}

TEST(Executor, ACellOfAWavefrontFollowsItsNeighboursAndARowKeepsItsSlot) {
  constexpr u64 kRows = 40;
  constexpr u64 kColumns = 7;
  for (const unsigned parts : {1U, 3U}) {
    const Options options{.threads = 5};
    Job job(options);
    Stage stage = on_all_threads(job, kRows * kColumns * parts);
    stage.phases[0].wavefront = {kColumns, parts};
    std::vector<std::atomic<unsigned>> done(kRows * kColumns);
    std::vector<std::atomic<u64>> owners(stage.slots());
    execute(job, stage, [&](const Task& task) {
      const u64 cell = task.index / parts;
      if (cell % kColumns == 0) {
        owners[task.slot] = cell / kColumns;
      } else {
        EXPECT_EQ(owners[task.slot], cell / kColumns);
        EXPECT_EQ(done[cell - 1], parts);
        EXPECT_TRUE(cell < kColumns || done[cell - kColumns] == parts);
      }
      ++done[cell];
    });
    EXPECT_TRUE(std::ranges::all_of(done, [&](const auto& count) { return count == parts; }));
  }
}

// The cells are plain memory, so ThreadSanitizer also sees that each phase waits for the one before.
TEST(Executor, EachPhaseSeesAllOfTheOneBefore) {
  const Options options{.threads = 6};
  Job job(options);
  Stage stage = on_all_threads(job, 50);
  stage.phases = {{"write", 50}, {"empty", 0}, {"read", 9}};
  stage.rounds = 40;
  std::vector<u64> cells(50);
  std::atomic<u64> reads = 0;
  execute(job, stage, [&](const Task& task) {
    if (task.phase == 0) return static_cast<void>(++cells[task.index]);
    EXPECT_EQ(std::accumulate(cells.begin(), cells.end(), u64{0}), 50 * (task.round + 1));
    ++reads;
  });
  EXPECT_EQ(reads, 9U * 40);
}

TEST(Executor, StopsWhenCancelled) {
  std::atomic<bool> cancel = false;
  const Options options{.threads = 4, .cancel = &cancel};
  Job job(options);
  const auto run = [&](const Task& task) {
    if (task.index == 100) cancel = true;
  };
  EXPECT_TRUE(
      fails(ErrorKind::cancelled, "cancelled", [&] { execute(job, on_all_threads(job, kMax64), run); }));
}

TEST(Job, ABudgetLimitsTheWorkersOrIsRefused) {
  const Options options{.threads = 8, .memory = 64 * kMiB};
  Job job(options);
  EXPECT_EQ(job.plan("it", {"only", 100}, {9 * kMiB, 14 * kMiB}, 100).workers, 3U);
  EXPECT_TRUE(fails(ErrorKind::memory, "(it) needs at least 110 MiB of memory, but the budget is 64 MiB", [&] {
    job.plan("it", {"only", 100}, {100 * kMiB}, 100);
  }));
}

TEST(Job, ABufferThatThePlanForgotCannotPassTheBudget) {
  const Options options{.threads = 4, .memory = 64 * kMiB};
  Job job(options);
  const Stage stage = on_all_threads(job, 100);
  execute(job, stage, [](const Task& /*task*/) { const Buffer<u8> released(10 * kMiB); });

  std::vector<Buffer<u8>> kept(100);
  EXPECT_TRUE(fails(ErrorKind::memory, "the budget is 64 MiB",
                    [&] { execute(job, stage, [&](const Task& task) { kept[task.index].room(10 * kMiB); }); }));
  EXPECT_EQ(std::ranges::count(kept, 10 * kMiB, &Buffer<u8>::size), 5);
}

TEST(Ordered, ConsumesInOrderOnTheCallerAndNeverRunsFarAhead) {
  for (const unsigned threads : {1U, 2U, 7U}) {
    const Options options{.threads = threads};
    Job job(options);
    std::atomic<u64> consumed = 0;
    const auto caller = std::this_thread::get_id();
    const auto produce = [&](const Task& task, u64& slot) {
      EXPECT_LT(task.index, consumed + slot_count(threads));
      slot = task.index;
    };
    const auto consume = [&](u64 slot) {
      EXPECT_EQ(std::this_thread::get_id(), caller);
      if (slot % 500 == 0) std::this_thread::sleep_for(std::chrono::milliseconds(2));
      return slot == consumed++;
    };
    EXPECT_TRUE(execute_in_order<u64>(job, on_all_threads(job, 5000), produce, consume));
    EXPECT_EQ(consumed, 5000U);
  }
}

TEST(Ordered, StopsOnRequestAndOnFailure) {
  const Options options{.threads = 4};
  Job job(options);
  const Stage endless = on_all_threads(job, kMax64);
  const auto keep = [](const Task& task, u64& slot) { slot = task.index; };
  const auto fail_at = [](const Task& task, u64&) {
    return task.index == 99 ? throw std::logic_error("made") : 0;
  };
  EXPECT_FALSE(execute_in_order<u64>(job, endless, keep, [](u64 slot) { return slot < 100; }));
  EXPECT_THROW(execute_in_order<u64>(job, endless, fail_at, [](u64) { return true; }), std::logic_error);
  EXPECT_THROW(execute_in_order<u64>(job, endless, keep,
                                     [](u64 slot) { return slot < 9 ? true : throw std::logic_error("used"); }),
               std::logic_error);
}

TEST(Ordered, EveryConsumedSlotIsFinishedBeforeItIsFilledAgain) {
  struct Slot {
    std::function<void()> write;
    u64 index = 0;
  };
  for (const unsigned threads : {1U, 2U, 7U}) {
    const Options options{.threads = threads};
    Job job(options);
    std::vector<u64> written(3000);
    u64 consumed = 0;
    const auto consume = [&](Slot& slot) {
      slot.write = [&written, &slot, place = consumed++] { written[place] = slot.index; };
      return consumed < written.size();
    };
    const auto produce = [](const Task& task, Slot& slot) { slot.index = task.index; };
    EXPECT_FALSE(execute_in_order<Slot>(job, on_all_threads(job, kMax64), produce, consume, true));
    for (u64 place = 0; place < written.size(); ++place) ASSERT_EQ(written[place], place);
  }
}

TEST(Schedule, EachNodeKeepsToItsShareUntilThatIsDone) {
  Schedule schedule(8, 6, 2, Order::none, 1);
  std::vector<u64> taken;
  for (const unsigned node : {1, 1, 1, 0, 1, 1, 1, 0}) taken.push_back(schedule.take(false, node)->index);
  EXPECT_EQ(taken, (std::vector<u64>{0, 1, 5, 2, 6, 7, 4, 3}));
  EXPECT_TRUE(schedule.all_taken() && !schedule.take(true, 0));
}

TEST(Turns, ComeInOrderAndEndAtAFailure) {
  const Options options{.threads = 7};
  Job job(options);
  Turns turns;
  u64 next = 0;
  const auto run = [&](const Task& task) {
    turns.take(
        task.index, [&] { return task.index == 2000 ? throw std::logic_error("prepared") : void(); },
        [&] { EXPECT_EQ(task.index, next++); });
  };
  EXPECT_THROW(execute(job, on_all_threads(job, kMax64), run), std::logic_error);
  EXPECT_GT(next, 1900U);
  EXPECT_LE(next, 2000U);
}

}  // namespace
}  // namespace sievekit::test
