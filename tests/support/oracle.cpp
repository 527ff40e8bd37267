#include "support/oracle.hpp"

namespace sievekit::test {
namespace {

constexpr u64 kTableEnd = 4'000'000;

const std::vector<bool>& composite_table() {
  static const auto table = [] {
    std::vector<bool> composite(kTableEnd);
    composite[0] = composite[1] = true;
    for (u64 p = 2; p * p < kTableEnd; ++p) {
      for (u64 n = p * p; n < kTableEnd && !composite[p]; n += p) composite[n] = true;
    }
    return composite;
  }();
  return table;
}

bool is_strong_probable_prime(u64 n, u64 base) {
  u64 odd = n - 1;
  while (odd % 2 == 0) odd /= 2;
  u128 x = 1;
  u128 square = base;
  for (u64 rest = odd; rest != 0; rest /= 2, square = square * square % n) {
    if (rest % 2 == 1) x = x * square % n;
  }
  if (x == 1) return true;
  for (; odd != n - 1; odd *= 2, x = x * x % n) {
    if (x == n - 1) return true;
  }
  return false;
}

}  // namespace

bool oracle_is_prime(u64 n) {
  if (n < kTableEnd) return !composite_table()[n];
  const auto bases = {2U, 3U, 5U, 7U, 11U, 13U, 17U, 19U, 23U, 29U, 31U, 37U};
  return std::ranges::none_of(bases, [n](u64 p) { return n % p == 0; }) &&
         std::ranges::all_of(bases, [n](u64 base) { return is_strong_probable_prime(n, base); });
}

std::vector<u64> oracle_primes(Range range) {
  std::vector<u64> primes;
  for (u64 i = 0; i < range.size(); ++i) {
    if (oracle_is_prime(range.first + i)) primes.push_back(range.first + i);
  }
  return primes;
}

}  // namespace sievekit::test
