// The kernels that turn planes into counts, numbers and text.
#include "kernel_test.hpp"
#include "kernels/sieve/wheel30.hpp"

namespace sievekit::test {
namespace {

TEST_P(KernelTest, InterleaveTransposesAndInverts) {
  constexpr size_t kSpacing = 40;
  std::vector<u32> planes(8 * kSpacing);
  for (u32& word : planes) word = static_cast<u32>(any());
  std::vector<u8> bitmap(1024);
  for (const size_t count : {8, 3}) {
    kernels().interleave(planes.data(), count, kSpacing, 1000, bitmap.data());
    for (size_t row = 0; row < 1000; ++row) {
      for (size_t k = 0; k < 8; ++k)
        ASSERT_NE(bitmap[row] >> k & 1U, k < count ? planes[k * kSpacing + row / 32] >> (row % 32) & 1U : 1U);
    }
  }
}

TEST_P(KernelTest, EachBitIsAddedToItsOwnCounter) {
  constexpr size_t kSpacing = 200;
  for (size_t size = 0; size <= kSpacing; ++size) {
    const std::vector<u8> bits = bytes(size);
    std::vector<u8> counters = bytes(8 * kSpacing);
    std::ranges::replace(counters, 255, 254);
    std::vector<u8> expected = counters;
    for (size_t bit = 0; bit < 8 * size; ++bit)
      expected[bit % 8 * kSpacing + bit / 8] += static_cast<u8>(bits[bit / 8] >> bit % 8 & 1U);
    kernels().add_bits(bits, counters.data(), kSpacing);
    ASSERT_EQ(counters, expected) << size;
  }
}

TEST_P(KernelTest, ExtractAndCountFindEveryBit) {
  for (const size_t size : {size_t{0}, size_t{1}, size_t{9}, size_t{333}, kExtractBytes - 1, kExtractBytes}) {
    const std::vector<u8> bitmap = size == kExtractBytes ? std::vector<u8>(size, 255) : bytes(size);
    const u64 origin = round_down(any() / 2, 30);
    std::vector<u64> expected;
    for (u64 n = 0; n < 30 * size; ++n) {
      if ((bitmap[n / 30] & kMask30[n % 30]) != 0) expected.push_back(origin + n);
    }
    std::vector<u64> found(expected.size());
    EXPECT_EQ(kernels().extract(bitmap, origin, found.data()), expected.size());
    EXPECT_EQ(found, expected);
    EXPECT_EQ(kernels().count_ones(bitmap), expected.size());
    std::vector<u16> offsets(expected.size() + kOverrun);
    offsets.resize(kernels().extract_offsets(bitmap, offsets.data()));
    EXPECT_TRUE(std::ranges::equal(offsets, expected, {}, [&](u16 offset) { return origin + offset; }));
  }
}

TEST_P(KernelTest, FormatsLinesOfEveryWidth) {
  std::vector<u64> numbers{0, kMax64 - 1, kMax64};
  for (u64 power = 10, digits = 1; digits < 20; ++digits, power *= 10) {
    for (const u64 n : {power - 2, power - 1, power, power + 1, power + 9999, power + 10000})
      numbers.push_back(n);
  }
  for (int i = 0; i < 1000; ++i) numbers.push_back(magnitude());
  for (u64 power = 10'000, digits = 4; digits < 20;
       ++digits, power *= 10) {  // runs of neighbours, and their ends
    for (u64 n = power - 500, step = 1 + below(900); n < power + 30'000; n += 1 + below(step))
      numbers.push_back(n);
    for (u64 i = 0; i < 20; ++i) numbers.push_back(power + 40'000 + i + (i / 11 << 32));
  }
  for (u64 n = 120'000; n < 130'000; ++n) numbers.push_back(n);
  std::ranges::sort(numbers);
  std::string expected;
  for (const u64 n : numbers) expected += std::to_string(n) + "\n";
  std::vector<char> text(expected.size() + kOverrun);
  EXPECT_EQ(std::string(text.data(), kernels().format_lines(numbers, text.data())), expected);
}

}  // namespace
}  // namespace sievekit::test
