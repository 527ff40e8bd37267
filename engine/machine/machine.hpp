#pragma once

#include <string_view>
#include "base/math.hpp"
#include "kernels/kernels.hpp"
#include "machine/topology.hpp"

namespace sievekit::detail::inline machine_layer {

// Work that needs no more than this does not ask the system what is free, which would take longer than it does.
inline constexpr u64 kSmallMemory = 32 * kMiB;

// The kernels for a value of Options::isa. Rejects a set that this processor lacks.
const Kernels& kernels_named(std::string_view name);

// L1 and L2 of the core that asks. This is quick, unlike the topology, but knows nothing of what is shared.
Caches core_caches();

// Cores within this process's affinity and cgroup quota.
unsigned usable_cores();

// Bytes that this process can take without swapping or passing a cgroup or resource limit.
u64 free_memory();

}  // namespace sievekit::detail::inline machine_layer
