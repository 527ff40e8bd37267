#include "base/math.hpp"

#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(Math, SquareRootsAreExact) {
  for (const u64 root : {u64{1}, u64{94906266}, u64{3037000500}, u64{kMax32}}) {
    EXPECT_EQ(isqrt(root * root), root);
    EXPECT_EQ(isqrt(root * root - 1), root - 1);
    EXPECT_EQ(isqrt(root * root + 2 * root), root);
  }
}

}  // namespace
}  // namespace sievekit::test
