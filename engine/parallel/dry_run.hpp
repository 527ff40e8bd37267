// What a job would do. With Tuning::dry_run set, a job throws this as soon as it has its plan, so the figures
// are those of the very plan that would have run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/types.hpp"

namespace sievekit::detail {

struct DryRun {
  std::vector<std::string> methods;  // of the stages, in order and without repeats
  unsigned threads = 1;
  u64 tasks = 0;
  u64 memory_bytes = 0;
  std::optional<u64> file_bytes;

  // Adds work that is done afterwards.
  void add(const DryRun& later);
};

}  // namespace sievekit::detail
