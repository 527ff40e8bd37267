#include "sieve/patterns/density.hpp"

#include <algorithm>
#include <cmath>

#include "sieve/eratosthenes/sieving_primes.hpp"

namespace sievekit::detail::inline sieve_layer {

namespace {

// The primes beyond this are taken together. That is right to a thousandth or so, unless one of them divides
// the distance between two members.
constexpr u64 kLastSingularPrime = 1000;

// How many times likelier the members are to be all prime than so many unrelated numbers, for each number of a
// range.
double singular_series(const Progression& shape) {
  const double members = real(shape.offsets.size());
  double product = 1 / real(shape.modulus);
  for (const u32 prime : small_primes({0, kLastSingularPrime})) {
    const bool is_fixed = shape.modulus % prime == 0;
    const double spared = is_fixed ? 1 : 1 - forbidden_residues(shape, prime) / real(prime);
    product *= spared / std::pow(1 - 1 / real(prime), members);
  }
  // Each later factor is about 1 - k (k - 1) / 2 p^2, and the 1 / p^2 above x add up to 1 / x (ln x + 1).
  const double x = real(kLastSingularPrime);
  return product * std::exp(-members * (members - 1) / 2 / (x * (std::log(x) + 1)));
}

// The chance that so many unrelated numbers of the members' sizes are all prime.
double chance_at(const Progression& shape, double n) {
  double chance = 1;
  for (size_t i = 0; i < shape.offsets.size(); ++i) {
    const double member = n * real(shape.multiplier(i)) + static_cast<double>(shape.addend(i));
    if (member < 2) return 0;
    chance /= std::log(member);
  }
  return chance;
}

// By Simpson's rule, an octave at a time. Below e^k, where n / ln^k n has its minimum, the formula would
// promise many matches where there are next to none.
double integral_of_chance(const Progression& shape, WideRange firsts) {
  const double least = std::exp(real(shape.offsets.size()));
  double integral = 0;
  for (WideRange rest = firsts.above(saturating_cast(least)); !rest.empty();) {
    const WideRange octave = rest.up_to(wide_saturating_add(rest.first, rest.first));
    const auto first = static_cast<double>(octave.first);
    const double width = static_cast<double>(octave.last - octave.first) + 1;
    const double ends = chance_at(shape, first) + chance_at(shape, first + width);
    integral += width * (ends + 4 * chance_at(shape, first + width / 2)) / 6;
    rest = rest.above(octave.last);
  }
  return integral;
}

}  // namespace

u32 forbidden_residues(const Progression& shape, u32 prime) {
  const size_t members = shape.offsets.size();
  if (shape.forms.empty() && prime > shape.offsets.back()) return static_cast<u32>(members);
  std::array<u64, Pattern::kMaxMembers> residues{};
  for (size_t i = 0; i < members; ++i) residues.at(i) = shape.offset_modulo(i, prime);
  const auto end = residues.begin() + static_cast<i64>(members);
  std::sort(residues.begin(), end);
  return static_cast<u32>(std::unique(residues.begin(), end) - residues.begin());
}

double expected_matches(WideRange firsts, const Pattern& pattern) {
  double matches = 0;
  for (const Progression& shape : Progression::of(pattern)) {
    if (shape.is_admissible()) matches += singular_series(shape) * integral_of_chance(shape, firsts);
  }
  return matches;
}

}  // namespace sievekit::detail::inline sieve_layer
