// One block of the formula in inversion.hpp: the running sums of f, and the terms that fall among them.
#pragma once

#include <cmath>

#include "base/range.hpp"
#include "machine/buffer.hpp"
#include "primes/formula/tallies.hpp"

namespace sievekit::detail::inline tables_layer {

// The numbers that are coprime to 6: how many there are up to n, and the one that has so many before it.
constexpr u64 coprimes_up_to(u64 n) { return n / 6 * 2 + (n % 6 >= 1 ? 1 : 0) + (n % 6 == 5 ? 1 : 0); }
constexpr u64 coprime_after(u64 count) { return 3 * count + 1 + count % 2; }

// F from the start of a block. Sum is i32 for values from -1 to 1, and otherwise i128.
template <class Sum>
class RunningSums {
 public:
  explicit RunningSums(const Kernels& kernels) : kernels_(kernels) {}

  void reset(Range range) {
    range_ = range;
    sums_.room(range.size() + 1)[0] = 0;
  }

  // The values come in order.
  template <class Value>
  void append(u64 first, std::span<Value> values) {
    Sum* const sums = &sums_[first - range_.first];
    if constexpr (kHasKernels && std::is_same_v<Value, i8>) {
      kernels_.running_sums(values, sums);
    } else {
      for (size_t i = 0; i < values.size(); ++i) sums[i + 1] = sums[i] + static_cast<Sum>(values[i]);
    }
  }

  [[nodiscard]] Range range() const { return range_; }
  [[nodiscard]] u128 total() const { return static_cast<u128>(sums_[range_.size()]); }

  // Of the n above `skipped`, those up to here are taken one by one. A grouped term costs about as much as one
  // of those, and only a third of the numbers are an n, so the two kinds then cost the same.
  static u64 split_for(u64 v, u64 skipped) {
    return std::max(saturating_cast(std::sqrt(2.5 * real(v))), skipped);
  }

  // The part of the sum of F(v / n) over n > `skipped` that this block gives.
  [[nodiscard]] Part<u128> terms(u64 v, u64 skipped) const {
    const u64 split = split_for(v, skipped);
    const Range direct = Range{v / (range_.last + 1) + 1, v / range_.first} & Range{skipped + 1, split};
    Part<u128> part;
    if (!direct.empty()) part = direct_terms(v, coprimes_up_to(direct.first - 1), coprimes_up_to(direct.last));

    const size_t grouped = range_.up_to(v / (split + 1)).size();
    if (grouped != 0)
      part.total += grouped_terms(v, grouped) - static_cast<u128>(sums_[grouped]) * coprimes_up_to(split);
    return part;
  }

 private:
  static constexpr bool kHasKernels = std::is_same_v<Sum, i32>;

  // For the n from coprime_after(begin) up to, and without, coprime_after(end).
  [[nodiscard]] Part<u128> direct_terms(u64 v, u64 begin, u64 end) const {
    const u64 origin = range_.first - 1;
    if constexpr (kHasKernels) {
      if (v < kMaxQuotientDividend)
        return {static_cast<u128>(kernels_.sum_at_quotients(sums_.data(), origin, v, begin, end - begin)),
                end - begin};
    }
    u128 total = 0;
    for (u64 index = begin; index < end; ++index)
      total += static_cast<u128>(sums_[quotient(v, coprime_after(index)) - origin]);
    return {total, end - begin};
  }

  // For the block's first `count` numbers k: f(k) times how many n there are up to v / k.
  [[nodiscard]] u128 grouped_terms(u64 v, size_t count) const {
    if constexpr (kHasKernels) {
      if (v < kMaxQuotientDividend)
        return static_cast<u128>(kernels_.sum_coprime_counts(sums_.data(), range_.first, count, v));
    }
    u128 total = 0;
    for (size_t i = 0; i < count; ++i)
      total += static_cast<u128>(sums_[i + 1] - sums_[i]) * coprimes_up_to(quotient(v, range_.first + i));
    return total;
  }

  // Below 2^53 a division of doubles is exact, and on many processors far quicker.
  static u64 quotient(u64 v, u64 n) {
    if (v >> 53 != 0) return v / n;
    return static_cast<u64>(
        static_cast<i64>(static_cast<double>(static_cast<i64>(v)) / static_cast<double>(static_cast<i64>(n))));
  }

  const Kernels& kernels_;
  Range range_{};
  Buffer<Sum> sums_;
};

}  // namespace sievekit::detail::inline tables_layer
