// What the library knows of itself and of the machine.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sievekit/export.h"

namespace sievekit {

struct Machine {
  std::string cpu;
  unsigned threads;        ///< The default thread count: cores within affinity and cgroup quotas.
  std::uint64_t l1_bytes;  ///< Data cache sizes; 0 where the system does not say.
  std::uint64_t l2_bytes;
  std::uint64_t l3_bytes;
  std::uint64_t free_memory;                  ///< Bytes that this process can still take.
  std::vector<std::string> instruction_sets;  ///< The values of Options::isa that run here, slowest first.
};

struct Algorithm {
  std::string name;
  std::string summary;
  bool threaded;  ///< If not, it ignores Options::threads.
};

SIEVEKIT_API const char* version() noexcept;
SIEVEKIT_API Machine machine();

/// The values of Options::algorithm for primes, for tables of arithmetic functions, and for Sprague-Grundy
/// values.
SIEVEKIT_API std::vector<Algorithm> sieve_algorithms();
SIEVEKIT_API std::vector<Algorithm> table_algorithms();
SIEVEKIT_API std::vector<Algorithm> sg_algorithms();

/// Those that can count or add primes, find the nth, or add up mu, phi or liouville, by a formula.
SIEVEKIT_API std::vector<Algorithm> formula_algorithms();

}  // namespace sievekit
