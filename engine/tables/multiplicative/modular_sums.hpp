// The sums of a multiplicative function f up to every quotient of x, modulo one number. They take about x^(2/3)
// steps, and three arrays of 2 sqrt(x) residues.
//
// Call a number rough if it has no prime factor up to x^(1/6). Up to x it then has at most five, so the
// logarithm and the exponential of a Dirichlet series of rough numbers end with their fifth powers.
//
//   1. The sums of n^j have a closed form. Taking out each small prime leaves those of the rough n.
//   2. Their logarithm has only prime powers. Less the few higher ones, it is the sum of p^j over the rough
//   primes.
//   3. The polynomial that f is at primes combines these, and with f's own higher powers gives the logarithm of
//      f's rough part.
//   4. Its exponential, times the Euler factor of each small prime, is f.
//
// A logarithm and an exponential have denominators. So that any modulus will do, everything is multiplied by
// those.
#pragma once

#include "base/array.hpp"
#include "parallel/job.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"
#include "tables/multiplicative/quotients.hpp"

namespace sievekit::detail::inline tables_layer {

// The sums over primes come out multiplied by the first of these, and those of f by the second.
inline constexpr u64 kLogarithmScale = 60;
inline constexpr u64 kExponentialScale = u64{120} * 60 * 60 * 60 * 60 * 60;

// All that is known of f.
struct PrimePowerValues {
  std::vector<i128> polynomial;
  std::vector<std::pair<u64, i128>> exceptions{};  // f at primes up to x
  StoredPrimes primes{};                           // up to the root
  // f at p^2, p^3, ... up to x, for each of those in turn. Without any, the sum is over the primes alone.
  std::optional<Array<i128>> at_higher_powers{};
};

Footprint modular_sums_footprint(u64 x, u64 modulus);

// About how long one call takes on one worker, and the progress that it reports.
double modular_sums_nanoseconds(u64 x, std::span<const i128> polynomial);
u64 modular_sums_work(std::span<const i128> polynomial);

// Calls visit(index, scaled sum) for the quotients with these indices, from many threads at once. The modulus
// is below 2^63.
void find_modular_sums(Job& job, unsigned workers, const PrimePowerValues& values, u64 x, u64 modulus,
                       Range indices, FunctionRef<void(u64 index, u64 sum)> visit);

}  // namespace sievekit::detail::inline tables_layer
