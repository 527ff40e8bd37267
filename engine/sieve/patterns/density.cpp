#include "sieve/patterns/density.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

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

// As Shape::between. The small primes make nearly all of r, and far apart it is 1 on average.
std::array<double, 2> primes_between(const Progression& shape) {
  constexpr u64 kMaxWeighedSpan = 4096;
  const u64 span = shape.offsets.back();
  if (span > kMaxWeighedSpan) return {real(span), real(span)};
  std::vector<double> ratios(span + 1, 1);
  for (const u32 prime : small_primes({0, 63})) {
    u64 taken = 0;  // the residues of the offsets
    for (const u64 offset : shape.offsets) taken |= u64{1} << offset % prime;
    const double spared = prime - std::popcount(taken);
    for (u64 offset = 0; offset <= span; ++offset) {
      const bool is_taken = (taken >> offset % prime & 1U) != 0;
      double coprime = is_taken ? 1 : (spared - 1) / spared;
      if (shape.modulus % prime == 0) coprime = (shape.first_modulo(prime) + offset) % prime != 0 ? 1 : 0;
      ratios[offset] *= coprime / (1 - 1 / real(prime));
    }
  }
  for (const u64 offset : shape.offsets) ratios[offset] = 0;
  return {std::reduce(ratios.begin(), ratios.end()),
          std::transform_reduce(ratios.begin(), ratios.end(), ratios.begin(), 0.0)};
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

Density::Density(std::span<const Progression> shapes, bool is_consecutive) {
  for (const Progression& shape : shapes) {
    if (!shape.is_admissible()) continue;
    shapes_.push_back({shape, singular_series(shape)});
    if (is_consecutive) shapes_.back().between = primes_between(shape);
  }
}

double Density::Shape::at(double n) const {
  double density = singular_series;
  for (size_t i = 0; i < progression.offsets.size(); ++i) {
    const double member = n * real(progression.multiplier(i)) + static_cast<double>(progression.addend(i));
    if (member < 2) return 0;
    density /= std::log(member);
  }
  const double log = std::log(n);
  return density * std::exp(-between[0] / log - between[1] / (2 * log * log));
}

// By Simpson's rule, an octave at a time. Below e^k, where n / ln^k n has its minimum, the formula would
// promise many matches where there are next to none.
double Density::expected(WideRange firsts) const {
  double matches = 0;
  for (const Shape& shape : shapes_) {
    const double least = std::exp(real(shape.progression.offsets.size()));
    for (WideRange rest = firsts.above(saturating_cast(least)); !rest.empty();) {
      const WideRange octave = rest.up_to(wide_saturating_add(rest.first, rest.first));
      const auto first = static_cast<double>(octave.first);
      const double width = static_cast<double>(octave.last - octave.first) + 1;
      matches += width * (shape.at(first) + 4 * shape.at(first + width / 2) + shape.at(first + width)) / 6;
      rest = rest.above(octave.last);
    }
  }
  return matches;
}

// Through parts that double, and then by proportion within the last.
u128 Density::end_of(WideRange firsts, double matches) const {
  u128 width = 1024;
  for (WideRange rest = firsts; !rest.empty() && !shapes_.empty(); width = wide_saturating_add(width, width)) {
    const WideRange part = rest.up_to(wide_saturating_add(rest.first, width));
    const double in_part = expected(part);
    if (in_part > matches) {
      const auto reached = static_cast<u128>(matches / in_part * static_cast<double>(part.last - part.first));
      return std::min(part.last, wide_saturating_add(part.first, reached));
    }
    matches -= in_part;
    rest = rest.above(part.last);
  }
  return firsts.last;
}

}  // namespace sievekit::detail::inline sieve_layer
