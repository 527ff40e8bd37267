// What an x86-64 processor says of itself. It is read here and not through __builtin_cpu_supports, because
// libgcc looks at the features of Intel's and AMD's processors only.
#pragma once

#include <array>
#include <string_view>

#include "kernels/types.hpp"

namespace sievekit::detail {

struct CpuId {
  // Each level has all that the one before it has, and registers that the system saves.
  enum class Level : u8 {
    baseline,
    avx2,         // with BMI, BMI2, FMA and POPCNT
    avx512,       // F, BW, DQ and VL
    avx512vbmi2,  // with VBMI, VPOPCNTDQ and IFMA
    avx512bf16,   // among Intel's, these came after Ice Lake
  };

  std::array<char, 12> vendor_letters;
  unsigned family;  // with its extension
  Level level;

  [[nodiscard]] std::string_view vendor() const { return {vendor_letters.data(), vendor_letters.size()}; }

  static const CpuId& detected();  // on x86-64 only
};

}  // namespace sievekit::detail
