#include <iostream>

#include "kernels/kernels.hpp"
#include "support/support.hpp"

int main(int argc, char** argv) {
  ::testing::InitGoogleTest(&argc, argv);
  const sievekit::ThreadLimit more_threads_than_cores(16);
  std::cout << "Instruction sets under test:";
  for (const auto* set : sievekit::detail::supported_kernels()) std::cout << ' ' << set->name;
  std::cout << " (any other is skipped: this CPU lacks it)\n";
  return RUN_ALL_TESTS();
}
