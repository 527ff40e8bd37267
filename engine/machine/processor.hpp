// What differs between microarchitectures, beyond their instruction sets and the sizes of their caches.
#pragma once

#include <array>
#include <string_view>

#include "kernels/isa/cpuid.hpp"

namespace sievekit::detail::inline machine_layer {

struct Processor {
  const char* name;
  u64 max_tile_bytes;
  u64 max_block_bytes;

  // A usual L3, and the cores that share it. They stand in for the topology in jobs too short to load that.
  u64 l3_bytes;
  unsigned l3_cores;

  // Nanoseconds to cross off a multiple in L1, L2 and L3, and one that goes through a bucket.
  std::array<double, 3> cross_off;
  double bucket_multiple;

  static const Processor& identify(std::string_view vendor, unsigned family, CpuId::Level level);
  static const Processor& detected();
};

}  // namespace sievekit::detail::inline machine_layer
