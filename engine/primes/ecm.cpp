// The curves are Montgomery's, with Suyama's parameters, which make every group order a multiple of 12. A point
// is (x : z), and no inverse is ever taken. If the order modulo a prime factor divides the number by which a
// point has been multiplied, then that factor divides z.
//
//   Stage 1  multiplies a point by all the prime powers up to B1.
//   Stage 2  looks for one more prime q = g * kStride +- b, by comparing the x of two multiples of that point.
#include "primes/ecm.hpp"

#include <array>
#include <bit>
#include <vector>

#include "sieve/eratosthenes/sieving_primes.hpp"

namespace sievekit::detail {
namespace {

constexpr u64 kStride = 60;

// B1 for each curve in turn; the last serves all later ones.
constexpr std::array<u64, 9> kFirstBounds{23, 37, 53, 73, 101, 127, 149, 163, 181};
constexpr u64 kSecondBoundRatio = 25;

struct Bounds {
  std::vector<u64> multipliers;  // their product is that of stage 1, less its powers of 2
  u32 doublings;
  std::vector<u8> pairs;  // for each g from 1: bit i is set if g * kStride +- kResidues30[i] has a prime

  explicit Bounds(u64 first)
      : multipliers{1},
        doublings(static_cast<u32>(std::bit_width(first))),
        pairs(first * kSecondBoundRatio / kStride + 1) {
    for (const u64 prime : small_primes({3, first})) {
      u64 power = prime;
      while (power * prime <= first * (prime == 3 ? 3 : 1)) power *= prime;
      if (multipliers.back() > kMax64 / power) multipliers.push_back(1);
      multipliers.back() *= power;
    }
    for (const u64 prime : small_primes({std::max(first, kStride / 2) + 1, pairs.size() * kStride})) {
      const u64 giant = (prime + kStride / 2) / kStride;
      const u64 baby = prime > giant * kStride ? prime - giant * kStride : giant * kStride - prime;
      pairs[giant - 1] |= kMask30[baby];
    }
  }
};

struct Point {
  u64 x;
  u64 z;
};

// The curve with (A + 2) / 4 = numerator / denominator.
struct Curve {
  Montgomery m;
  u64 numerator;
  u64 denominator;

  [[nodiscard, gnu::always_inline]] u64 square(u64 a) const { return m.mul(a, a); }

  [[nodiscard, gnu::always_inline]] Point twice(Point p) const {
    const u64 sum = square(m.add(p.x, p.z));
    const u64 difference = square(m.sub(p.x, p.z));
    const u64 four_xz = m.sub(sum, difference);
    const u64 scaled = m.mul(difference, denominator);
    return {m.mul(sum, scaled), m.mul(four_xz, m.add(scaled, m.mul(four_xz, numerator)))};
  }

  // p + q, given p - q.
  [[nodiscard, gnu::always_inline]] Point plus(Point p, Point q, Point apart) const {
    const u64 a = m.mul(m.sub(p.x, p.z), m.add(q.x, q.z));
    const u64 b = m.mul(m.add(p.x, p.z), m.sub(q.x, q.z));
    return {m.mul(apart.z, square(m.add(a, b))), m.mul(apart.x, square(m.sub(a, b)))};
  }

  // Montgomery's ladder keeps k p and (k + 1) p for the leading bits k of the multiplier. `even` is the one
  // with the even number, so the bits choose only what is doubled. The multiplier is odd.
  [[nodiscard]] Point times(Point p, u64 multiplier) const {
    Point even = twice(p);
    Point odd = p;
    for (int bit = 62 - std::countl_zero(multiplier); bit >= 0; --bit) {
      const u64 changed = 0 - ((multiplier ^ multiplier >> 1) >> bit & 1U);
      const Point doubled{even.x ^ ((even.x ^ odd.x) & changed), even.z ^ ((even.z ^ odd.z) & changed)};
      odd = plus(even, odd, p);
      even = twice(doubled);
    }
    return odd;
  }
};

u64 second_stage(const Curve& curve, Point p, const Bounds& bounds) {
  const Montgomery& m = curve.m;
  const Point two = curve.twice(p);
  const Point three = curve.plus(two, p, p);
  const Point five = curve.plus(three, two, p);
  const Point six = curve.twice(three);
  std::array<Point, 8> babies{p, curve.plus(six, p, five), curve.plus(six, five, p)};
  babies[3] = curve.plus(babies[1], six, p);
  babies[4] = curve.plus(babies[2], six, five);
  babies[5] = curve.plus(babies[3], six, babies[1]);
  babies[6] = curve.plus(babies[4], six, babies[2]);
  babies[7] = curve.plus(babies[6], six, babies[4]);
  std::array<u64, 8> baby_products;
  for (size_t i = 0; i < 8; ++i) baby_products[i] = m.mul(babies[i].x, babies[i].z);

  // x z' - x' z = (x - x') (z + z') - x z + x' z', with one multiplication for each pair.
  const Point stride = curve.twice(curve.twice(curve.plus(babies[3], two, babies[2])));
  Point giant = stride;
  Point next = curve.twice(stride);
  std::array<u64, 2> products{m.one, m.one};
  for (const u32 pairs : bounds.pairs) {
    const u64 giant_product = m.mul(giant.x, giant.z);
    for (u32 left = pairs; left != 0; left &= left - 1) {
      const int i = std::countr_zero(left);
      const u64 cross = m.mul(m.sub(giant.x, babies[i].x), m.add(giant.z, babies[i].z));
      products = {products[1], m.mul(products[0], m.sub(cross, m.sub(giant_product, baby_products[i])))};
    }
    giant = std::exchange(next, curve.plus(next, stride, giant));
  }
  return m.mul(products[0], products[1]);
}

}  // namespace

u64 try_curve(const Montgomery& m, u64 curve_number) {
  static const std::vector<Bounds> all_bounds(kFirstBounds.begin(), kFirstBounds.end());
  const Bounds& bounds = all_bounds[std::min<u64>(curve_number, all_bounds.size() - 1)];
  const auto cube = [&](u64 a) { return m.mul(m.mul(a, a), a); };
  const auto times_four = [&](u64 a) { return m.add(m.add(a, a), m.add(a, a)); };

  // Any residue will do for sigma, so a small number is taken as if it were in Montgomery form.
  const u64 sigma = curve_number + 6;
  const u64 u = m.sub(m.mul(sigma, sigma), m.add(times_four(m.one), m.one));
  const u64 v = times_four(sigma);
  Point point{cube(u), cube(v)};
  const Curve curve{m, m.mul(cube(m.sub(v, u)), m.add(m.add(u, u), m.add(u, v))),
                    times_four(times_four(m.mul(point.x, v)))};
  for (const u64 multiplier : bounds.multipliers) point = curve.times(point, multiplier);
  for (u32 i = 0; i < bounds.doublings; ++i) point = curve.twice(point);

  // One gcd serves both stages, unless it finds every factor at once.
  const u64 divisor = binary_gcd(m.mul(second_stage(curve, point, bounds), point.z), m.n);
  return divisor == m.n ? binary_gcd(point.z, m.n) : divisor;
}

}  // namespace sievekit::detail
