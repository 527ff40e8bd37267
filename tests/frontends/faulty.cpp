// Linked in place of supported_kernels() (ld --wrap): the fastest set, but one count of a plane in a thousand
// is off by one.
#include <array>
#include <atomic>

#include "kernels/kernels.hpp"

using namespace sievekit::detail;

std::span<const Kernels* const> real_kernels() asm("__real__ZN8sievekit6detail17supported_kernelsEv");
std::span<const Kernels* const> faulty_kernels() asm("__wrap__ZN8sievekit6detail17supported_kernelsEv");

std::span<const Kernels* const> faulty_kernels() {
  static const Kernels faulty = [] {
    Kernels kernels = *real_kernels().back();
    kernels.count_ones = [](std::span<const u8> bytes) {
      static std::atomic<u64> calls = 0;
      return real_kernels().back()->count_ones(bytes) +
             (bytes.size() % kPlaneStep == 0 && ++calls % 1000 == 0 ? 1 : 0);
    };
    return kernels;
  }();
  static const std::array sets{&faulty};
  return sets;
}
