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

u64 detect_cache(int level) {
  // Entries come in order of level, and level 1 has one for data and one for instructions.
  for (int index = level == 1 ? 0 : level; index <= level; ++index) {
    const std::string folder = "/sys/devices/system/cpu/cpu0/cache/index" + std::to_string(index);
    if (leading_number(read_system_file(folder + "/level")) != level) continue;
    if (level == 1 && read_system_file(folder + "/type").starts_with("Instruction")) continue;
    if (const auto kib = leading_number(read_system_file(folder + "/size"))) return *kib * kKiB;
  }
#ifdef _SC_LEVEL1_DCACHE_SIZE
  constexpr std::array kNames{_SC_LEVEL1_DCACHE_SIZE, _SC_LEVEL2_CACHE_SIZE, _SC_LEVEL3_CACHE_SIZE};
  return static_cast<u64>(std::max(sysconf(kNames.at(static_cast<size_t>(level - 1))), 0L));
#else
  return 0;
#endif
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

u64 cache_bytes(int level) {
  static const std::array inner{detect_cache(1), detect_cache(2)};
  if (level <= 2) return inner.at(static_cast<size_t>(level - 1));
  static const u64 outer = detect_cache(3);  // small jobs never ask
  return outer;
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
