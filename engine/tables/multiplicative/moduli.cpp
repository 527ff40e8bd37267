#include "tables/multiplicative/moduli.hpp"

#include <numeric>

#include "base/errors.hpp"
#include "sievekit/primes.hpp"

namespace sievekit::detail::inline tables_layer {

namespace {

constexpr u64 kMaxPassModulus = kMax64 / 2;

// The greatest divisor of n whose primes all divide `other`.
u64 part_shared_with(u64 n, u64 other) {
  u64 part = 1;
  for (u64 common = std::gcd(n, other); common != 1; common = std::gcd(n / part, other)) part *= common;
  return part;
}

bool fits_one_pass(u64 modulus, u64 scale) {
  return u128{modulus} * part_shared_with(scale, modulus) <= kMaxPassModulus;
}

}  // namespace

void Moduli::add_part(u64 modulus, u64 scale) {
  const u64 shared = part_shared_with(scale, modulus);
  const u128 before = parts_.empty() ? 1 : parts_.back().before * parts_.back().modulus;
  const u64 over_scale = inverse_mod<u64>(scale / shared, modulus);
  const u64 over_before = inverse_mod<u64>(static_cast<u64>(before % modulus), modulus);
  parts_.push_back({modulus, shared, over_scale, before, over_before});
}

Moduli Moduli::for_residue(u64 modulus, u64 scale) {
  if (modulus > kMaxPassModulus) reject("the modulus must be below 2^63, not {}", modulus);
  Moduli moduli;
  u64 rest = modulus;
  for (const u64 prime : {2, 3, 5}) {
    if (fits_one_pass(rest, scale) || rest % prime != 0) continue;
    const u64 power = part_shared_with(rest, prime);
    if (!fits_one_pass(power, scale))
      reject("no power of {} above {} may divide the modulus, and {} does", prime,
             kMaxPassModulus / part_shared_with(scale, prime), power);
    moduli.add_part(power, scale);
    rest /= power;
  }
  moduli.add_part(rest, scale);
  return moduli;
}

// Three primes hold every sum that can be returned, with 57 bits to spare. A sum that is too large even for
// them passes for one that fits no more often than once in 2^57.
Moduli Moduli::for_integer(double bits, u64 scale) {
  constexpr double kBitsPerPrime = 61.99;
  constexpr size_t kMaxPrimes = 3;
  Moduli moduli;
  moduli.is_signed_ = true;
  u64 prime = u64{1} << 62;
  do {
    prime = prev_prime(prime);
    moduli.add_part(prime, scale);
  } while (moduli.passes() < kMaxPrimes && kBitsPerPrime * real(moduli.passes()) < bits + 1);
  return moduli;
}

// Garner's method. For a signed sum, each digit is the one nearest to 0.
std::optional<i128> Moduli::take(i128 so_far, size_t pass, u64 found) const {
  const Part& part = parts_[pass];
  const i128 modulus = part.modulus;
  const auto residue = static_cast<i128>(u128{found / part.shared_scale} * part.inverse % part.modulus);
  i128 digit = (residue - so_far % modulus + modulus) % modulus * part.inverse_before % modulus;
  if (is_signed_ && digit > modulus / 2) digit -= modulus;
  // The digit's product with what is before it may pass the type's end where the sum does not, so it comes in
  // two steps.
  const auto before = static_cast<i128>(part.before);
  const i128 unit = digit > 0 ? 1 : digit < 0 ? -1 : 0;
  constexpr i128 kMaxSum = static_cast<i128>(kMax128 / 2);
  if ((digit - unit) * unit > kMaxSum / before) return std::nullopt;
  i128 sum = 0;
  if (__builtin_add_overflow((digit - unit) * before, so_far + unit * before, &sum)) return std::nullopt;
  return sum;
}

}  // namespace sievekit::detail::inline tables_layer
