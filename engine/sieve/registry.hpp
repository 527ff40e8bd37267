// The sieve variants by name. The command line, the tests and the benchmarks all read this one list.
#pragma once

#include "sieve/sieve.hpp"

namespace sievekit::detail {

enum class Reach {
  classic,  // one thread, and all the numbers from 0 in memory
  limited,  // threaded, but only for ranges that end low enough
  any,      // threaded, and right up to 2^64 - 1
  planes,   // also sieves a pattern's own planes, completely
  testing,  // also may stop short, and test the survivors
};

struct Variant {
  const char* name;
  const char* summary;
  OpenSieve open;
  u64 (*count)(const Request& request);  // faster than counting the segments, or null
  Reach reach;
};

std::span<const Variant> variants();

// The job's variant. Rejects an unknown name.
const Variant& variant_of(const Job& job);

// These two accept an empty range.
std::unique_ptr<Sieve> open_sieve(const Request& request);
u64 count_primes(const Request& request);

}  // namespace sievekit::detail
