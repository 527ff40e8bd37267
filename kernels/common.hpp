// The loops in this folder are written once and inlined into each instruction set's entry points, which
// compiles them for that set. They have internal linkage, so no set's code can leak into another's.
#pragma once

#include <bit>
#include <cstring>

#include "kernels/kernels.hpp"

#define SIEVEKIT_LOOP [[gnu::always_inline]] static inline

namespace sievekit::detail::loops {

static_assert(std::endian::native == std::endian::little, "planes are read both as bytes and as words");

using U16x8 = u16 __attribute__((vector_size(16)));
using U16x16 = u16 __attribute__((vector_size(32)));
using U32x4 = u32 __attribute__((vector_size(16)));
using U32x8 = u32 __attribute__((vector_size(32)));
using U32x16 = u32 __attribute__((vector_size(64)));

// Forces the value into a register here, so that the compiler cannot delay its load or work it out again.
template <class T>
SIEVEKIT_LOOP void pin(T& value) {
  asm volatile("" : "+r"(value));
}

// The same for a value that goes into an array. Pinning the element itself makes g++ store it as well.
template <class T>
SIEVEKIT_LOOP T pinned(T value) {
  pin(value);
  return value;
}

// How an instruction set sets a bit, unless it has a faster way.
struct PlainBits {
  // Words, not bytes: an aligned 32-bit read-modify-write measures 0.95 clock ticks and an 8-bit one 1.38.
  SIEVEKIT_LOOP void set_bit(u32* plane, size_t bit) { plane[bit / 32] |= 1U << (bit % 32); }
};

}  // namespace sievekit::detail::loops
