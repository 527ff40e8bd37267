#include "base/estimates.hpp"

#include <bit>

namespace sievekit::detail::inline base_layer {
namespace {

// Small calls feel the time that a 128-bit conversion takes.
double height(u128 n) { return n <= kMax64 ? real(static_cast<u64>(n)) : static_cast<double>(n); }

// li(x) less Euler's constant, by its power series in ln x.
double logarithmic_integral(double x) {
  const double log = std::log(x);
  double sum = std::log(log);
  double term = 1;
  for (int k = 1; k < 200 && term > std::abs(sum) * 0x1p-56; ++k) {  // smaller terms change nothing
    term *= log / k;
    sum += term / k;
  }
  return sum;
}

}  // namespace

double expected_primes(WideRange range) {
  range = range.above(1);
  if (range.empty()) return 0;
  const double first = height(range.first);
  const double width = real(range.size());
  if (width < first / 1000) return width / std::log(first + width / 2);  // a difference would cancel out
  return logarithmic_integral(first + width) - logarithmic_integral(first);
}

u64 max_primes(WideRange range) {
  if (range.size() < 20) return range.size();
  const double width = real(range.size());
  const double log = std::log(height(range.last));
  const double in_any_interval = 2 * width / std::log(width);              // Montgomery and Vaughan
  const double from_zero = height(range.last) / log * (1 + 1.2762 / log);  // Dusart
  return saturating_cast(std::min(in_any_interval, from_zero)) + 1;
}

u64 likely_max_primes(WideRange range) {
  const double expected = expected_primes(range);
  return std::min(max_primes(range), saturating_cast(expected + 8 * std::sqrt(expected)) + 16);
}

u64 likely_max_matches(WideRange range, size_t size, u64 modulus, FunctionRef<u64(size_t, u32)> offset) {
  const double members = real(size);
  double density = 1 / real(modulus);
  for (const u32 prime : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61}) {
    u64 crossed = 0;
    for (size_t i = 0; i < size; ++i) crossed |= u64{1} << offset(i, prime);
    const double spared = modulus % prime == 0 ? 1 : 1 - std::popcount(crossed) / real(prime);
    density *= spared / std::pow(1 - 1 / real(prime), members);
  }
  double expected = 0;
  for (WideRange rest = range.above(16); !rest.empty();) {  // 1 / ln^k t, taken at the start of each octave
    const WideRange octave = rest.up_to(wide_saturating_add(rest.first, rest.first));
    expected += density * real(octave.size()) / std::pow(std::log(height(octave.first)), members);
    rest = rest.above(octave.last);
  }
  return std::min(likely_max_primes(range), saturating_cast(1.1 * expected + 8 * std::sqrt(expected) + 16));
}

// The mean of 1 / ln^k up to x is less than its value at x / e^2, and no later density is below that at the
// end.
double share_of_matches(WideRange range, u128 reached, size_t members) {
  const double log_so_far = std::max(std::log(height(reached) + 1) - 2, 1.0);
  const double thinning = std::pow(std::log(height(range.last) + 1) / log_so_far, real(members));
  const double found = thinning * (height(reached - range.first) + 1);
  return found / (found + height(range.last - reached));
}

// Gaps are even, and what they have above 2 is distributed nearly exponentially. Large ones thin out a little
// faster.
u64 likely_gaps(WideRange range, u64 least) {
  if (range.empty()) return 0;
  const double mean_excess = std::log(height(range.last) + 20) - 1;
  return saturating_cast(real(likely_max_primes(range)) *
                         std::exp(-real(saturating_sub(least, 2)) / mean_excess));
}

u64 expected_width(u128 from, u64 count, bool upwards) {
  u64 low = 1;
  u64 high = saturating_mul(std::max<u64>(count, 1), 89);  // ln 2^128 is 88.7
  while (high - low > 16) {
    const u64 width = low + (high - low) / 2;
    const WideRange range = upwards ? WideRange::starting(from, width) : WideRange::ending(from, width);
    (expected_primes(range) < real(count) ? low : high) = width;
  }
  return high;
}

}  // namespace sievekit::detail::inline base_layer
