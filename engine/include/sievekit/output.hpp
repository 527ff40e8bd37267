// Writing primes as text or binary, to a callback or safely to a file.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "sievekit/patterns.hpp"

namespace sievekit {

/// Where encoded results go. The bytes do not depend on Options.
struct Output {
  /// A file, which gets this name only when it is whole and synced. Devices and FIFOs are written in place.
  std::string path{};
  /// Used if there is no path: receives the bytes in order, on the calling thread. It may throw to end the job.
  std::function<void(std::string_view bytes)> writer{};
  /// text, csv, tsv, json, jsonl, bfile, u32, u64, npy or primes. If empty, the path's extension decides, or
  /// else it is text. A path that ends in .gz, .gzip or .zst is compressed.
  std::string format{};
  /// Replace a file that exists, and start over if an unfinished one does.
  bool force = false;
  /// Continue an unfinished file of the same job, if there is one. A finished one is checked, and left as it
  /// is.
  bool resume = false;
  /// If not 0, write numbered files of at most this many bytes, after any compression. For lists of primes and
  /// matches.
  std::uint64_t split = 0;
  /// For a list of primes as a b-file: the index of its first row, if that is not 1.
  std::optional<std::uint64_t> first_index{};

  struct Range {
    uint128 start;
    uint128 stop;
  };
  /// If the job is a shard of another: the range of that. The columns of all its shards then have the same
  /// types.
  std::optional<Range> whole_range{};
};

/// Says that a listing is part `index` of the `count` that cover another.
template <class Number>
struct BasicShard {
  Number whole_start;
  Number whole_stop;
  std::uint64_t index;
  std::uint64_t count;
};

/// Which primes, or matches of a pattern, to write.
template <class Number>
struct BasicListing {
  Number start = 0;
  Number stop = ~Number{0};
  Pattern pattern{};
  /// Only the first so many. Throws ErrorKind::not_found if the range has fewer.
  std::optional<std::uint64_t> count{};
  /// Set by shard(). A file then gets a manifest, and the rows of a b-file are numbered from the whole's start.
  std::optional<BasicShard<Number>> shard{};
};

using Listing = BasicListing<std::uint64_t>;

/// Sieves and encodes in parallel, and writes in order, in memory that does not grow with the output.
SIEVEKIT_API void write_primes(const Listing& listing, const Output& output, const Options& options = {});

SIEVEKIT_API Planned<void> plan_write_primes(const Listing& listing, const Output& output,
                                             const Options& options = {});

/// The matches of a listing, as the function of this name in patterns.hpp visits them.
SIEVEKIT_API void for_each_match_block(const Listing& listing, const BlockVisitor& visit,
                                       const Options& options = {});

/// What count_by_residue visits, as rows of text, csv, tsv, json, jsonl or npy.
SIEVEKIT_API void write_counts_by_residue(const Pattern& pattern, checked::Whole start, checked::Limit stop,
                                          checked::Whole modulus, const Output& output,
                                          const Options& options = {});
SIEVEKIT_API Planned<void> plan_write_counts_by_residue(const Pattern& pattern, checked::Whole start,
                                                        checked::Limit stop, checked::Whole modulus,
                                                        const Output& output, const Options& options = {});

/// Whether a repeated factor is written as "2 2 2" or as "2^3".
enum class FactorStyle { repeats, exponents };

/// Factors the numbers in parallel, and writes a row for each as text, csv, tsv, json or jsonl. It cannot be
/// resumed.
SIEVEKIT_API void write_each_factored(std::span<const std::uint64_t> numbers, FactorStyle style,
                                      const Output& output, const Options& options = {});

/// Part `index` (from 1) of `count` disjoint parts of equal width that together make up the listing. The counts
/// and sums of their ranges add up.
SIEVEKIT_API Listing shard(const Listing& listing, checked::Whole index, checked::Whole count);

/// What can be said of a search before it begins.
struct Forecast {
  /// By the conjecture of Hardy and Littlewood. With a count, it is that, unless the range should have fewer.
  double matches = 0;
  double seconds = 0;  ///< By the planner's prices, which can be out by a factor of three.
  /// 0 for a pattern that is admissible. Otherwise this prime divides a member of every would-be match.
  std::uint64_t forbidding_prime = 0;
};

SIEVEKIT_API Forecast forecast_matches(const Listing& listing, const Options& options = {});

}  // namespace sievekit
