// The questions about primes again, for numbers up to 2^128 - 1. Each function does what its namesake outside
// this namespace does. A range that passes 2^64 must hold a little fewer than 2^64 numbers.
//
// Below 3317044064679887385961981 every prime is proved. From there on it is one that passes the Baillie-PSW
// test.
#pragma once

#include "sievekit/files.hpp"
#include "sievekit/gaps.hpp"
#include "sievekit/iterator.hpp"

namespace sievekit::wide {

using Listing = BasicListing<uint128>;
using Gap = BasicGap<uint128>;
using GapListing = BasicGapListing<uint128>;
using FileInfo = BasicFileInfo<uint128>;
using PrimeFile = BasicPrimeFile<uint128>;
using PrimeIterator = BasicPrimeIterator<uint128>;

SIEVEKIT_API bool is_prime(checked::WideWhole n) noexcept;
SIEVEKIT_API void is_prime(std::span<const uint128> numbers, std::span<bool> out, const Options& options = {});
SIEVEKIT_API uint128 next_prime(checked::WideLimit x);
SIEVEKIT_API uint128 prev_prime(checked::WideWhole x);
SIEVEKIT_API uint128 nth_prime_after(checked::Whole n, checked::WideLimit x, const Options& options = {});
SIEVEKIT_API uint128 nth_prime_before(checked::Whole n, checked::WideWhole x, const Options& options = {});
SIEVEKIT_API Planned<uint128> plan_nth_prime_after(checked::Whole n, checked::WideLimit x,
                                                   const Options& options = {});
SIEVEKIT_API Planned<uint128> plan_nth_prime_before(checked::Whole n, checked::WideWhole x,
                                                    const Options& options = {});

SIEVEKIT_API std::vector<uint128> factor(checked::WideWhole n);
SIEVEKIT_API BasicFactorisations<uint128> factor_each(std::span<const uint128> numbers,
                                                      const Options& options = {});
SIEVEKIT_API void write_each_factored(std::span<const uint128> numbers, FactorStyle style, const Output& output,
                                      const Options& options = {});

/// Numbers that arrive in batches, as from a pipe. The rows of a batch are written before its visit returns.
struct NumberStream {
  using Visitor = std::function<void(std::span<const uint128> batch)>;

  std::function<void(const Visitor& visit)> for_each_batch;
  uint128 largest = ~uint128{0};  ///< A bound on them, if one is known.
};

SIEVEKIT_API void write_each_factored(const NumberStream& numbers, FactorStyle style, const Output& output,
                                      const Options& options = {});

SIEVEKIT_API std::uint64_t count_primes(checked::WideWhole start, checked::WideLimit stop,
                                        const Options& options = {});
SIEVEKIT_API WideSum sum_primes(checked::WideWhole start, checked::WideLimit stop, const Options& options = {});
SIEVEKIT_API std::uint64_t count_matches(const Pattern& pattern, checked::WideWhole start,
                                         checked::WideLimit stop, const Options& options = {});
SIEVEKIT_API WideSum sum_matches(const Pattern& pattern, checked::WideWhole start, checked::WideLimit stop,
                                 const Options& options = {});
SIEVEKIT_API Planned<std::uint64_t> plan_count_matches(const Pattern& pattern, checked::WideWhole start,
                                                       checked::WideLimit stop, const Options& options = {});
SIEVEKIT_API Planned<WideSum> plan_sum_matches(const Pattern& pattern, checked::WideWhole start,
                                               checked::WideLimit stop, const Options& options = {});
SIEVEKIT_API void count_every(const Pattern& pattern, checked::WideWhole start, checked::WideLimit stop,
                              checked::Whole step,
                              const std::function<void(uint128 x, std::uint64_t count)>& visit,
                              const Options& options = {});

SIEVEKIT_API void count_by_residue(const Pattern& pattern, checked::WideWhole start, checked::WideLimit stop,
                                   checked::Whole modulus, const CountVisitor& visit,
                                   const Options& options = {});
SIEVEKIT_API void write_counts_by_residue(const Pattern& pattern, checked::WideWhole start,
                                          checked::WideLimit stop, checked::Whole modulus, const Output& output,
                                          const Options& options = {});
SIEVEKIT_API Planned<void> plan_write_counts_by_residue(const Pattern& pattern, checked::WideWhole start,
                                                        checked::WideLimit stop, checked::Whole modulus,
                                                        const Output& output, const Options& options = {});

SIEVEKIT_API std::vector<uint128> primes(checked::WideWhole start, checked::WideLimit stop,
                                         const Options& options = {});
SIEVEKIT_API std::vector<uint128> first_primes(checked::Whole n, checked::WideWhole start,
                                               const Options& options = {});
SIEVEKIT_API std::vector<uint128> matches(const Pattern& pattern, checked::WideWhole start,
                                          checked::WideLimit stop, const Options& options = {});

/// A block has the members of whole matches. With forms it has only each match's n.
SIEVEKIT_API void for_each_prime_block(checked::WideWhole start, checked::WideLimit stop,
                                       const OffsetVisitor& visit, const Options& options = {});
SIEVEKIT_API void for_each_match_block(const Pattern& pattern, checked::WideWhole start,
                                       checked::WideLimit stop, const OffsetVisitor& visit,
                                       const Options& options = {});
SIEVEKIT_API void for_each_match_block(const Listing& listing, const OffsetVisitor& visit,
                                       const Options& options = {});

SIEVEKIT_API Forecast forecast_matches(const Listing& listing, const Options& options = {});
SIEVEKIT_API void write_primes(const Listing& listing, const Output& output, const Options& options = {});
SIEVEKIT_API Planned<void> plan_write_primes(const Listing& listing, const Output& output,
                                             const Options& options = {});
SIEVEKIT_API Listing shard(const Listing& listing, checked::Whole index, checked::Whole count);

using GapVisitor = std::function<void(const Gap&)>;

SIEVEKIT_API void for_each_gap(checked::WideWhole start, checked::WideLimit stop, checked::Whole least,
                               const GapVisitor& visit, const Options& options = {});
SIEVEKIT_API void for_each_record_gap(checked::WideWhole start, checked::WideLimit stop,
                                      const GapVisitor& visit, const Options& options = {});
SIEVEKIT_API void for_each_first_gap(checked::WideWhole start, checked::WideLimit stop, const GapVisitor& visit,
                                     const Options& options = {});
SIEVEKIT_API void for_each_gap(const GapListing& listing, const GapVisitor& visit, const Options& options = {});
SIEVEKIT_API std::map<std::uint64_t, std::uint64_t> gap_histogram(checked::WideWhole start,
                                                                  checked::WideLimit stop,
                                                                  const Options& options = {});
SIEVEKIT_API void write_gaps(const GapListing& listing, const Output& output, const Options& options = {});
SIEVEKIT_API Planned<void> plan_write_gaps(const GapListing& listing, const Output& output,
                                           const Options& options = {});
SIEVEKIT_API GapListing shard_gaps(const GapListing& listing, checked::Whole index, checked::Whole count);

}  // namespace sievekit::wide
