// Trial division, then elliptic curves, or for small numbers Pollard's rho with Brent's cycle search ("An
// improved Monte Carlo factorization algorithm", 1980).
#include "arithmetic/factor.hpp"

#include <algorithm>

#include "arithmetic/divisors.hpp"
#include "arithmetic/ecm.hpp"
#include "base/math.hpp"
#include "kernels/kernels.hpp"
#include "sievekit/primes.hpp"

namespace sievekit {
namespace detail {
namespace {

constexpr u64 kMinForCurves = u64{1} << 40;
constexpr u64 kMaxCurves = 200;  // two 32-bit primes take about ten

// A divisor of n above 1, by the walk x -> x^2 + c. It is n itself if the walk closed for all factors at once.
u64 rho(const Montgomery& m, u64 c) {
  constexpr u64 kStepsPerGcd = 128;
  const auto step = [&](u64 x) { return m.sub(m.mul(x, x), c); };
  u64 hare = m.add(c, m.one);
  for (u64 length = 16;; length *= 2) {
    const u64 tortoise = hare;
    for (u64 i = 0; i < length; ++i) hare = step(hare);
    for (u64 done = 0; done < length; done += kStepsPerGcd) {
      const u64 start = hare;
      u64 product = m.one;
      for (u64 i = std::min(kStepsPerGcd, length); i > 0; --i) {
        hare = step(hare);
        product = m.mul(product, m.sub(hare, tortoise));
      }
      u64 divisor = binary_gcd(product, m.n);
      if (divisor == 1) continue;
      if (divisor != m.n) return divisor;
      for (hare = start, divisor = 1; divisor == 1; divisor = binary_gcd(m.sub(hare, tortoise), m.n))
        hare = step(hare);
      return divisor;
    }
  }
}

// A proper divisor of n, or else n. If every third curve finds all the factors at once, those are all small,
// and rho is quicker.
u64 try_curves(const Montgomery& m) {
  u64 all_at_once = 0;
  for (u64 curve = 0; curve < kMaxCurves; ++curve) {
    const u64 found = try_curve(m, curve);
    if (found == 1) continue;
    if (found != m.n || 3 * ++all_at_once > curve) return found;
  }
  return m.n;
}

// For n with no factor among kDivisors.
void add_large_factors(u64 n, Factors& factors) {
  if (n < kDivisors.back().prime * kDivisors.back().prime ||
      supported_kernels().back()->keep_primes({&n, 1}) == 1)
    return factors.add(n);
  const Montgomery m = Montgomery::of(n);
  const u64 root = isqrt(n);
  u64 divisor = root * root == n ? root : n;
  if (divisor == n && n >= kMinForCurves) divisor = try_curves(m);
  for (u64 c = 1; divisor == n; ++c) divisor = rho(m, c);
  add_large_factors(divisor, factors);
  add_large_factors(n / divisor, factors);
}

}  // namespace

Factors factorize(u64 n) {
  Factors factors;
  if (n == 0) return factors;
  for (; n % 2 == 0; n /= 2) factors.add(2);
  for (size_t first = 0; first < kDivisors.size() && kDivisors[first].prime * kDivisors[first].prime <= n;
       first += 8) {
#pragma GCC unroll 8
    for (const Divisor& divisor : std::span(kDivisors).subspan(first).first<8>()) {
      for (; divisor.divides(n); n *= divisor.inverse) factors.add(divisor.prime);
    }
  }
  if (n > 1) add_large_factors(n, factors);
  return factors;
}

}  // namespace detail

std::vector<std::uint64_t> factor(std::uint64_t n) {
  const detail::Factors factors = detail::factorize(n);
  return {factors.span().begin(), factors.span().end()};
}

}  // namespace sievekit
