// oneTBB ends the process if the system refuses it a thread, so a job finds out beforehand how many it can
// have.
#pragma once

#include "kernels/types.hpp"

namespace sievekit::detail::inline parallel_layer {

// As many of `wanted` threads, with the caller's, as `ulimit -u` and the cgroup's pids.max allow.
u64 startable_threads(u64 wanted);

}  // namespace sievekit::detail::inline parallel_layer
