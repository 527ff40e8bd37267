// Questions about the primes below 2^64. A range includes both its ends, and is empty if start > stop.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "sievekit/error.hpp"
#include "sievekit/options.hpp"
#include "sievekit/plan.hpp"

namespace sievekit {

inline constexpr std::uint64_t kLargestPrime = 18446744073709551557U;

/// Takes a run of ascending numbers, which is never empty and is valid only during the call.
using BlockVisitor = std::function<void(std::span<const std::uint64_t> block)>;

/// The same for numbers that may pass 2^64: each is the origin plus an offset.
using OffsetVisitor = std::function<void(uint128 origin, std::span<const std::uint64_t> offsets)>;

/// Over a wide range these take a formula of about x^(2/3) steps. The algorithm "sieve" visits every number.
SIEVEKIT_API std::uint64_t count_primes(checked::Whole start, checked::Limit stop, const Options& options = {});
SIEVEKIT_API uint128 sum_primes(checked::Whole start, checked::Limit stop, const Options& options = {});

/// count_primes(0, x).
SIEVEKIT_API std::uint64_t prime_pi(checked::Limit x, const Options& options = {});

/// T is any integer type. Throws ErrorKind::overflow if a prime of the range does not fit T.
template <class T = std::uint64_t>
SIEVEKIT_API std::vector<T> primes(checked::Whole start, checked::Limit stop, const Options& options = {});

/// The first n primes that are `start` or more. Throws ErrorKind::not_found if there are fewer below 2^64.
SIEVEKIT_API std::vector<std::uint64_t> first_primes(checked::Whole n, checked::Whole start = 0,
                                                     const Options& options = {});

/// Writes the primes into `out` and returns their number. Throws ErrorKind::overflow if they do not fit.
SIEVEKIT_API std::size_t fill_primes(checked::Whole start, checked::Limit stop, std::span<std::uint64_t> out,
                                     const Options& options = {});
SIEVEKIT_API std::size_t fill_primes(checked::Whole start, checked::Limit stop, std::span<std::uint32_t> out,
                                     const Options& options = {});

/// A size that is always enough for fill_primes, found without sieving.
SIEVEKIT_API std::uint64_t prime_count_bound(checked::Whole start, checked::Limit stop) noexcept;

/// Sieves in parallel, and calls `visit` in order on the calling thread.
SIEVEKIT_API void for_each_prime_block(checked::Whole start, checked::Limit stop, const BlockVisitor& visit,
                                       const Options& options = {});

/// Calls `visit` in no order, from many threads at once. No two calls at one time have the same `worker`, which
/// is below worker_count(options): index your partial results by it.
SIEVEKIT_API void for_each_prime_block_unordered(
    checked::Whole start, checked::Limit stop,
    const std::function<void(std::span<const std::uint64_t> block, unsigned worker)>& visit,
    const Options& options = {});

/// These throw ErrorKind::not_found where there is no such prime below 2^64. n counts from 1; "after" and
/// "before" are strict.
SIEVEKIT_API std::uint64_t nth_prime(checked::Whole n, const Options& options = {});
SIEVEKIT_API std::uint64_t nth_prime_after(checked::Whole n, checked::Limit x, const Options& options = {});
SIEVEKIT_API std::uint64_t nth_prime_before(checked::Whole n, checked::Whole x, const Options& options = {});
SIEVEKIT_API Planned<std::uint64_t> plan_nth_prime_after(checked::Whole n, checked::Limit x,
                                                         const Options& options = {});
SIEVEKIT_API Planned<std::uint64_t> plan_nth_prime_before(checked::Whole n, checked::Whole x,
                                                          const Options& options = {});
SIEVEKIT_API std::uint64_t next_prime(checked::Limit x);
SIEVEKIT_API std::uint64_t prev_prime(checked::Whole x);

/// Exact for every 64-bit number.
SIEVEKIT_API bool is_prime(checked::Whole n) noexcept;

/// The prime factors, ascending and with repeats; none for 0 and 1.
SIEVEKIT_API std::vector<std::uint64_t> factor(checked::Whole n);

/// The factors of number i are primes[offsets[i]] up to, and without, primes[offsets[i + 1]].
template <class Number>
struct BasicFactorisations {
  std::vector<std::uint64_t> offsets;
  std::vector<Number> primes;
};

using Factorisations = BasicFactorisations<std::uint64_t>;

/// Factors many numbers in parallel.
SIEVEKIT_API Factorisations factor_each(std::span<const std::uint64_t> numbers, const Options& options = {});

/// Sets out[i] to whether numbers[i] is prime; the spans have one size.
SIEVEKIT_API void is_prime(std::span<const std::uint64_t> numbers, std::span<bool> out,
                           const Options& options = {});

/// The same for four more questions, with the numbers in any order. Those that lie close together are answered
/// from one sieve.
SIEVEKIT_API void prime_pi(std::span<const std::uint64_t> numbers, std::span<std::uint64_t> out,
                           const Options& options = {});
SIEVEKIT_API void nth_prime(std::span<const std::uint64_t> numbers, std::span<std::uint64_t> out,
                            const Options& options = {});
SIEVEKIT_API void next_prime(std::span<const std::uint64_t> numbers, std::span<std::uint64_t> out,
                             const Options& options = {});
SIEVEKIT_API void prev_prime(std::span<const std::uint64_t> numbers, std::span<std::uint64_t> out,
                             const Options& options = {});
/// For these two, `x` has one number for each n, or one for all.
SIEVEKIT_API void nth_prime_after(std::span<const std::uint64_t> n, std::span<const std::uint64_t> x,
                                  std::span<std::uint64_t> out, const Options& options = {});
SIEVEKIT_API void nth_prime_before(std::span<const std::uint64_t> n, std::span<const std::uint64_t> x,
                                   std::span<std::uint64_t> out, const Options& options = {});

}  // namespace sievekit
