// What `bench` times. Scores compare only while the workloads stay as they are: any change needs a new version.
#pragma once

#include "cli/bench/reference.hpp"
#include "services/services.hpp"

namespace sievekit::cli {

inline constexpr u64 kWorkloadsVersion = 1;

// A workload at one size.
struct Trial {
  std::string command;                     // that does the same
  u64 items;                               // numbers or heaps
  std::function<u64(const Options&)> run;  // returns a count or a checksum
  std::function<u64(const Options&)> reference;
};

using Contender = services::AlgorithmInfo;

struct Workload {
  const char* name;
  const char* stresses;
  const char* algorithm;
  Trial (*task)(double size);
  std::vector<Contender> (*known)();  // the algorithms that can be asked to do it

  // The classic program first, then those to set against it; on a task small enough for it. None if it has
  // none.
  std::vector<std::string> rivals{};
  double classic_size = 0;
};

const std::vector<Workload>& workloads();

}  // namespace sievekit::cli
