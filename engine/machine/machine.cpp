#include "machine/machine.hpp"

#include <sys/resource.h>

#include "base/errors.hpp"
#include "base/math.hpp"
#include "machine/cgroup.hpp"
#include "machine/platform.hpp"
#include "machine/system_files.hpp"

namespace sievekit::detail {
namespace {

u64 kib_field(const std::string& text, std::string_view key) {
  return leading_number(field(text, key)).value_or(0) * kKiB;
}

}  // namespace

const Kernels& kernels_named(std::string_view name) {
  const auto sets = supported_kernels();
  if (name == "auto") return *sets.back();
  std::vector<std::string> known{"auto"};
  for (const Kernels* set : sets) {
    if (name == set->name) return *set;
    known.emplace_back(set->name);
  }
  reject("no instruction set {} on this CPU; choose from {}", quote(name), joined(known));
}

Caches core_caches() {
  const auto [l1, l2] = platform::cache_sizes();
  return {l1, l2, 0};
}

unsigned usable_cores() {
  static const u64 quota = cgroup_cores();
  return static_cast<unsigned>(std::clamp<u64>(platform::allowed_cpu_count(), 1, quota));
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
  return std::min({platform::available_memory(), cgroup_free_memory(), free_address_space()});
}

}  // namespace sievekit::detail
