// The hard leaves, whose phi(v, b - 1) is read off a sieve of the numbers up to x / y.
//
// In each segment the primes are crossed off one at a time, and the segment is counted again after each. That
// takes one pass of vector population counts in L1, after which every leaf costs the same few instructions.
// High up, most primes have hardly a leaf in a segment, and for those the count follows the crossing off
// instead.
//
// A task knows phi only from its own start. So it returns, for each prime, its own count and the weight of its
// leaves, and the counts of the tasks before it are added in order.
#pragma once

#include "base/array.hpp"
#include "primes/formula/group_totals.hpp"
#include "primes/formula/leaf_tables.hpp"

namespace sievekit::detail::inline primes_layer {

// The largest p that has hard leaves at or above `low`.
inline u64 last_hard_prime(u64 x, u64 y, u64 low) {
  return std::max(isqrt(y), std::min({y, isqrt(isqrt(x)), isqrt(x / std::max<u64>(low, 1))}));
}

// Where the prime m of p's leaves stops being hard. Up to sqrt(y), all leaves count as hard.
inline u64 last_hard_factor(u64 x, u64 y, u64 p) { return p * p <= y ? y : std::min(y, x / p / p / p); }

// The divisors d for which n / d lies in the range.
inline Range divisors_for(u64 n, Range quotients) {
  return {n / (quotients.last + 1) + 1, n / std::max<u64>(quotients.first, 1)};
}

template <class Tally>
class HardLeaves {
 public:
  using Value = typename Tally::Value;

  struct Result {
    Value total = 0;
    Array<Value> phi;  // for each prime above 17
    Array<Value> weights;
  };

  // With its running counts, a segment of this size stays in L1.
  static size_t segment_words(const Tuning& tuning) {
    return std::min<size_t>(round_up(tuning.tile_bytes / 16, RankedBits::kWordsAtOnce), 8192);
  }

  HardLeaves(Job& job, const LeafTables& tables, const Tally& model)
      : job_(job),
        tables_(tables),
        tally_(model.fresh()),
        margin_(round_up(ceil_div(last_hard_prime(tables.x, tables.y, 0), sizeof(u64)), kGroupWords)),
        memory_(segment_words(job.tuning()) + 2 * margin_),
        groups_(tally_, segment_words(job.tuning()), margin_) {
    std::fill_n(memory_.data(), memory_.size(), 0);
  }

  // The range begins and ends with a word of the bitmap.
  void run(Range range, Result& result) {
    const size_t count = primes_from(range.first).count;
    result.total = {};
    result.phi.assign(count, {});
    result.weights.assign(count, {});
    ends_.assign(count, kMax64);
    const Partition segments(range, segment_words(job_.tuning()) * RankedBits::kWidth);
    for (u64 index = 0; index < segments.count(); ++index) {
      sieve(segments[index], result);
      job_.poll();
    }
  }

 private:
  [[nodiscard]] Divisors primes_from(u64 low) const {
    return tables_.primes_in({kLastPeriodicPrime + 1, last_hard_prime(tables_.x, tables_.y, low)});
  }

  void sieve(Range segment, Result& result) {
    const std::span words(memory_.data() + margin_, words_for(segment.size()));
    const std::span bytes(reinterpret_cast<u8*>(words.data()), segment.size() / 30);
    std::fill_n(words.data(), segment_words(job_.tuning()), 0);  // so a short segment has zeros after it too
    for (size_t done = 0, from = segment.first % kPhiPeriod / 30; done < bytes.size(); from = 0) {
      const size_t count = std::min<u64>(bytes.size() - done, kPhiPeriod / 30 - from);
      std::memcpy(&bytes[done], reinterpret_cast<const u8*>(periodic_bits().data()) + from, count);
      done += count;
    }
    const Divisors primes = primes_from(segment.first);
    const auto add_leaves = [&](size_t b, const auto& totals) {
      const u32 p = primes.values[b];
      if (const Range factors = factors_of(p, segment); !factors.empty()) {
        Part<Value> part;
        part.add(leaves(totals, p, factors, ends_[b]), tally_.weight(p));
        result.total += part.total + part.weight * result.phi[b];
        result.weights[b] += part.weight;
      }
      result.phi[b] += totals.total();
    };
    const u64 first_sparse = first_sparse_prime(segment);
    size_t b = 0;
    for (; b < primes.count && primes.values[b] < first_sparse; ++b) {
      tally_.tally(words, segment.first);
      add_leaves(b, tally_);
      cross_off(primes.values[b], segment.first / 30, bytes, [](i64, u32, bool) {});
    }
    if (b == primes.count) return;
    tally_.tally(words, segment.first);
    groups_.start(words, segment.first);
    for (; b < primes.count; ++b) {
      add_leaves(b, groups_);
      groups_.follow(
          [&](const auto& cleared) { cross_off(primes.values[b], segment.first / 30, bytes, cleared); });
    }
  }

