#include <array>

#include "kernels/kernels.hpp"

namespace sievekit::detail {

std::span<const Kernels* const> supported_kernels() {
#if defined(__x86_64__)
  static const std::array sets{&portable_kernels(), &avx2_kernels()};
  static const bool has_avx2 = [] {
    __builtin_cpu_init();  // a user's static constructor may get here before the runtime's has run
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("fma") && __builtin_cpu_supports("popcnt");
  }();
  return {sets.data(), has_avx2 ? 2U : 1U};
#elif defined(__aarch64__)
  static const std::array sets{&portable_kernels(), &neon_kernels()};
  return sets;
#else
  static const std::array sets{&portable_kernels()};
  return sets;
#endif
}

}  // namespace sievekit::detail
