// The limits that containers and batch schedulers put on a process, in cgroup version 1 or 2.
// A parent's limit binds its children, so each is the tightest on the way up to the root.
#pragma once

#include <string>
#include <utility>

#include "kernels/types.hpp"

namespace sievekit::detail::inline machine_layer {

// These return kMax64 where there is no limit. `root` stands before /proc and /sys, for tests.
u64 cgroup_cores(const std::string& root = "");
u64 cgroup_free_memory(const std::string& root = "");
u64 cgroup_free_tasks(const std::string& root = "");

// The periods of its quotas so far, and those of them in which one ran out.
std::pair<u64, u64> cgroup_quota_periods();

}  // namespace sievekit::detail::inline machine_layer
