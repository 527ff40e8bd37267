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

u128 product_modulo(u128 a, u128 b, u128 n) {
  if (n <= kMax64) return a * b % n;
  const auto add = [n](u128 x, u128 y) { return x >= n - y ? x - (n - y) : x + y; };
  u128 product = 0;
  for (; b != 0; b /= 2, a = add(a, a)) {
    if (b % 2 == 1) product = add(product, a);
  }
  return product;
}

bool is_strong_probable_prime(u128 n, u64 base) {
  u128 odd = n - 1;
  while (odd % 2 == 0) odd /= 2;
  u128 x = 1;
  u128 square = base;
  for (u128 rest = odd; rest != 0; rest /= 2, square = product_modulo(square, square, n)) {
    if (rest % 2 == 1) x = product_modulo(x, square, n);
  }
  if (x == 1) return true;
  for (; odd != n - 1; odd *= 2, x = product_modulo(x, x, n)) {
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

bool oracle_is_wide_prime(u128 n) {
  if (n <= kMax64) return oracle_is_prime(static_cast<u64>(n));
  static const std::vector<u64> bases = oracle_primes({2, 71});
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
