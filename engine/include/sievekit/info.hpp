// What the library knows of itself and of the machine.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sievekit/options.hpp"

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

/// What the defaults of some options come to on this machine.
struct Setup {
  std::string isa;
  std::string tuned_as;  ///< The kind of processor whose prices the planner uses.
  std::uint64_t tile_bytes;
  std::uint64_t block_bytes;
};

struct Algorithm {
  std::string name;
  std::string summary;
  bool threaded;  ///< If not, it ignores Options::threads.
};

SIEVEKIT_API const char* version() noexcept;
SIEVEKIT_API Machine machine();

/// Rejects an instruction set, a tile or a block that cannot be used.
SIEVEKIT_API Setup setup(const Options& options = {});

/// Throws ErrorKind::memory, naming `what`, if the machine has no room for results of this size. The system
/// would promise the memory anyway, and end the process later.
SIEVEKIT_API void require_memory(std::uint64_t bytes, std::string_view what);

/// The values of Options::algorithm for primes, for tables of arithmetic functions, and for Sprague-Grundy
/// values.
SIEVEKIT_API std::vector<Algorithm> sieve_algorithms();
SIEVEKIT_API std::vector<Algorithm> table_algorithms();
SIEVEKIT_API std::vector<Algorithm> sg_algorithms();

/// Those that can count or add primes, find the nth, or add up mu, phi or liouville, by a formula.
SIEVEKIT_API std::vector<Algorithm> formula_algorithms();

}  // namespace sievekit
