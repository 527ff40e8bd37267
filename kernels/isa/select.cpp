#include <array>

#include "kernels/isa/cpuid.hpp"
#include "kernels/kernels.hpp"

namespace sievekit::detail {

std::span<const Kernels* const> supported_kernels() {
#if defined(__x86_64__)
  // Each set needs all that the one before it does.
  static const size_t count = []() -> size_t {
    using enum CpuId::Level;
    const CpuId& cpu = CpuId::detected();
    if (cpu.level == baseline) return 1;
    if (cpu.level == avx2) return 2;
    if (cpu.level == avx512) return 3;
    // The last two sets need no more instructions, but Intel's cores. The last needs fast gathers, and on Ice
    // Lake it is up to a fifth slower.
    if (cpu.vendor() != "GenuineIntel") return 4;
    return cpu.level == avx512bf16 ? 6 : 5;
  }();
  static const std::array sets{&portable_kernels(),    &avx2_kernels(),        &avx512_kernels(),
                               &avx512vbmi2_kernels(), &avx512intel_kernels(), &avx512gather_kernels()};
  return {sets.data(), count};
#elif defined(__aarch64__)
  static const std::array sets{&portable_kernels(), &neon_kernels()};
  return sets;
#else
  static const std::array sets{&portable_kernels()};
  return sets;
#endif
}

}  // namespace sievekit::detail
