#include "parallel/thread_limit.hpp"

#include <sys/resource.h>

#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "base/math.hpp"
#include "machine/cgroup.hpp"
#include "machine/system_files.hpp"

namespace sievekit::detail {
namespace {

// The system does not say how many threads one user has, but they are no more than all that it runs.
u64 surely_free_threads() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NPROC, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return cgroup_free_tasks();
  const std::string load = read_system_file("/proc/loadavg");  // its fourth field is running/all
  const u64 all = leading_number(load.substr(load.find('/') + 1)).value_or(kMax64);
  return std::min(cgroup_free_tasks(), saturating_sub(limit.rlim_cur, all));
}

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
  return granted += surely_free_threads() >= more ? more : std::min(more, try_threads(2 * more));
}

}  // namespace sievekit::detail
