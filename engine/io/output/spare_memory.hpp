// Large outputs are written faster through a few buffers of their own. A job under a tight cap does without.
#pragma once

#include "base/math.hpp"
#include "base/memory_account.hpp"

namespace sievekit::detail::inline io_layer {

inline constexpr u64 kOutputBufferBytes = 8 * kMiB;

// It is about the job of this thread.
inline bool may_take_output_buffers() {
  constexpr u64 kMinBudget = 16 * kOutputBufferBytes;
  const std::shared_ptr<MemoryAccount> account = MemoryAccount::of_this_thread();
  return !account || account->budget() >= kMinBudget;
}

}  // namespace sievekit::detail::inline io_layer
