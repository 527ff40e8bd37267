// What the classic programs share: each holds every number from 0 in memory, and runs on one thread.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/estimates.hpp"
#include "sieve/sieve.hpp"

namespace sievekit::detail {

// Refuses a classic program's arrays before they are allocated.
inline void fit_classic(const Request& request, u64 bytes) {
  request.job.fit(request.user + Footprint{bytes, kSegmentBytes}, 1,
                  std::string(request.job.algorithm()) + ", which unlike auto holds every number up to " +
                      std::to_string(request.range.last) + ",");
}

// Adapts a classic program. `Table(job, n)` runs it; `Table::bytes(n)` is its memory.
template <class Table>
class ClassicSieve final : public Sieve {
 public:
  explicit ClassicSieve(const Request& request) : job_(request.job), range_(request.range) {
    fit_classic(request, Table::bytes(range_.last));
  }

  Batch next_batch() override {
    if (table_) return {};
    table_.emplace(job_, range_.last);
    return {pieces().count(), 1};
  }

  Segment segment(u64 index, unsigned /*lane*/) override {
    const Range range = pieces()[index];
    const Segment segment = Segment::blank(range, bits_.room(kSegmentBytes));
    table_->visit(range, [&](u64 prime) { segment.add(prime); });
    return segment;
  }

  static u64 count(const Request& request) {
    fit_classic(request, Table::bytes(request.range.last));
    return Table(request.job, request.range.last).count(request.range);
  }

 private:
  [[nodiscard]] Pieces pieces() const {
    return {range_, 30 * std::min<u64>(job_.tuning().block_bytes, kSegmentBytes), 30};
  }

  Job& job_;
  Range range_;
  std::optional<Table> table_;
  Buffer<u8> bits_;
};

// The table of a program that fills an array of primes, which is 32-bit where that is enough.
// `Program::run(job, n, primes)` needs a byte a number besides.
template <class Program>
class PrimeArray {
 public:
  PrimeArray(Job& job, u64 n) {
    if (n >= kMax32) primes_ = std::vector<u64>();
    std::visit(
        [&](auto& primes) {
          primes.reserve(most_primes({0, n}));
          Program::run(job, n, primes);
        },
        primes_);
  }

  static u64 bytes(u64 n) {
    return saturating_add(n, saturating_mul(most_primes({0, n}), n >= kMax32 ? 8 : 4));
  }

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

// Runs body(first, last) over 2 to n in growing pieces, and reports progress between them, so that the
// classic loops themselves stay as the textbook has them.
template <class Body>
void in_classic_steps(Job& job, u64 n, const Body& body) {
  for (u64 first = 2; first <= n;) {
    const u64 last = std::min(n, first + std::min<u64>(first / 8, 1U << 20));
    body(first, last);
    job.advance(last - first + 1);
    first = last + 1;
  }
}

}  // namespace sievekit::detail
