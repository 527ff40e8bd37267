// Trial division, then elliptic curves, or for small numbers Pollard's rho with Brent's cycle search ("An
// improved Monte Carlo factorization algorithm", 1980).
#include "arithmetic/factor.hpp"

#include <algorithm>

#include "arithmetic/divisors.hpp"
#include "arithmetic/ecm.hpp"
#include "arithmetic/primality.hpp"
#include "base/math.hpp"
#include "kernels/kernels.hpp"
#include "sievekit/wide.hpp"

namespace sievekit {
namespace detail::inline arithmetic_layer {
namespace {

constexpr u64 kMinForCurves = u64{1} << 40;
// Two 32-bit primes take about ten curves, and two 64-bit ones about 200.
template <class Word>
constexpr u64 kMaxCurves = sizeof(Word) == sizeof(u64) ? 200 : 30'000;

// A divisor of n above 1, by the walk x -> x^2 + c. It is n itself if the walk closed for all factors at once.
template <class Word>
Word rho(const Montgomery<Word>& m, Word c) {
  constexpr u64 kStepsPerGcd = 128;
  const auto step = [&](Word x) { return m.sub(m.mul(x, x), c); };
  Word hare = m.add(c, m.one);
  for (u64 length = 16;; length *= 2) {
    const Word tortoise = hare;
    for (u64 i = 0; i < length; ++i) hare = step(hare);
    for (u64 done = 0; done < length; done += kStepsPerGcd) {
      const Word start = hare;
      Word product = m.one;
      for (u64 i = std::min(kStepsPerGcd, length); i > 0; --i) {
        hare = step(hare);
        product = m.mul(product, m.sub(hare, tortoise));
      }
      Word divisor = binary_gcd(product, m.n);
      if (divisor == 1) continue;
      if (divisor != m.n) return divisor;
      for (hare = start, divisor = 1; divisor == 1; divisor = binary_gcd(m.sub(hare, tortoise), m.n))
        hare = step(hare);
      return divisor;
    }
  }
}

// A proper divisor of n, or else n. If every third try finds all the factors at once, those are all small,
// and rho is quicker.
template <class Word>
Word try_curves(const Montgomery<Word>& m) {
  constexpr u64 kCurvesInATry = kCurvesAtOnce<Word>;
  u64 all_at_once = 0;
  for (u64 tries = 0; tries < kMaxCurves<Word> / kCurvesInATry; ++tries) {
    const Word found = try_curves_from(m, tries * kCurvesInATry);
    if (found == 1) continue;
    if (found != m.n) return found;
    if (3 * ++all_at_once > tries) break;
  }
  return m.n;
}

// For n with no factor among kDivisors. A curve finds p^2 all at once, so squares are caught first; of a higher
// power it finds a part.
template <class Word, class Found>
void add_large_factors(Word n, Found& factors) {
  if constexpr (sizeof(Word) > sizeof(u64)) {
    if (n <= kMax64) return add_large_factors(static_cast<u64>(n), factors);
  }
  if (n < kDivisors.back().prime * kDivisors.back().prime ||
      keep_primes(*supported_kernels().back(), std::span(&n, 1)) == 1)
    return factors.add(n);
  const auto m = Montgomery<Word>::of(n);
  const Word root = wide_isqrt(n);
  Word divisor = root * root == n ? root : n;
  if (divisor == n && n >= kMinForCurves) divisor = try_curves(m);
  for (Word c = 1; divisor == n; ++c) divisor = rho(m, c);
  add_large_factors(divisor, factors);
  add_large_factors(n / divisor, factors);
}

template <class Word, class Found>
void add_factors(Word n, Found& factors) {
  if (n == 0) return;
  for (; n % 2 == 0; n /= 2) factors.add(2);
  for (size_t first = 0; first < kDivisors.size() && kDivisors[first].prime * kDivisors[first].prime <= n;
       first += 8) {
#pragma GCC unroll 8
    for (const Divisor& divisor : std::span<const Divisor, 8>(&kDivisors[first], 8)) {
      // Without the hint, each prime that fails costs a taken branch.
      if (!divisor.divides(n)) [[likely]]
        continue;
      for (; divisor.divides(n); n = divisor.quotient(n)) factors.add(divisor.prime);
    }
  }
  if (n > 1) add_large_factors(n, factors);
}

}  // namespace

Factors factorize(u64 n) {
  Factors factors;
  add_factors(n, factors);
  return factors;
}

BasicFactors<u128> factorize_wide(u128 n) {
  BasicFactors<u128> factors;
  n <= kMax64 ? add_factors(static_cast<u64>(n), factors) : add_factors(n, factors);
  return factors;
}

}  // namespace detail::inline arithmetic_layer

std::vector<uint128> wide::factor(checked::WideWhole n) {
  const auto factors = detail::factorize_wide(n);
  return {factors.span().begin(), factors.span().end()};
}

std::vector<std::uint64_t> factor(checked::Whole n) {
  const detail::Factors factors = detail::factorize(n);
  return {factors.span().begin(), factors.span().end()};
}

}  // namespace sievekit
