#include "kernels/isa/cpuid.hpp"

#if defined(__x86_64__)

#include <cpuid.h>

#include <bit>

namespace sievekit::detail {
namespace {

struct Leaf {
  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
};

// A hypervisor takes microseconds to answer, so each leaf is asked for once.
Leaf read_leaf(unsigned leaf, unsigned subleaf = 0) {
  Leaf found;
  __cpuid_count(leaf, subleaf, found.eax, found.ebx, found.ecx, found.edx);
  return found;
}

// XCR0, which has a bit for each group of registers that the system saves.
unsigned saved_registers() {
  unsigned low = 0;
  unsigned high = 0;
  asm volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
}

bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

CpuId::Level level_of(unsigned last_leaf, const Leaf& basic) {
  using enum CpuId::Level;
  constexpr unsigned kExtendedLeaf = 7;
  constexpr unsigned kAvxRegisters = 0x06;
  constexpr unsigned kAvx512Registers = 0xE0;
  constexpr unsigned kBf16 = 1U << 5;  // not every compiler's header names it

  if (last_leaf < kExtendedLeaf || !has_all(basic.ecx, bit_OSXSAVE | bit_AVX | bit_FMA | bit_POPCNT))
    return baseline;
  const unsigned saved = saved_registers();
  const Leaf extended = read_leaf(kExtendedLeaf);
  if (!has_all(saved, kAvxRegisters) || !has_all(extended.ebx, bit_AVX2 | bit_BMI | bit_BMI2)) return baseline;
  if (!has_all(saved, kAvx512Registers) ||
      !has_all(extended.ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL))
    return avx2;
  if (!has_all(extended.ebx, bit_AVX512IFMA) ||
      !has_all(extended.ecx, bit_AVX512VBMI | bit_AVX512VBMI2 | bit_AVX512VPOPCNTDQ))
    return avx512;
  const unsigned last_subleaf = extended.eax;
  return last_subleaf >= 1 && has_all(read_leaf(kExtendedLeaf, 1).eax, kBf16) ? avx512bf16 : avx512vbmi2;
}

CpuId read_cpuid() {
  const Leaf first = read_leaf(0);
  const Leaf basic = read_leaf(1);
  const unsigned base_family = basic.eax >> 8 & 15U;
  const unsigned extended_family = basic.eax >> 20 & 255U;
  return {.vendor_letters = std::bit_cast<std::array<char, 12>>(std::array{first.ebx, first.edx, first.ecx}),
          .family = base_family + extended_family,
          .level = level_of(first.eax, basic)};
}

}  // namespace

const CpuId& CpuId::detected() {
  static const CpuId found = read_cpuid();
  return found;
}

}  // namespace sievekit::detail

#endif
