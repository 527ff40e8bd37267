// Runs the kernels' tests on every instruction set that it can.
#include <iostream>

#include "kernel_test.hpp"

namespace sievekit::detail {
const Kernels& emulated_avx512_kernels();
const Kernels& emulated_avx512vbmi2_kernels();
const Kernels& emulated_avx512intel_kernels();
const Kernels& emulated_avx512gather_kernels();
}  // namespace sievekit::detail

namespace sievekit::test {
namespace {

// The CPU's own sets, and then those that it can emulate.
std::vector<const Kernels*> sets_under_test() {
  std::vector<const Kernels*> sets(supported_kernels().begin(), supported_kernels().end());
#ifdef SIEVEKIT_EMULATED_AVX512
  if (sets.size() >= 2)
    sets.insert(sets.end(), {&emulated_avx512_kernels(), &emulated_avx512vbmi2_kernels(),
                             &emulated_avx512intel_kernels(), &emulated_avx512gather_kernels()});
#endif
  return sets;
}

// The CPU's own sets run in all four rounding modes. An emulated one is slow, and has the same loops.
std::vector<KernelTest::ParamType> sets_and_modes() {
  std::vector<KernelTest::ParamType> all;
  for (const Kernels* set : sets_under_test()) all.emplace_back(set, FE_TONEAREST);
  for (const Kernels* set : supported_kernels()) {
    for (const int mode : {FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO}) all.emplace_back(set, mode);
  }
  return all;
}

INSTANTIATE_TEST_SUITE_P(Sets, KernelTest, ::testing::ValuesIn(sets_and_modes()), [](const auto& set) {
  const char* const rounding = std::get<int>(set.param) == FE_TONEAREST ? "_" : "_directed_";
  return std::get<0>(set.param)->name + (rounding + std::to_string(set.index));
});

}  // namespace
}  // namespace sievekit::test

int main(int argc, char** argv) {
  ::testing::InitGoogleTest(&argc, argv);
  std::cout << "Instruction sets under test:";
  const auto native = sievekit::detail::supported_kernels();
  for (const auto* set : sievekit::test::sets_under_test())
    std::cout << ' ' << set->name << (std::ranges::count(native, set) == 0 ? " (emulated)" : "");
  std::cout << "\n";
  return RUN_ALL_TESTS();
}
