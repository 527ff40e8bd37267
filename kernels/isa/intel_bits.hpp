// Setting a bit in the fewest micro-operations on Intel's cores.
#pragma once

#include "kernels/common.hpp"

namespace sievekit::detail {

// Intel splits an `or` into memory at an indexed address into three micro-operations, and its mask takes a
// fourth. A load, `bts` and a store are three in all. On Ice Lake, a count is about 8% faster for it. On Zen,
// `bts` is two micro-operations itself. It needs BMI2.
struct IntelBits {
  // In assembly, because g++ 12 chooses neither instruction.
  SIEVEKIT_LOOP void set_bit(u32* plane, size_t bit) {
    constexpr size_t kWordShift = 5;
    size_t index = 0;
    asm("shrx %2, %1, %0" : "=r"(index) : "r"(bit), "r"(kWordShift));
    u32 word = plane[index];
    asm("btsl %k1, %0" : "+r"(word) : "r"(bit) : "cc");  // it takes the bit's number modulo 32
    plane[index] = word;
  }
};

}  // namespace sievekit::detail
