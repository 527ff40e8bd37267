// The library inside a program that has threads of its own.
#include <thread>

#include "library/gathering.hpp"
#include "sievekit/iterator.hpp"
#include "sievekit/patterns.hpp"
#include "sievekit/sg.hpp"
#include "sievekit/tables.hpp"
#include "support/support.hpp"

#ifndef SIEVEKIT_PLAIN_THREADS
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#endif

namespace sievekit::test {
namespace {

// One job of each shape, each large enough for several workers.
void run_jobs(unsigned threads) {
  static const Rule shared_rule("squares");
  static const auto values = sg_table(shared_rule, 30'000, {.algorithm = "baseline"});
  const auto caller = std::this_thread::get_id();
  const Options options{.threads = threads};
  EXPECT_EQ(count_primes(0, 100'000'000, {.threads = threads, .algorithm = "sieve"}), 5'761'455U);
  EXPECT_EQ(count_matches(Pattern::tuplet(2), 0, 100'000'000, options), 440'312U);
  EXPECT_EQ(sum_table(Function::mu, 1, 10'000'000, {.threads = threads, .algorithm = "sieve"}), 1037);
  EXPECT_EQ(count_primes(0, 1'000'000'000'000, options), 37'607'912'018U);
  EXPECT_EQ(sg_table(shared_rule, 30'000, options), values);
  u64 last = 0;
  const auto follow = [&](std::span<const u64> block) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_EQ(block.front(), next_prime(last));
    last = block.back();
  };
  for_each_prime_block(0, 50'000'000, follow, options);
  EXPECT_EQ(last, 49'999'991U);
}

TEST(Threads, ManyCallAtOnce) {
  std::vector<std::jthread> callers;
  for (const unsigned threads : {0, 0, 0, 1, 3, 3}) callers.emplace_back(run_jobs, threads);
}

TEST(Threads, ACallbackMayCallAgain) {
  std::atomic<u64> count = 0;
  for_each_prime_block_unordered(0, 50'000'000,
                                 [&](std::span<const u64> block, unsigned) {
                                   count += block.front() == 2
                                                ? count_primes(0, 100'000'000, {.algorithm = "sieve"}) -
                                                      5'761'455 + block.size()
                                                : block.size();
                                 },
                                 {.threads = 3});
  EXPECT_EQ(count, 3'001'134U);
}

#ifndef SIEVEKIT_PLAIN_THREADS
TEST(Threads, ADearCallbackGetsThemAll) {
  constexpr unsigned kThreads = 16;
  const ThreadLimit limit(kThreads);
  std::array<u64, kThreads> counts{};
  Gathering gathering(kThreads);
  const auto visit = [&](std::span<const u64> block, unsigned worker) {
    gathering.arrive();
    std::this_thread::sleep_for(std::chrono::microseconds(10 * block.size()));
    counts.at(worker) += block.size();
  };
  for_each_prime_block_unordered(0, 5'000'000, visit, {.threads = kThreads});
  EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), u64{0}), 348513U);
  EXPECT_EQ(std::ranges::count(counts, 0), 0);
}

TEST(Threads, InsideTheCallersOwnTbbWork) {
  for (const int size : {1, 4}) {
    tbb::task_arena(size).execute([] { tbb::parallel_for(0U, 4U, [](unsigned i) { run_jobs(i % 2 * 3); }); });
  }
}

TEST(Threads, AJobStaysInTheCallersArena) {
  const ThreadLimit limit(5);
  std::atomic<bool> has_left = false;
  const auto look = [&](std::span<const u64> /*block*/, unsigned /*worker*/) {
    if (tbb::this_task_arena::max_concurrency() != 5) has_left = true;
  };
  tbb::task_arena(5).execute([&] { for_each_prime_block_unordered(0, 200'000'000, look); });
  EXPECT_FALSE(has_left);
}

TEST(Threads, CancellingTheCallersGroupCutsNoJobShort) {
  tbb::task_group_context context;
  const auto body = [&](int) {
    context.cancel_group_execution();
    run_jobs(0);
  };
  tbb::task_arena(4).execute([&] { tbb::parallel_for(0, 1, body, context); });
  EXPECT_TRUE(context.is_group_execution_cancelled());
}
#endif

}  // namespace
}  // namespace sievekit::test
