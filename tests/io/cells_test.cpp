#include "io/rows/cells.hpp"

#include "support/support.hpp"

namespace sievekit::test {
namespace {

template <class Integer>
void expect_as_to_string(Integer value) {
  std::array<char, kMaxDigits> room{};
  EXPECT_EQ(std::string(room.data(), put_cell(room.data(), value)), std::to_string(value));
}

TEST(Cells, HaveTheDigitsOfEveryLengthAndSign) {
  Random random(1);
  std::vector<u64> numbers{kMax64, kMax64 / 2, kMax64 / 2 + 1};
  for (u128 power = 1; power <= kMax64; power *= 10) {
    for (const u128 near : {power - 1, power, power + 1}) numbers.push_back(static_cast<u64>(near));
  }
  for (int round = 0; round < 2000; ++round) numbers.push_back(random.magnitude(kMax64));
  for (const u64 number : numbers) {
    expect_as_to_string(number);
    expect_as_to_string(static_cast<i64>(number));
    expect_as_to_string(static_cast<i64>(0 - number));
    expect_as_to_string(static_cast<std::int8_t>(number));
    std::array<char, kMaxDigits> room{};
    for (const u128 wide : {u128{number}, u128{number} * number})
      EXPECT_EQ(std::string(room.data(), put_cell(room.data(), wide)), to_string(wide));
  }
}

}  // namespace
}  // namespace sievekit::test
