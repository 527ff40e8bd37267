#include "machine/platform.hpp"

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <thread>

#include "base/formatted.hpp"
#include "base/math.hpp"
#include "machine/cpu_names.hpp"
#include "machine/system_files.hpp"

#ifndef __linux__
#error "sievekit runs on Linux and Windows"
#endif

namespace sievekit::detail::inline machine_layer::platform {
namespace {

std::atomic<bool> forked = false;
[[maybe_unused]] const int fork_watch = pthread_atfork(nullptr, nullptr, [] { forked = true; });

using CpuSets = std::array<cpu_set_t, 8>;  // 8192 hardware threads

}  // namespace

std::vector<unsigned> allowed_cpus() {
  CpuSets sets{};
  std::vector<unsigned> cpus;
  if (sched_getaffinity(0, sizeof sets, sets.data()) != 0) return cpus;
  for (unsigned cpu = 0; cpu < 8 * sizeof sets; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof sets, sets.data())) cpus.push_back(cpu);
  }
  return cpus;
}

unsigned allowed_cpu_count() {
  CpuSets sets{};
  if (sched_getaffinity(0, sizeof sets, sets.data()) != 0) return std::thread::hardware_concurrency();
  return static_cast<unsigned>(CPU_COUNT_S(sizeof sets, sets.data()));
}

bool run_on(std::span<const unsigned> cpus) {
  CpuSets sets{};
  for (const unsigned cpu : cpus) CPU_SET_S(cpu, sizeof sets, sets.data());
  return sched_setaffinity(0, sizeof sets, sets.data()) == 0;
}

unsigned current_cpu() { return static_cast<unsigned>(std::max(sched_getcpu(), 0)); }

std::array<u64, 2> cache_sizes() {
  std::array<u64, 2> sizes{};
#ifdef _SC_LEVEL1_DCACHE_SIZE
  sizes = {static_cast<u64>(std::max(sysconf(_SC_LEVEL1_DCACHE_SIZE), 0L)),
           static_cast<u64>(std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), 0L))};
#endif
  for (size_t level = 0; level < 2; ++level) {  // musl has no such call, and glibc on Arm gives 0
    if (sizes[level] != 0) continue;
    const std::string path = formatted("/sys/devices/system/cpu/cpu0/cache/index{}/size", 2 * level);
    sizes[level] = 1024 * leading_number(read_system_file(path)).value_or(0);
  }
  return sizes;
}

std::string cpu_name() { return cpu_name_in(read_system_file("/proc/cpuinfo")); }

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

u64 available_memory() {
  const u64 kib = leading_number(field(read_system_file("/proc/meminfo"), "MemAvailable")).value_or(0);
  return kib != 0 ? 1024 * kib
                  : static_cast<u64>(sysconf(_SC_PHYS_PAGES)) * static_cast<u64>(sysconf(_SC_PAGESIZE));
}

u64 free_address_space() {
  u64 free = kMax64;
  for (const auto& [resource, key] : {std::pair{RLIMIT_AS, "VmSize"}, std::pair{RLIMIT_DATA, "VmData"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    const u64 used_kib = leading_number(field(read_system_file("/proc/self/status"), key)).value_or(0);
    free = std::min(free, saturating_sub(limit.rlim_cur, used_kib * kKiB));
  }
  return free;
}

// The system does not say how many threads one user has, but they are no more than all that it runs.
u64 surely_free_threads() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NPROC, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kMax64;
  const std::string load = read_system_file("/proc/loadavg");  // its fourth field is running/all
  return saturating_sub(limit.rlim_cur, leading_number(load.substr(load.find('/') + 1)).value_or(kMax64));
}

bool is_forked_child() { return forked; }

u64 process_id() { return static_cast<u64>(getpid()); }

bool has_process_ended(u64 id) {
  return id != 0 && id <= INT_MAX && kill(static_cast<pid_t>(id), 0) != 0 && errno == ESRCH;
}

void* allocate_aligned(size_t alignment, size_t bytes) { return std::aligned_alloc(alignment, bytes); }

// Large blocks are remapped, not copied.
void* resize_block(void* memory, size_t /*kept*/, size_t bytes) { return std::realloc(memory, bytes); }

void free_block(void* memory) { std::free(memory); }

void ask_for_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  madvise(memory, bytes, MADV_HUGEPAGE);
#endif
}

void discard_pages(void* memory, size_t bytes) { madvise(memory, bytes, MADV_DONTNEED); }

}  // namespace sievekit::detail::inline machine_layer::platform
