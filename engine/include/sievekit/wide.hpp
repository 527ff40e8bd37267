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
SIEVEKIT_API Planned<uint128> plan_nth_prime_after(checked::Whole n, checked::WideLimit x,
                                                   const Options& options = {});
SIEVEKIT_API Planned<uint128> plan_nth_prime_before(checked::Whole n, checked::WideWhole x,
                                                    const Options& options = {});

SIEVEKIT_API std::vector<uint128> factor(checked::WideWhole n);
SIEVEKIT_API BasicFactorisations<uint128> factor_each(std::span<const uint128> numbers,
                                                      const Options& options = {});
SIEVEKIT_API void write_each_factored(std::span<const uint128> numbers, FactorStyle style, const Output& output,
                                      const Options& options = {});

/// For all the primes, the pattern is {}.
SIEVEKIT_API Planned<std::uint64_t> plan_count_matches(const Pattern& pattern, checked::WideWhole start,
                                                       checked::WideLimit stop, const Options& options = {});
SIEVEKIT_API Planned<WideSum> plan_sum_matches(const Pattern& pattern, checked::WideWhole start,
                                               checked::WideLimit stop, const Options& options = {});
SIEVEKIT_API void count_by_residue(const Pattern& pattern, checked::WideWhole start, checked::WideLimit stop,
                                   checked::Whole modulus, const CountVisitor& visit,
                                   const Options& options = {});
/// What that visits, as rows of text, csv, json, jsonl or npy.
SIEVEKIT_API Planned<void> plan_write_counts_by_residue(const Pattern& pattern, checked::WideWhole start,
                                                        checked::WideLimit stop, checked::Whole modulus,
                                                        const Output& output, const Options& options = {});

/// A block has the members of whole matches. With forms it has only each match's n.
SIEVEKIT_API void for_each_match_block(const Pattern& pattern, checked::WideWhole start,
                                       checked::WideLimit stop, const OffsetVisitor& visit,
                                       const Options& options = {});

/// For a listing of any kind but a histogram.
SIEVEKIT_API void for_each_gap(const GapListing& listing, const std::function<void(const Gap&)>& visit,
                               const Options& options = {});
SIEVEKIT_API std::map<std::uint64_t, std::uint64_t> gap_histogram(checked::WideWhole start,
                                                                  checked::WideLimit stop,
                                                                  const Options& options = {});
SIEVEKIT_API Planned<void> plan_write_gaps(const GapListing& listing, const Output& output,
                                           const Options& options = {});

SIEVEKIT_API Planned<void> plan_write_primes(const Listing& listing, const Output& output,
                                             const Options& options = {});
SIEVEKIT_API Listing shard(const Listing& listing, checked::Whole index, checked::Whole count);

}  // namespace sievekit::wide
