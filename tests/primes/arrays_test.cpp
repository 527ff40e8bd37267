#include "sievekit/primes.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(Arrays, ArraysOfBothWidths) {
  const std::vector<u64> expected = oracle_primes({kMax32 - 2000, u64{kMax32} + 15});
  EXPECT_TRUE(std::ranges::equal(primes<u32>(kMax32 - 2000, u64{kMax32} + 15), expected));
  EXPECT_TRUE(fails(ErrorKind::overflow, "32 bits", [] { primes<u32>(0, u64{kMax32} + 16); }));
  std::vector<u32> buffer(25);
  EXPECT_EQ(fill_primes(0, 100, buffer), 25U);
  EXPECT_EQ(buffer.back(), 97U);
  EXPECT_TRUE(fails(ErrorKind::overflow, "buffer", [&] { fill_primes(0, 101, buffer); }));
  EXPECT_TRUE(fails(ErrorKind::memory, "in blocks", [] { primes(0, kMax64); }));
  EXPECT_TRUE(primes(10, 5).empty());
}

template <class... Types>
void expect_primes_of_types() {
  const auto check = []<class T>(T /*zero*/) {
    EXPECT_TRUE(primes<T>(100, 127) == (std::vector<T>{101, 103, 107, 109, 113, 127}));
    if constexpr (sizeof(T) < 8 || (sizeof(T) == 8 && std::is_signed_v<T>)) {
      constexpr u64 kTop = std::numeric_limits<T>::max();
      EXPECT_EQ(static_cast<u64>(primes<T>(kTop - 100, kTop + 1).back()), prev_prime(kTop + 1));
      EXPECT_TRUE(fails(ErrorKind::overflow, "do not fit", [] { primes<T>(kTop - 100, kTop + 100); }));
    }
  };
  (check(Types{}), ...);
}

TEST(Arrays, EveryIntegerTypeAndTheFirstSoMany) {
  expect_primes_of_types<i8, u8, i16, u16, int, unsigned, long, long long, unsigned long long, i128, u128>();
  EXPECT_EQ(first_primes(168), oracle_primes({0, 1000}));
  EXPECT_EQ(first_primes(1, kLargestPrime), std::vector{kLargestPrime});
  EXPECT_TRUE(first_primes(0, kMax64).empty());
  EXPECT_TRUE(fails(ErrorKind::not_found, "fewer than 2", [] { first_primes(2, kLargestPrime); }));
  EXPECT_TRUE(fails(ErrorKind::memory, "so many", [] { first_primes(kMax64 / 100); }));
}

}  // namespace
}  // namespace sievekit::test
