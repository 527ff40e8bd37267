// What differs between microarchitectures, beyond their instruction sets and the sizes of their caches.
#pragma once

#include <array>
#include <string_view>

#include "kernels/types.hpp"

namespace sievekit::detail {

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

  // The latest of the AVX-512 extensions that tell Intel's generations apart.
  enum class Extension : u8 { none, foundation, vbmi2, bf16 };

  // `family` is that of CPUID, with its extension.
  static const Processor& identify(std::string_view vendor, unsigned family, Extension latest);
  static const Processor& detected();
};

}  // namespace sievekit::detail
