#include <array>

#include "kernels/kernels.hpp"

namespace sievekit::detail {

std::span<const Kernels* const> supported_kernels() {
#if defined(__x86_64__)
  // Each set needs all that the one before it does. The system's support for the registers is checked too.
  static const size_t count = []() -> size_t {
    __builtin_cpu_init();  // a user's static constructor may get here before the runtime's has run
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2") ||
        !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("popcnt"))
      return 1;
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512bw") ||
        !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512vl"))
      return 2;
    if (!__builtin_cpu_supports("avx512vbmi") || !__builtin_cpu_supports("avx512vbmi2") ||
        !__builtin_cpu_supports("avx512vpopcntdq") || !__builtin_cpu_supports("avx512ifma"))
      return 3;
    // The last two sets need no more instructions, but Intel's cores. The last needs fast gathers, and on Ice
    // Lake it is up to a fifth slower. BF16 marks the processors that came after that.
    if (!__builtin_cpu_is("intel")) return 4;
    return __builtin_cpu_supports("avx512bf16") ? 6 : 5;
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
