// What `bench` times. Scores compare only while the workloads stay as they are: any change needs a new version.
#pragma once

#include "machine_bench/reference.hpp"
#include "sievekit/info.hpp"

namespace sievekit::cli {

inline constexpr u64 kWorkloadsVersion = 3;

// A workload at one size.
struct Trial {
  std::string command;                     // that does the same
  u64 items;                               // numbers or heaps
  std::function<u64(const Options&)> run;  // returns a count or a checksum
  std::function<Plan(const Options&)> plan;
  std::function<Planned<u64>(const Options&)> reference;
  std::function<u64()> read_back{};  // if set, this gives the result in place of `run`, outside the timing
};

using Contender = Algorithm;

struct Workload {
  const char* name;
  const char* stresses;
  const char* algorithm;
  Trial (*task)(double size);
  std::vector<Contender> (*known)();  // the algorithms that can be asked to do it

  // The classic program first, then those to set against it, and a size that is small enough for it.
  std::vector<std::string> rivals{};
  double classic_size = 0;

  bool needs_disk = false;  // then it is not part of the score
};

std::span<const Workload> workloads();

// Those of the shared score. Each is one job for all the threads, with enough tasks for 256.
std::span<const Workload> shared_workloads();

}  // namespace sievekit::cli
