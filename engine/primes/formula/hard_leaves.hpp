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
#include "primes/formula/hard_primes.hpp"

namespace sievekit::detail::inline primes_layer {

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

  HardLeaves(Job& job, const LeafTables& tables, std::span<const HardPrime> primes, const Tally& model)
      : job_(job),
        tables_(tables),
        primes_(primes),
        tally_(model.fresh()),
        margin_(round_up(ceil_div(last_hard_prime(tables.x, tables.y, 0), sizeof(u64)), kGroupWords)),
        memory_(segment_words(job.tuning()) + 2 * margin_),
        groups_(tally_, segment_words(job.tuning()), margin_) {
    std::fill_n(memory_.data(), memory_.size(), 0);
  }

  // The range begins and ends with a word of the bitmap.
  void run(Range range, Result& result) {
    const size_t count = primes_from(range.first).size();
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
  [[nodiscard]] std::span<const HardPrime> primes_from(u64 low) const {
    const u64 last = last_hard_prime(tables_.x, tables_.y, low);
    return {primes_.begin(), std::ranges::upper_bound(primes_, last, {}, &HardPrime::value)};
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
    const MarginedBits bits{segment.first / 30, bytes.size(), words};
    const std::span<const HardPrime> primes = primes_from(segment.first);
    const auto add_leaves = [&](size_t b, const auto& totals) {
      if (const Range factors = primes[b].factors_in(segment); !factors.empty()) {
        Part<Value> part;
        part.add(leaves(totals, primes[b], factors, ends_[b]), tally_.weight(primes[b].value()));
        result.total += part.total + part.weight * result.phi[b];
        result.weights[b] += part.weight;
      }
      result.phi[b] += totals.total();
    };
    const u64 first_sparse = first_sparse_prime(segment);
    size_t b = 0;
    for (; b < primes.size() && primes[b].value() < first_sparse; ++b) {
      tally_.tally(words, segment.first);
      add_leaves(b, tally_);
      primes[b].cross_off(job_.kernels(), bits);
    }
    if (b == primes.size()) return;
    tally_.tally(words, segment.first);
    groups_.start(words, segment.first);
    for (; b < primes.size(); ++b) {
      add_leaves(b, groups_);
      groups_.follow([&](const auto& cleared) { primes[b].cross_off_each(bits, cleared); });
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

  // `end` follows the composites down from one segment to the next.
  template <class Totals>
  Part<Value> leaves(const Totals& totals, const HardPrime& prime, Range factors, size_t& end) const {
    const u64 y = tables_.y;
    const u32 p = prime.value();
    const u64 n = prime.dividend();
    Part<Value> part = totals.leaves(n, tables_.primes_in(factors));
    if (u64{p} * p > y) return part;
    const Composites& composites = tables_.composites_above(p);
    const std::span<const u32> all(composites.values.data(), composites.values.size());
    if (end == kMax64) end = static_cast<size_t>(std::ranges::upper_bound(all, factors.last) - all.begin());
    size_t begin = end;
    while (begin >= 16 && all[begin - 16] >= factors.first) begin -= 16;
    while (begin != 0 && all[begin - 1] >= factors.first) --begin;
    const Divisors divisors{all.data() + begin, nullptr, end - begin};
    part.add(totals.leaves(n, divisors, composites.least.data() + begin, p), Value{0} - 1);
    end = begin;
    return part;
  }

  Job& job_;
  const LeafTables& tables_;
  std::span<const HardPrime> primes_;
  Tally tally_;
  size_t margin_;  // words on each side of the segment
  Buffer<u64> memory_;
  GroupTotals<Tally> groups_;
  Array<size_t> ends_;
};

}  // namespace sievekit::detail::inline primes_layer