  // From this prime on, group totals are quicker than counting the segment again. A prime's multiples and the
  // factors m of its leaves both fall as 1 / p. The prices are in words counted, as measured on Zen 3.
  [[nodiscard]] u64 first_sparse_prime(Range segment) const {
    constexpr double kPerMultiple = 4;
    constexpr double kPerFactor = 20;
    const double multiples = real(segment.size()) / 30 * 8;
    const double factors = real(divisors_for(tables_.x, segment).size());
    return saturating_cast((kPerMultiple * multiples / real(tally_.columns()) + kPerFactor * factors) /
                           real(words_for(segment.size())));
  }

  // The m of p's leaves in the segment.
  [[nodiscard]] Range factors_of(u32 p, Range segment) const {
    const u64 y = tables_.y;
    return divisors_for(tables_.x / p, segment) &
           Range{std::max<u64>(p, y / p) + 1, last_hard_factor(tables_.x, y, p)};
  }

  // `end` follows the composites down from one segment to the next.
  template <class Totals>
  Part<Value> leaves(const Totals& totals, u32 p, Range factors, size_t& end) const {
    const u64 y = tables_.y;
    const u64 n = tables_.x / p;
    Part<Value> part = totals.leaves(n, tables_.primes_in(factors));
    if (u64{p} * p > y) return part;
    const Composites& composites = tables_.composites_above(p);
    const std::span<const u32> all = composites.list.values();
    if (end == kMax64) end = static_cast<size_t>(std::ranges::upper_bound(all, factors.last) - all.begin());
    size_t begin = end;
    while (begin >= 16 && all[begin - 16] >= factors.first) begin -= 16;
    while (begin != 0 && all[begin - 1] >= factors.first) --begin;
    part.add(totals.leaves(n, composites.list.between(begin, end), composites.least.data() + begin, p),
             Value{0} - 1);
    end = begin;
    return part;
  }

  // Eight multiples in each turn of p bytes. The first turn and the last run over into the margins.
  template <class Cleared>
  static void cross_off(u32 p, u64 first_byte, std::span<u8> bytes, const Cleared& cleared) {
    std::array<u32, 8> offsets;
    std::array<u8, 8> masks;
    for (size_t j = 0; j < 8; ++j) {
      offsets[j] = p * kResidues30[j] / 30;
      masks[j] = static_cast<u8>(~kMask30[p * kResidues30[j] % 30]);
    }
    const u8* const end = bytes.data() + bytes.size();
    for (u8* turn = bytes.data() - first_byte % p; turn < end; turn += p) {
#pragma GCC unroll 8
      for (size_t j = 0; j < 8; ++j) {
        const u8 before = turn[offsets[j]];
        const auto after = static_cast<u8>(before & masks[j]);
        turn[offsets[j]] = after;
        cleared(turn + offsets[j] - bytes.data(), p * kResidues30[j] % 30, before != after);
      }
    }
  }

  Job& job_;
  const LeafTables& tables_;
  Tally tally_;
  size_t margin_;  // words on each side of the segment
  Buffer<u64> memory_;
  GroupTotals<Tally> groups_;
  Array<size_t> ends_;
};

}  // namespace sievekit::detail::inline primes_layer
