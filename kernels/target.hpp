// Compiles a loop from another layer for each instruction set, where it is a template that no table could list.
#pragma once

#include "kernels/kernels.hpp"

#if defined(__x86_64__)
#define SIEVEKIT_AVX2 [[gnu::target("avx2,bmi,bmi2,fma,popcnt")]]
#endif

namespace sievekit::detail {

#if defined(__x86_64__)
template <class Loop>
SIEVEKIT_AVX2 [[gnu::flatten]] auto run_for_avx2(const Loop& loop) {
  return loop();
}
#endif

// Returns loop(), run as code for the kernels' instruction set.
template <class Loop>
auto run_for([[maybe_unused]] const Kernels& kernels, const Loop& loop) {
#if defined(__x86_64__)
  if (&kernels == &avx2_kernels()) return run_for_avx2(loop);
#endif
  return loop();
}

}  // namespace sievekit::detail
