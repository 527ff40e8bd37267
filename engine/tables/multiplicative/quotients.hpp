// The distinct values of floor(x / k), of which there are about 2 sqrt(x). Dividing one of them gives another,
// so the sums of a function up to each are all that a Dirichlet convolution needs.
#pragma once

#include "base/math.hpp"

namespace sievekit::detail::inline tables_layer {

// Below this, a quotient of doubles is rounded down to the right integer, and so is the product of n + 1/2 and
// a reciprocal. On many processors either is far quicker than a division of words.
inline constexpr u64 kExactInDoubles = u64{1} << 50;

inline double as_double(u64 n) { return static_cast<double>(static_cast<i64>(n)); }
inline u64 rounded_down(double n) { return static_cast<u64>(static_cast<i64>(n)); }

inline u64 quick_quotient(u64 n, u64 divisor) {
  return n < kExactInDoubles ? rounded_down(as_double(n) / as_double(divisor)) : n / divisor;
}

// They are numbered in ascending order from 0, which stands for itself. Up to the root, a quotient is its
// number.
class Quotients {
 public:
  explicit Quotients(u64 x) : x_(x), root_(isqrt(x)), size_(root_ + 1 + x / (root_ + 1)) {}

  [[nodiscard]] u64 x() const { return x_; }
  [[nodiscard]] u64 root() const { return root_; }
  [[nodiscard]] u64 size() const { return size_; }

  [[nodiscard]] u64 operator[](u64 index) const {
    return index <= root_ ? index : quick_quotient(x_, size_ - index);
  }

  // That of the least quotient that is n or more, for n up to x.
  [[nodiscard]] u64 index_of(u64 n) const { return n <= root_ ? n : size_ - quick_quotient(x_, n); }

 private:
  u64 x_;
  u64 root_;
  u64 size_;
};

}  // namespace sievekit::detail::inline tables_layer
