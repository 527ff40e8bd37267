// What differs between microarchitectures, beyond their instruction sets and the sizes of their caches.
#pragma once

#include <array>
#include <string_view>

#include "kernels/types.hpp"

namespace sievekit::detail {

struct Processor {
  const char* name;
  u64 max_tile_bytes;

  // A usual L3, and the cores that share it. They stand in for the topology in jobs too short to load that.
  u64 l3_bytes;
  unsigned l3_cores;

  // Nanoseconds to cross off a multiple in L1, L2 and L3, and through a bucket.
  std::array<double, 3> cross_off;
  double bucket_multiple;

  // `family` is that of CPUID, with its extension.
  static const Processor& identify(std::string_view vendor, unsigned family, bool has_avx512, bool has_vbmi2);
  static const Processor& detected();
};

}  // namespace sievekit::detail
