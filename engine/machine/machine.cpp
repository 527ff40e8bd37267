#include "machine/machine.hpp"

#include "base/errors.hpp"
#include "base/math.hpp"
#include "machine/cgroup.hpp"
#include "machine/platform.hpp"

namespace sievekit::detail::inline machine_layer {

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

u64 free_memory() {
  return std::min({platform::available_memory(), cgroup_free_memory(), platform::free_address_space()});
}

}  // namespace sievekit::detail::inline machine_layer
