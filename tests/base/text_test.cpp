#include "base/text.hpp"

#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(Text, WideNumbersAndSizes) {
  EXPECT_EQ(to_string(~uint128{0}), "340282366920938463463374607431768211455");
  EXPECT_EQ(to_string(-(int128{1} << 64)), "-18446744073709551616");
  EXPECT_EQ(to_string(uint128{10'000'000'000} * 10'000'000'000), "100000000000000000000");
  EXPECT_EQ(size_text(kMiB + 1), "1.1 MiB");
  EXPECT_EQ(size_text(32 * kKiB), "32 KiB");
}

}  // namespace
}  // namespace sievekit::test
