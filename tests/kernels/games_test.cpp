// The kernels of Sprague-Grundy tables.
#include "kernel_test.hpp"

namespace sievekit::test {
namespace {

TEST_P(KernelTest, GrundyKernelsFindWhatMovesReach) {
  constexpr size_t kFirst = 1000;
  constexpr size_t kCount = 9 * kGroupHeaps;
  const std::vector<u32> moves{576, 577, 640, 701, 999};
  const std::vector<u16> xors{0, 1, 3, 0, 7};
  std::vector<u8> masks;
  std::vector<u16> narrow;
  while (masks.size() < kFirst + kGroupHeaps) {
    narrow.push_back(static_cast<u16>(below(8)));
    masks.push_back(static_cast<u8>(1U << narrow.back()));
  }
  std::vector<u8> by_masks(kCount);
  std::vector<u8> by_rows(kGroupHeaps);
  std::vector<u8> rows(8 * kGroupHeaps);
  kernels().or_windows(&masks[kFirst], moves, by_masks);
  kernels().mark_rows(&narrow[kFirst], moves, xors.data(), rows.data(), {by_rows.data(), 0, 1});
  for (size_t i = 0; i < kCount; ++i) {
    u32 plain = 0;
    u32 flipped = 0;
    for (size_t k = 0; k < moves.size(); ++k) {
      plain |= masks[kFirst + i - moves[k]];
      flipped |= 1U << (narrow[kFirst + i - moves[k]] ^ xors[k]);
    }
    ASSERT_EQ(by_masks[i], plain);
    ASSERT_TRUE(i >= kGroupHeaps || by_rows[i] == flipped);
  }
}

TEST_P(KernelTest, FindXorsKeepsWhatNoPairGives) {
  for (const size_t pairs : {0, 1, 191, 192, 193, 1000}) {
    std::vector<u16> parts(2 * pairs);
    for (u16& part : parts) part = static_cast<u16>(below(1024) * 64);
    std::vector<u16> wanted;
    for (u32 value = 0; value < 65536; value += 64) wanted.push_back(static_cast<u16>(value));
    std::vector<u16> expected = wanted;
    for (size_t i = 0; i < pairs; ++i) std::erase(expected, parts[i] ^ parts[pairs + i]);
    wanted.resize(kernels().find_xors(parts.data(), parts.data() + pairs, pairs, wanted));
    EXPECT_EQ(wanted, expected);
  }
}

}  // namespace
}  // namespace sievekit::test
