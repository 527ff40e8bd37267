// What the classic programs share: each holds every number from 0 in memory, and runs on one thread.
#pragma once

#include <algorithm>
#include <variant>
#include <vector>

#include "base/estimates.hpp"
#include "sieve/registry.hpp"

namespace sievekit::detail::inline sieve_layer {

// Adapts a classic program. `Table(job, n)` runs it, and `Table::bytes(n)` is its memory.
template <class Table>
class ClassicSieve final : public BitmapSieve {
 public:
  static SievePlan plan(const Query& query, const Resources& machine) {
    const u64 width = 30 * std::min<u64>(machine.tuning.block_bytes, kSegmentBytes);
    SieveStage stage = plain_stage(query, machine, "a classic sieve, which holds every number from 0",
                                   {Table::bytes(query.firsts().last)}, 1, width);
    if (query.only_counts() && !stage.filtered) stage.segments = {stage.range, kMax64};
    stage.phases = {{"read the array", stage.segments.count()}};  // the program reports its own progress
    return {stage};
  }

  ClassicSieve(Job& job, const Query& /*query*/, const SieveStage& stage)
      : BitmapSieve(job), table_(job, stage.range.last) {}

  Segment segment(const SegmentTask& task) override {
    const Segment segment = Segment::blank(task.range, bits_.room(kSegmentBytes));
    table_.visit(task.range, [&](u64 prime) { segment.add(prime); });
    return segment;
  }

  u64 count(const SegmentTask& task) override { return table_.count(task.range); }

 private:
  Table table_;
  Buffer<u8> bits_;
};

template <class Table>
constexpr Variant classic_variant(const char* name, const char* summary) {
  return {name, summary, false, ClassicSieve<Table>::plan, open_sieve<ClassicSieve<Table>>};
}

// The table of a program that fills an array of primes, which is 32-bit where that is enough.
// `Program::run(job, n, primes)` needs a byte a number besides.
template <class Program>
class PrimeArray {
 public:
  PrimeArray(Job& job, u64 n) {
    if (n >= kMax32) primes_ = std::vector<u64>();
    std::visit(
        [&](auto& primes) {
          primes.reserve(max_primes({0, n}));
          Program::run(job, n, primes);
        },
        primes_);
  }

  static u64 bytes(u64 n) { return saturating_add(n, saturating_mul(max_primes({0, n}), n >= kMax32 ? 8 : 4)); }

  [[nodiscard]] u64 count(Range range) const {
    return std::visit([&](const auto& primes) { return within(primes, range).size(); }, primes_);
  }

  template <class Visit>
  void visit(Range range, const Visit& visitor) const {
    std::visit([&](const auto& primes) { std::ranges::for_each(within(primes, range), visitor); }, primes_);
  }

 private:
  template <class T>
  static std::span<const T> within(const std::vector<T>& primes, Range range) {
    return {std::lower_bound(primes.begin(), primes.end(), range.first),
            std::upper_bound(primes.begin(), primes.end(), range.last)};
  }

  std::variant<std::vector<u32>, std::vector<u64>> primes_;
};

// Runs body(first, last) over 2 to n in growing parts, and reports progress between them, so that the
// classic loops themselves stay as the textbook has them.
template <class Body>
void in_classic_steps(Job& job, u64 n, const Body& body) {
  job.expect(n);
  for (u64 first = 2; first <= n;) {
    const u64 last = std::min(n, first + std::min<u64>(first / 8, 1U << 20));
    body(first, last);
    job.advance(last - first + 1);
    first = last + 1;
  }
}

}  // namespace sievekit::detail::inline sieve_layer
