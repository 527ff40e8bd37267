#pragma once

#include <string>

#include "kernels/types.hpp"

namespace sievekit::detail {

// The data cache of level 1, 2 or 3, in bytes; 0 if unknown.
u64 cache_bytes(int level);

std::string cpu_name();

// Cores within this process's affinity and cgroup quota.
unsigned usable_cores();

// Bytes of address space left under `ulimit -v` and `ulimit -d`; kMax64 without a limit.
u64 free_address_space();

// Bytes that this process can take without swapping or passing a cgroup or resource limit.
u64 free_memory();

}  // namespace sievekit::detail
