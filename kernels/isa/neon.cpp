// The kernels for 64-bit Arm. The portable loops already compile to NEON; these are the steps for which it has
// an instruction that compiler vectors cannot name.
#include <arm_neon.h>

#include "kernels/isa/portable.hpp"

namespace sievekit::detail {
namespace {

// For each 4-bit mask, the bytes of its lanes, moved to the front.
constexpr auto kCompress = [] {
  std::array<std::array<u8, 16>, 16> table{};
  for (size_t mask = 0; mask < 16; ++mask) {
    for (size_t byte = 0, kept = 0; byte < 16; ++byte) {
      if ((mask >> byte / 4 & 1U) != 0) table[mask][kept++] = static_cast<u8>(byte);
    }
  }
  return table;
}();

struct Neon : Portable {
  [[gnu::always_inline]] static u32* last_multiples(const u32* primes, u32* next, u32 bits, u32 least,
                                                    u32 rounds, u32* queue) {
    const uint32x4_t limit = vdupq_n_u32(bits);
#pragma GCC unroll 2
    for (size_t i = 0; i < 8; i += 4) {
      const uint32x4_t prime = vld1q_u32(primes + i);
      uint32x4_t multiple = vmlaq_n_u32(vld1q_u32(next + i), prime, least);
      for (u32 round = 0; round < rounds; ++round) {
        const uint32x4_t inside = vcltq_u32(multiple, limit);
        const u32 tally = vaddvq_u32(inside & uint32x4_t{0x11, 0x12, 0x14, 0x18});  // the count, above the mask
        vst1q_u32(queue, vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(multiple),
                                                         vld1q_u8(kCompress[tally % 16].data()))));
        queue += tally / 16;
        multiple += prime & inside;
      }
      vst1q_u32(next + i, multiple - limit);
    }
    return queue;
  }

  // A scalar count would move each word to a vector register and back.
  static u64 count_ones(std::span<const u8> bytes) {
    uint64x2_t sums = vdupq_n_u64(0);
    for (; bytes.size() >= 64; bytes = bytes.subspan(64)) {
      const uint8x16x4_t v = vld1q_u8_x4(bytes.data());
      const uint8x16_t ones = vcntq_u8(v.val[0]) + vcntq_u8(v.val[1]) + vcntq_u8(v.val[2]) + vcntq_u8(v.val[3]);
      sums = vpadalq_u32(sums, vpaddlq_u16(vpaddlq_u8(ones)));
    }
    return vaddvq_u64(sums) + loops::count_ones(bytes);
  }
};

}  // namespace

const Kernels& neon_kernels() {
  static const Kernels kTable = [] {
    Kernels table = portable_kernels();
    table.name = "neon";
    table.cross_off = Neon::entry<loops::cross_off<Neon>>;
    table.count_ones = Neon::count_ones;
    return table;
  }();
  return kTable;
}

}  // namespace sievekit::detail
