#include "sieve/eratosthenes/planes.hpp"

#include <numeric>

namespace sievekit::detail {

Range Progression::terms(Range numbers) const {
  if (numbers.empty() || numbers.last < residue) return {1, 0};
  return {ceil_div(saturating_sub(numbers.first, residue), modulus), (numbers.last - residue) / modulus};
}

std::vector<Progression> Progression::of(const Pattern& pattern) {
  std::vector<Progression> shapes;
  shapes.reserve(pattern.shapes().size());
  for (const auto& offsets : pattern.shapes())
    shapes.push_back({pattern.modulus(), pattern.residue(), offsets, pattern.forms()});
  return shapes;
}

u64 Progression::largest_member(u64 n) const {
  u64 largest = 0;
  for (size_t i = 0; i < offsets.size(); ++i) largest = std::max(largest, member(i, n));
  return largest;
}

u64 Progression::last_first() const {
  i128 last = kMax64;
  for (size_t i = 0; i < offsets.size(); ++i) last = std::min(last, (kMax64 - addend(i)) / multiplier(i));
  return static_cast<u64>(last);
}

u64 Progression::last_with_member_up_to(size_t index, u64 limit) const {
  return static_cast<u64>(std::clamp<i128>((limit - addend(index)) / multiplier(index), 0, kMax64));
}

u64 Progression::offset_modulo(size_t index, u32 prime) const {
  if (forms.empty()) return offsets[index] < prime ? offsets[index] : offsets[index] % prime;
  if (multiplier(index) % prime == 0) return 0;
  const auto rest = static_cast<u64>(forms[index].addend % prime + prime);
  return rest * inverse_mod(multiplier(index), prime) % prime;
}

// Solves residue + offset + modulus * t = 0 modulo the prime.
u64 Progression::crossed_terms(u32 prime) const {
  if (is_plain()) return 1;
  const u64 minus_inverse = prime - inverse_mod(modulus, prime);
  u64 crossed = 0;
  for (size_t i = 0; i < offsets.size(); ++i)
    crossed |= u64{1} << ((residue % prime + offset_modulo(i, prime)) * minus_inverse % prime);
  return crossed;
}

bool Progression::is_admissible() const {
  static_assert(Pattern::kMaxMembers < 37, "larger primes cannot have all their terms crossed off");
  for (size_t i = 0; i < offsets.size(); ++i) {
    const auto product = static_cast<i128>(u128{residue} * multiplier(i) % modulus);
    if (std::gcd(static_cast<u64>((product + addend(i) % modulus + modulus) % modulus), modulus) > 1)
      return false;
  }
  const auto crosses_all = [&](u32 prime) {
    return modulus % prime != 0 && crossed_terms(prime) + 1 == u64{1} << prime;
  };
  return std::ranges::none_of(std::array{2U, 3U, 5U, 7U, 11U, 13U, 17U, 19U, 23U, 29U, 31U}, crosses_all);
}

Shapes::Shapes(const Pattern* pattern) : size_(pattern == nullptr ? 1 : 0) {
  if (pattern == nullptr) return;
  for (const Progression& shape : Progression::of(*pattern)) {
    if (shape.is_admissible()) shapes_.at(size_++) = shape;
  }
}

Planes::Planes(const Progression& of, u32 first_primes, u32 wheel_size)
    : progression(of), wheel_primes(first_primes) {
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
  assert(wheel_size % wheel == 0);
  const size_t first_turn = residues.size();
  for (u32 base = wheel; base < wheel_size; base += wheel) {
    for (size_t i = 0; i < first_turn; ++i) residues.push_back(base + residues[i]);
  }
  wheel = wheel_size;
}

}  // namespace sievekit::detail
