// The classes of terms, modulo a large wheel, in which a shape can have a match. There can be trillions, so
// none is stored.
//
// By the Chinese remainder theorem, a class is a sum of one value for each of the wheel's primes. The sums over
// a few of the primes are the *inner* classes, which are listed. Those over the others are the *outer* classes,
// which are worked out from their numbers. Each class is an outer one plus an inner one.
#pragma once

#include "sieve/eratosthenes/planes.hpp"
#include "sieve/patterns/search_layout.hpp"

namespace sievekit::detail::inline sieve_layer {

// The kernels multiply by parts of 20 bits, of which the search takes three.
inline constexpr u64 kMaxSearchWheel = u64{1} << 60;

u64 product_of(PrimeSet primes);

// The strips that a plane needs to cover so many terms. An outer and an inner class can add up to more than the
// wheel, so each plane begins a row early.
inline u64 strips_per_plane(u64 terms, u64 wheel) { return ceil_div(ceil_div(terms, wheel) + 1, kStripRows); }

struct ClassSplit {
  ClassSplit(const Progression& shape, PrimeSet wheel_primes);

  PrimeSet inner_primes = 0;
  u64 inner = 1;  // these two are numbers of classes
  u64 outer = 1;
};

class WheelClasses {
 public:
  WheelClasses(const Progression& shape, PrimeSet wheel_primes);

  // All of these are below the wheel.
  [[nodiscard]] std::span<const u64> inner() const { return inner_; }
  [[nodiscard]] u64 outer_count() const { return outer_count_; }
  [[nodiscard]] u64 outer(u64 number) const;

 private:
  u64 wheel_;
  std::vector<u64> inner_{0};
  u64 outer_count_ = 1;
  std::vector<std::vector<u64>> outer_values_;  // for each of their primes
};

}  // namespace sievekit::detail::inline sieve_layer
