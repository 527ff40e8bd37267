#include "parallel/thread_limit.hpp"

#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "base/math.hpp"
#include "machine/cgroup.hpp"
#include "machine/platform.hpp"

namespace sievekit::detail::inline parallel_layer {
namespace {

// Starts threads until there are enough or one is refused, and lets them all end again.
u64 try_threads(u64 wanted) {
  std::promise<void> release;
  const std::shared_future<void> released = release.get_future();
  std::vector<std::thread> threads;
  threads.reserve(wanted);
  try {
    while (threads.size() < wanted) threads.emplace_back([released] { released.wait(); });
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the count is the answer
  }
  release.set_value();
  for (std::thread& thread : threads) thread.join();
  // A joined thread counts against the limits until the kernel has reaped it.
  if (threads.size() < wanted) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return threads.size();
}

}  // namespace

u64 startable_threads(u64 wanted) {
  static std::mutex mutex;
  static u64 granted = 1;  // oneTBB keeps its threads, so later jobs need only ask for more
  const std::lock_guard lock(mutex);
  if (wanted <= granted) return wanted;
  const u64 more = wanted - granted;
  // Twice as many are tried, so that there is room for those that are wanted before the others are reaped.
  const u64 surely_free = std::min(cgroup_free_tasks(), platform::surely_free_threads());
  return granted += surely_free >= more ? more : std::min(more, try_threads(2 * more));
}

}  // namespace sievekit::detail::inline parallel_layer
