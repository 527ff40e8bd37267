// What the tuned sieve works on: an arithmetic progression, dealt into planes by a wheel.
//
// Term t is the number residue + modulus * t. Row i of plane c is term wheel * i + c, so within a plane every
// prime is a plain stride. Only the planes that the wheel's primes leave alive are sieved. All the primes are
// the progression 0, 1, 2, ...; a prime tuplet adds offsets, each of which must escape every sieving prime.
#pragma once

#include <array>
#include <vector>

#include "base/range.hpp"

namespace sievekit::detail {

struct Progression {
  u64 modulus = 1;
  u64 residue = 0;              // below the modulus; residue + offset is coprime to it for every offset
  std::vector<u64> offsets{0};  // ascending from 0

  [[nodiscard]] u64 number(u64 term) const { return residue + modulus * term; }

  // The terms whose numbers lie in the range.
  [[nodiscard]] Range terms(Range numbers) const;

  // The terms, modulo a prime that does not divide the modulus, that the prime strikes.
  [[nodiscard]] std::vector<u32> struck_terms(u32 prime) const;
};

// The wheel takes its primes from these, in order.
inline constexpr std::array<u32, 7> kWheelPrimes{2, 3, 5, 7, 11, 13, 17};

struct Planes {
  Progression progression;
  u32 wheel = 1;
  std::vector<u32> classes{0};  // ascending
  size_t turns = 0;             // how many of kWheelPrimes are in the wheel or the modulus

  // The planes of all primes, for a primorial.
  static Planes of_primes(u32 wheel);

  // The same progression with one more prime in the wheel.
  [[nodiscard]] Planes turned() const;
  [[nodiscard]] bool can_turn() const { return turns < kWheelPrimes.size(); }

  [[nodiscard]] Range rows(Range terms) const { return {terms.first / wheel, terms.last / wheel}; }

  // Which of `rows` (not empty) hold one of `terms` in this plane, counted from the first: [begin, end).
  struct Span {
    u32 begin;
    u32 end;
  };
  [[nodiscard]] Span live_rows(Range rows, u32 plane_class, Range terms) const;
};

}  // namespace sievekit::detail
