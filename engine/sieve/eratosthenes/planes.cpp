#include "sieve/eratosthenes/planes.hpp"

namespace sievekit::detail {

Range Progression::terms(Range numbers) const {
  if (numbers.empty() || numbers.last < residue) return {1, 0};
  return {ceil_div(saturating_sub(numbers.first, residue), modulus), (numbers.last - residue) / modulus};
}

std::vector<u32> Progression::struck_terms(u32 prime) const {
  const u64 minus_inverse = prime - inverse_mod(modulus, prime);
  std::vector<u32> struck;
  struck.reserve(offsets.size());
  for (const u64 offset : offsets) {
    struck.push_back(static_cast<u32>((residue % prime + offset % prime) * minus_inverse % prime));
  }
  return struck;
}

Planes Planes::of_primes(u32 wheel) {
  Planes planes;
  while (planes.wheel < wheel) planes = planes.turned();
  return planes;
}

Planes Planes::turned() const {
  const u32 prime = kWheelPrimes.at(turns);
  if (progression.modulus % prime == 0) return {progression, wheel, classes, turns + 1};
  u32 struck = 0;
  for (const u32 term : progression.struck_terms(prime)) struck |= 1U << term;
  Planes next{progression, wheel * prime, {}, turns + 1};
  for (u32 base = 0; base < next.wheel; base += wheel) {
    for (const u32 plane_class : classes) {
      if ((struck >> ((base + plane_class) % prime) & 1U) == 0) next.classes.push_back(base + plane_class);
    }
  }
  return next;
}

Planes::Span Planes::live_rows(Range rows, u32 plane_class, Range terms) const {
  const u32 begin = u128{rows.first} * wheel + plane_class < terms.first ? 1 : 0;
  const u32 end = static_cast<u32>(rows.size()) - (u128{rows.last} * wheel + plane_class > terms.last ? 1 : 0);
  return {begin, std::max(begin, end)};
}

}  // namespace sievekit::detail
