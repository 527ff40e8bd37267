// Sums of a multiplicative function of your own, in about x^(2/3) steps.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sievekit/checked.hpp"
#include "sievekit/options.hpp"

namespace sievekit {

struct Multiplicative {
  /// The value at p^k. It is called on the calling thread, once for each prime power that is needed.
  std::function<int128(std::uint64_t p, unsigned k)> at;
  /// The polynomial in p that at(p, 1) equals, beginning with the constant term. Its degree is at most 8.
  std::vector<int128> at_primes;
  /// The primes at which it does not.
  std::vector<std::uint64_t> exceptions{};
  /// 0 for exact sums, which throw ErrorKind::overflow if they do not fit. Otherwise they are residues.
  std::uint64_t modulus = 0;
};

/// Each distinct floor(x / k), in ascending order, with the sum up to it.
struct QuotientSums {
  std::vector<std::uint64_t> quotients;
  std::vector<int128> sums;
};

/// The sum of the function from 1 to x.
SIEVEKIT_API int128 sum_multiplicative(const Multiplicative& function, checked::Limit x,
                                       const Options& options = {});

SIEVEKIT_API QuotientSums multiplicative_sums_at_quotients(const Multiplicative& function, checked::Limit x,
                                                           const Options& options = {});

/// The sums of p^power over the primes. The power is at most 8, and a modulus of 0 means exact sums.
SIEVEKIT_API QuotientSums prime_sums_at_quotients(checked::Whole power, checked::Limit x,
                                                  checked::Whole modulus = 0, const Options& options = {});

namespace detail::inline tables_layer {

// For a front end whose calls are dear. It sets each value to that at the prime in its place, to the power k,
// and returns false if one does not fit. It is called on the calling thread.
using ValuesAtPowers =
    std::function<bool(std::span<const std::uint64_t> primes, unsigned k, std::span<std::int64_t> values)>;

// As fill_multiplicative. With a modulus other than 0, the values and products are residues. Returns false if a
// value or a product does not fit.
SIEVEKIT_API bool fill_multiplicative_in_batches(const ValuesAtPowers& at, std::uint64_t modulus,
                                                 std::uint64_t start, std::span<std::int64_t> out,
                                                 const Options& options);

}  // namespace detail::inline tables_layer

}  // namespace sievekit
