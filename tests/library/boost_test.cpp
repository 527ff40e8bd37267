#include "sievekit/boost.hpp"

#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(Boost, BitsetsHaveExactlyTheRangesBits) {
  for (const Range range :
       {Range{0, 0}, Range{2, 65}, Range{2, 66}, Range{kMax64 - 127, kMax64}, Range{5, 4}}) {
    const auto bits = prime_bitset(range.first, range.last);
    ASSERT_EQ(bits.size(), range.size());
    for (size_t i = 0; i < bits.size(); ++i) EXPECT_EQ(bits[i], oracle_is_prime(range.first + i));
  }
  const auto losing = losing_bitset(Rule("1..4"), 200'000);
  ASSERT_EQ(losing.size(), 200'001U);
  for (size_t heap = 0; heap < losing.size(); ++heap) ASSERT_EQ(losing[heap], heap % 5 == 0);
  EXPECT_TRUE(fails(ErrorKind::memory, "this bitset", [] { prime_bitset(0, kMax64); }));
}

}  // namespace
}  // namespace sievekit::test
