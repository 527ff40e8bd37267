// What the blocked sieve works on: an arithmetic progression, dealt into planes by a wheel.
//
// Term t is the number residue + modulus * t. A plane holds a bit for each term of one residue class modulo the
// wheel: row i of plane r is term wheel * i + r. So within a plane the multiples of a prime p lie p bits apart.
// Only the planes that the wheel's primes leave alive are sieved.
//
// To sieve all primes, the modulus is 1, so that term t is the number t. A pattern adds offsets: term t is
// crossed off if a sieving prime divides its number plus any offset.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/range.hpp"
#include "kernels/kernels.hpp"
#include "sievekit/patterns.hpp"

namespace sievekit::detail {

// The wheel takes its primes from these, in order.
inline constexpr std::array<u32, 7> kWheelPrimes{2, 3, 5, 7, 11, 13, 17};

// The 32-bit words that a plane of so many rows takes, rounded up to kPlaneStep bytes.
constexpr size_t plane_words(u64 rows) { return round_up(rows, u64{8} * kPlaneStep) / 32; }

// The words from one plane to the next. The extra cache line keeps them from sharing cache sets.
constexpr size_t plane_spacing(u64 rows) { return plane_words(rows) + 16; }

constexpr Range rows_of(Range terms, u64 wheel) { return {terms.first / wheel, terms.last / wheel}; }

struct Progression {
  static constexpr std::array<u64, 1> kNoOffsets{0};

  u64 modulus = 1;
  u64 residue = 0;                            // below the modulus
  std::span<const u64> offsets = kNoOffsets;  // ascending from 0

  [[nodiscard]] bool is_plain() const { return modulus == 1 && offsets.size() == 1; }
  [[nodiscard]] u64 number(u64 term) const { return residue + modulus * term; }

  // The terms whose numbers lie in the range.
  [[nodiscard]] Range terms(Range numbers) const;

  // Bit t is set if the prime crosses off the terms congruent to t. The prime is below 64, and does not divide
  // the modulus.
  [[nodiscard]] u64 crossed_terms(u32 prime) const;

  // False if some prime always divides a member. That member must then be the prime itself, so only a tiny
  // first member or the first positive term can match.
  [[nodiscard]] bool is_admissible() const;
};

// The admissible shapes of a pattern, of which there are at most two. A null pattern is every prime.
class Shapes {
 public:
  explicit Shapes(const Pattern* pattern);
  [[nodiscard]] std::span<const Progression> all() const { return {shapes_.data(), size_}; }

 private:
  std::array<Progression, 2> shapes_{};
  size_t size_ = 0;
};

struct Planes {
  Planes(const Progression& of, u32 first_primes);

  Progression progression;
  u32 wheel_primes;  // as in Blocking
  u32 wheel = 1;
  std::vector<u32> residues{0};  // one for each plane, ascending
};

}  // namespace sievekit::detail
