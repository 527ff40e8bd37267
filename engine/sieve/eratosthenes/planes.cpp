#include "sieve/eratosthenes/planes.hpp"

#include <numeric>

namespace sievekit::detail {

Range Progression::terms(Range numbers) const {
  if (numbers.empty() || numbers.last < residue) return {1, 0};
  return {ceil_div(saturating_sub(numbers.first, residue), modulus), (numbers.last - residue) / modulus};
}

// Solves residue + offset + modulus * t = 0 modulo the prime.
u64 Progression::crossed_terms(u32 prime) const {
  if (is_plain()) return 1;
  const u64 minus_inverse = prime - inverse_mod(modulus, prime);
  u64 crossed = 0;
  for (const u64 offset : offsets)
    crossed |= u64{1} << ((residue % prime + offset % prime) * minus_inverse % prime);
  return crossed;
}

bool Progression::is_admissible() const {
  static_assert(Pattern::kMaxMembers < 37, "larger primes cannot have all their terms crossed off");
  const auto shares_a_factor = [&](u64 offset) {
    return std::gcd(static_cast<u64>((u128{residue} + offset) % modulus), modulus) > 1;
  };
  const auto crosses_all = [&](u32 prime) {
    return modulus % prime != 0 && crossed_terms(prime) + 1 == u64{1} << prime;
  };
  return std::ranges::none_of(offsets, shares_a_factor) &&
         std::ranges::none_of(std::array{2U, 3U, 5U, 7U, 11U, 13U, 17U, 19U, 23U, 29U, 31U}, crosses_all);
}

Shapes::Shapes(const Pattern* pattern) : size_(pattern == nullptr ? 1 : 0) {
  if (pattern == nullptr) return;
  for (const auto& offsets : pattern->shapes()) {
    const Progression shape{pattern->modulus(), pattern->residue(), offsets};
    if (shape.is_admissible()) shapes_.at(size_++) = shape;
  }
}

Planes::Planes(const Progression& of, u32 first_primes) : progression(of), wheel_primes(first_primes) {
  for (const u32 prime : std::span(kWheelPrimes).first(wheel_primes)) {
    if (progression.modulus % prime == 0) continue;
    const u64 crossed = progression.crossed_terms(prime);
    std::vector<u32> spared;
    for (u32 base = 0; base < wheel * prime; base += wheel) {
      for (const u32 residue : residues) {
        if ((crossed >> ((base + residue) % prime) & 1U) == 0) spared.push_back(base + residue);
      }
    }
    residues = std::move(spared);
    wheel *= prime;
  }
}

}  // namespace sievekit::detail
