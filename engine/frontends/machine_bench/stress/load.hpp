// The load of `stress`. Every thread works alone: it finds a random range's primes with a plain sieve, and then
// has the tuned one count and sum them again and again, so that most of the time goes on the kernels that load
// the core hardest. In the memory mode it also sweeps its part of the memory between two checks.
#pragma once

#include <map>

#include "machine_bench/reference.hpp"

namespace sievekit::cli {

struct StressMode {
  const char* name;
  Range starts;
  u64 width;
  u64 sieve_bytes;  // for each thread's tuned sieve
  u64 checks;       // of each range
  bool fills_memory = false;
};

std::span<const StressMode> stress_modes();

struct StressPlan {
  const StressMode* mode;
  double seconds;
  std::vector<unsigned> cycled_cpus;  // if there are any, one thread visits them in turn
};

struct StressResult {
  struct Tally {
    u64 right = 0;
    u64 wrong = 0;
  };
  struct Fault {
    unsigned cpu;
    double seconds;
    std::string what;
  };

  std::map<unsigned, Tally> by_cpu{};
  std::optional<Fault> fault{};  // the first
  double seconds = 0;
  u64 filled_bytes = 0;
  u64 checked_bytes = 0;  // with repeats
};

// It ends when its time is up, at a wrong result, or at an interrupt.
Planned<StressResult> plan_stress(const StressPlan& plan, const Options& options);

}  // namespace sievekit::cli
