// Gaps between neighbouring primes. A gap belongs to a range if both its primes do.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "sievekit/output.hpp"

namespace sievekit {

template <class Number>
struct BasicGap {
  Number prime;  ///< The prime that opens it.
  std::uint64_t size;

  bool operator==(const BasicGap&) const = default;
};

using Gap = BasicGap<std::uint64_t>;

using GapVisitor = std::function<void(const Gap&)>;

/// Each gap of `least` or more, in order, on the calling thread.
SIEVEKIT_API void for_each_gap(checked::Whole start, checked::Limit stop, checked::Whole least,
                               const GapVisitor& visit, const Options& options = {});

/// Each gap that is larger than all before it in the range, in order, on the calling thread.
SIEVEKIT_API void for_each_record_gap(checked::Whole start, checked::Limit stop, const GapVisitor& visit,
                                      const Options& options = {});

/// The first gap of each size in the range, in the order of their primes, on the calling thread.
SIEVEKIT_API void for_each_first_gap(checked::Whole start, checked::Limit stop, const GapVisitor& visit,
                                     const Options& options = {});

/// How often each size occurs.
SIEVEKIT_API std::map<std::uint64_t, std::uint64_t> gap_histogram(checked::Whole start, checked::Limit stop,
                                                                  const Options& options = {});

enum class GapKind { records, at_least, first_of_each_size, histogram };

/// Which gaps are meant: those of one of the four functions above.
template <class Number>
struct BasicGapListing {
  using Kind = GapKind;

  Number start = 0;
  Number stop = 0;
  Kind kind = Kind::records;
  std::uint64_t least = 1;  ///< For Kind::at_least.
  bool with_merit = false;  ///< Adds a column: the gap divided by the natural logarithm of its prime.
};

using GapListing = BasicGapListing<std::uint64_t>;

/// For a listing of any kind but a histogram.
SIEVEKIT_API void for_each_gap(const GapListing& listing, const GapVisitor& visit, const Options& options = {});

/// Part `index` (from 1) of `count`, which has the gaps that begin in it. Records and first gaps have no
/// shards.
SIEVEKIT_API GapListing shard_gaps(const GapListing& listing, checked::Whole index, checked::Whole count);

/// As rows of text, csv, tsv, json, jsonl or npy.
SIEVEKIT_API void write_gaps(const GapListing& listing, const Output& output, const Options& options = {});
SIEVEKIT_API Planned<void> plan_write_gaps(const GapListing& listing, const Output& output,
                                           const Options& options = {});

}  // namespace sievekit
