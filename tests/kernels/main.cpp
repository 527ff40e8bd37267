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

INSTANTIATE_TEST_SUITE_P(Sets, KernelTest, ::testing::ValuesIn(sets_under_test()),
                         [](const auto& set) { return set.param->name + ("_" + std::to_string(set.index)); });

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
