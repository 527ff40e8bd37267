#include "base/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "base/cgroup.hpp"
#include "base/math.hpp"
#include "base/system_files.hpp"

namespace sievekit::detail {
namespace {

u64 kib_field(const std::string& text, std::string_view key) {
  return leading_number(field(text, key)).value_or(0) * kKiB;
}

u64 affinity_cores() {
#ifdef CPU_COUNT_S
  std::array<cpu_set_t, 8> sets{};  // 8192 cores
  if (sched_getaffinity(0, sizeof sets, sets.data()) == 0)
    return static_cast<u64>(CPU_COUNT_S(sizeof sets, sets.data()));
#endif
  return std::thread::hardware_concurrency();
}

}  // namespace

Caches core_caches() {
#ifdef _SC_LEVEL1_DCACHE_SIZE
  // The C library's L3 is that of the whole socket, of which a core may reach only a part.
  const auto size = [](int name) { return static_cast<u64>(std::max(sysconf(name), 0L)); };
  return {size(_SC_LEVEL1_DCACHE_SIZE), size(_SC_LEVEL2_CACHE_SIZE), 0};
#else
  return {};
#endif
}

std::string cpu_name() {
  const std::string text = read_system_file("/proc/cpuinfo");
  const std::string_view name = field(text, "model name");
  return name.empty() ? "unknown" : std::string(name);
}

unsigned usable_cores() {
  static const u64 quota = cgroup_cores();
  return static_cast<unsigned>(std::clamp<u64>(affinity_cores(), 1, quota));
}

u64 free_address_space() {
  u64 free = kMax64;
  for (const auto& [resource, key] : {std::pair{RLIMIT_AS, "VmSize"}, std::pair{RLIMIT_DATA, "VmData"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    free =
        std::min(free, saturating_sub(limit.rlim_cur, kib_field(read_system_file("/proc/self/status"), key)));
  }
  return free;
}

u64 free_memory() {
  u64 free = kib_field(read_system_file("/proc/meminfo"), "MemAvailable");
  if (free == 0) free = static_cast<u64>(sysconf(_SC_PHYS_PAGES)) * static_cast<u64>(sysconf(_SC_PAGESIZE));
  return std::min({free, cgroup_free_memory(), free_address_space()});
}

}  // namespace sievekit::detail
