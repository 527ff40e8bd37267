#include "sieve/eratosthenes/planes.hpp"

#include <numeric>

namespace sievekit::detail::inline sieve_layer {

Range Progression::terms(Range numbers) const {
  if (numbers.empty() || numbers.last < residue) return Range::none();
  return {ceil_div(saturating_sub(numbers.first, residue), modulus), (numbers.last - residue) / modulus};
}

Progression Progression::class_of(const Pattern& pattern, Frame frame) {
  const u64 modulus = pattern.modulus();
  const u128 shifted = u128{pattern.residue()} + modulus - frame.origin % modulus;
  return {.modulus = modulus, .residue = static_cast<u64>(shifted % modulus), .frame = frame};
}

std::vector<Progression> Progression::of(const Pattern& pattern, Frame frame) {
  const Progression firsts = class_of(pattern, frame);
  std::vector<Progression> shapes;
  shapes.reserve(pattern.shapes().size());
  for (const auto& offsets : pattern.shapes())
    shapes.push_back({firsts.modulus, firsts.residue, offsets, pattern.forms(), frame});
  return shapes;
}

u128 Progression::largest_member(u64 n) const {
  u128 largest = 0;
  for (size_t i = 0; i < offsets.size(); ++i) largest = std::max(largest, member(i, n));
  return largest;
}

u128 Progression::last_first(u128 limit) const {
  u128 last = limit;
  for (size_t i = 0; i < offsets.size(); ++i) last = std::min(last, last_with_member_up_to(i, limit));
  return last;
}

u128 Progression::last_with_member_up_to(size_t index, u128 limit) const {
  const i128 added = addend(index);
  if (added < 0) return wide_saturating_add(limit, static_cast<u128>(-added)) / multiplier(index);
  return (limit - std::min(limit, static_cast<u128>(added))) / multiplier(index);
}

u64 Progression::offset_modulo(size_t index, u32 prime) const {
  if (forms.empty()) return offsets[index] < prime ? offsets[index] : offsets[index] % prime;
  if (multiplier(index) % prime == 0) return 0;
  const auto rest = static_cast<u64>(forms[index].addend % prime + prime);
  return rest * inverse_mod(multiplier(index), prime) % prime;
}

// Solves residue + offset + modulus * t = 0 modulo the prime.
u64 Progression::crossed_terms(u32 prime) const {
  if (is_plain() && (!frame.is_wide() || Frame::kAlignment % prime == 0)) return 1;
  const u64 minus_inverse = prime - inverse_mod(modulus, prime);
  u64 crossed = 0;
  for (size_t i = 0; i < offsets.size(); ++i)
    crossed |= u64{1} << ((first_modulo(prime) + offset_modulo(i, prime)) * minus_inverse % prime);
  return crossed;
}

u64 Progression::forbidding_divisor() const {
  static_assert(Pattern::kMaxMembers < 37, "larger primes cannot have all their terms crossed off");
  for (const u32 prime : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31}) {
    if (prime <= offsets.size() && modulus % prime != 0 && crossed_terms(prime) + 1 == u64{1} << prime)
      return prime;
  }
  for (size_t i = 0; i < offsets.size(); ++i) {
    const auto product = static_cast<i128>(u128{first_modulo(modulus)} * multiplier(i) % modulus);
    const u64 common = std::gcd(static_cast<u64>((product + addend(i) % modulus + modulus) % modulus), modulus);
    if (common > 1) return common;
  }
  return 1;
}

Shapes::Shapes(const Pattern* pattern, Frame frame) : is_plain_(pattern == nullptr), plain_{.frame = frame} {
  if (pattern == nullptr) return;
  shapes_ = Progression::of(*pattern, frame);
  std::erase_if(shapes_, [](const Progression& shape) { return !shape.is_admissible(); });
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

}  // namespace sievekit::detail::inline sieve_layer
