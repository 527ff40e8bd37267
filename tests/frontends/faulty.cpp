// Faulty hardware, linked into the program in place of two of its functions (ld --wrap).
//
// One count of a plane in a thousand has a flipped bit: on any hardware thread, or only on the one that
// FAULTY_CPU numbers. With FAULTY_PAGE, the counts are right, and a bit sticks in one page of the first large
// buffer.
#include <sched.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "kernels/kernels.hpp"
#include "machine/buffer.hpp"

using namespace sievekit::detail;

using Block = std::unique_ptr<void, Free>;

std::span<const Kernels* const> real_kernels() asm("__real__ZN8sievekit6detail17supported_kernelsEv");
std::span<const Kernels* const> faulty_kernels() asm("__wrap__ZN8sievekit6detail17supported_kernelsEv");
Block real_allocate(size_t bytes) asm("__real__ZN8sievekit6detail13machine_layer8allocateEm");
Block faulty_allocate(size_t bytes) asm("__wrap__ZN8sievekit6detail13machine_layer8allocateEm");

namespace {

const char* setting(const char* name) {
  return std::getenv(name);
}  // NOLINT(concurrency-mt-unsafe): none is set

bool is_on_faulty_cpu() {
  static const char* const cpu = setting("FAULTY_CPU");
  return cpu != nullptr ? std::to_string(sched_getcpu()) == cpu : setting("FAULTY_PAGE") == nullptr;
}

std::atomic<u64*> faulty_page = nullptr;

// It is called with each sieve, on the one thread of that test. The bit sticks at 1, and the program stores
// both values.
void spoil_page() {
  if (u64* const page = faulty_page) page[7] |= u64{1} << 50;
}

}  // namespace

std::span<const Kernels* const> faulty_kernels() {
  static const Kernels faulty = [] {
    Kernels kernels = *real_kernels().back();
    kernels.count_ones = [](std::span<const u8> bytes) {
      static std::atomic<u64> calls = 0;
      const bool flips = bytes.size() % kPlaneStep == 0 && is_on_faulty_cpu() && ++calls % 1000 == 0;
      return real_kernels().back()->count_ones(bytes) ^ (flips ? 1 : 0);
    };
    kernels.presieve = [](auto... arguments) {
      spoil_page();
      real_kernels().back()->presieve(arguments...);
    };
    return kernels;
  }();
  static const std::array sets{&faulty};
  return sets;
}

Block faulty_allocate(size_t bytes) {
  Block block = real_allocate(bytes);
  if (setting("FAULTY_PAGE") != nullptr && bytes >= 64 * kMiB && faulty_page == nullptr) {
    faulty_page = static_cast<u64*>(block.get()) + 512;
    static_cast<void>(std::fprintf(stderr, "spoiled %p\n", static_cast<void*>(faulty_page)));
  }
  return block;
}
