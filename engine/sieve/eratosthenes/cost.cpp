#include "sieve/eratosthenes/cost.hpp"

#include "base/estimates.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"
#include "sieve/eratosthenes/windows.hpp"

namespace sievekit::detail {
namespace {

// Measured on one core of an AMD EPYC (Zen 3); bench/kernels.cpp has the parts. Only their ratios matter.
constexpr double kPreparePrime = 25;  // making a plane prime, and its first hits in eight planes
constexpr double kVisitPrime = 0.3;   // asking a plane prime about one more tile
constexpr double kPlaneHit = 0.5;     // in L1; twice that beyond
constexpr double kLargePrime = 6;     // making a large prime, and its first hit in one window
constexpr double kLargeHit = 3.5;
constexpr double kFilterPrime = 4;
constexpr double kTestPerBit = 2.2;  // the base-2 test, per bit of the number; a prime then costs twice more

double primes_below(double x) { return x / std::max(1.0, std::log(x) - 1); }

// Mertens: the sum of 1 / p over the primes between two bounds, and the share that the primes up to one leave.
double hits_between(double low, double high) {
  return high > low ? std::log(std::log(high) / std::log(low)) : 0;
}
double surviving(double depth) { return 0.5615 / std::log(depth); }

double plane_cost(const Tuning& tuning, double bits, double depth, double offsets) {
  const double visits = primes_below(depth) * bits / tuning.rows_for(saturating_cast(depth));
  return offsets *
         (kPreparePrime * primes_below(depth) + kVisitPrime * visits +
          kPlaneHit * bits *
              (0.2 + hits_between(tuning.presieve_limit, depth) + hits_between(tuning.tile_limit, depth)));
}

}  // namespace

u64 deepest_planes(const Tuning& tuning, const Progression& progression) {
  const u64 depth = tuning.plane_limit / ceil_div(progression.offsets.size(), 2);
  return std::max<u64>(depth, kLeastDepth);
}

Depth best_plane_depth(const Request& request, const Progression& progression) {
  const Tuning& tuning = request.job.tuning();
  const u64 largest = request.range.last + progression.offsets.back();
  const u64 root = std::max<u64>(isqrt(largest), kLeastDepth);
  if (tuning.depth != 0) return {std::clamp<u64>(tuning.depth, kLeastDepth, root), 0};

  Planes planes{progression};
  while (planes.turns < 3) planes = planes.turned();
  const double bits =
      real(progression.terms(request.range).size()) / planes.wheel * real(planes.classes.size());
  const double offsets = real(progression.offsets.size());
  const double log = std::log(real(largest) + 2);

  Depth best{0, HUGE_VAL};
  for (u64 depth = std::min(root, deepest_planes(tuning, progression)); depth >= kLeastDepth; depth /= 2) {
    double cost = plane_cost(tuning, bits, real(depth), offsets);
    if (depth < root) {
      const double survivors = bits * std::pow(surviving(real(depth)) * 30 / 8, offsets);
      const double prime_share = std::min(1.0, 1 / (log * surviving(real(depth))));
      double tests = 0;  // each member is tested only if those before it were prime
      for (size_t k = 0; k < progression.offsets.size(); ++k) tests = 1 + prime_share * (2 + tests);
      cost += survivors * tests * kTestPerBit * log / std::log(2.0);
    }
    if (cost < best.cost) best = {depth, cost};
  }
  return best;
}

double full_sieve_cost(const Request& request) {
  const Tuning& tuning = request.job.tuning();
  const double root = real(std::max<u64>(isqrt(request.range.last), kLeastDepth));
  const double bits = real(request.range.size()) * 8 / 30;
  const double small = plane_cost(tuning, bits, std::min<double>(root, tuning.plane_limit), 1);
  if (root <= tuning.plane_limit) return small;
  const double windows = std::ceil(real(request.range.size()) / real(std::max<u64>(window_width(request), 1)));
  return small + windows * kLargePrime * primes_below(root) +
         kLargeHit * bits * hits_between(tuning.plane_limit, root);
}

double filtering_cost(const Request& request, const Progression& progression) {
  // Members beyond the first one's segment need the primality test.
  const double beyond = std::min(1.0, real(progression.offsets.back()) / (30.0 * kSegmentBytes));
  const double per_prime = kFilterPrime + beyond * 64 * kTestPerBit / real(progression.modulus);
  return std::min(full_sieve_cost(request), best_plane_depth(request, {}).cost) +
         per_prime * expected_primes(request.range);
}

}  // namespace sievekit::detail
