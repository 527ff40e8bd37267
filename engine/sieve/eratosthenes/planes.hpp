// What the blocked sieve works on: an arithmetic progression, dealt into planes by a wheel.
//
// Term t is the number residue + modulus * t. A plane holds a bit for each term of one residue class modulo the
// wheel: row i of plane r is term wheel * i + r. So within a plane the multiples of a prime p lie p bits apart.
// Only the planes that the wheel's primes leave alive are sieved.
//
// To sieve all primes, the modulus is 1, so that term t is the number t. A pattern adds offsets: term t is
// crossed off if a sieving prime divides its number plus any offset. A form a n + b is the offset b / a, modulo
// each prime.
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
inline constexpr u32 kMaxWheel = 510510;

// The 32-bit words that a plane of so many rows takes, rounded up to kPlaneStep bytes.
constexpr size_t plane_words(u64 rows) { return round_up(rows, u64{8} * kPlaneStep) / 32; }

// The words from one plane to the next. The extra cache line keeps them from sharing cache sets.
constexpr size_t plane_spacing(u64 rows) { return plane_words(rows) + 16; }

constexpr Range rows_of(Range terms, u64 wheel) { return {terms.first / wheel, terms.last / wheel}; }

struct Progression {
  static constexpr std::array<u64, 1> kNoOffsets{0};

  u64 modulus = 1;
  u64 residue = 0;                            // below the modulus
  std::span<const u64> offsets = kNoOffsets;  // ascending from 0; all 0 with forms
  std::span<const LinearForm> forms{};        // of each member, if they are forms

  // One for each shape of the pattern.
  static std::vector<Progression> of(const Pattern& pattern);

  [[nodiscard]] bool is_plain() const { return modulus == 1 && offsets.size() == 1; }
  [[nodiscard]] u64 number(u64 term) const { return residue + modulus * term; }

  // A member of the match that begins at n, or 0 if it would be negative. n is at most last_first().
  [[nodiscard]] u64 member(size_t index, u64 n) const {
    if (forms.empty()) return n + offsets[index];
    return static_cast<u64>(std::max<i128>(static_cast<i128>(u128{multiplier(index)} * n) + addend(index), 0));
  }
  [[nodiscard]] u64 largest_member(u64 n) const;
  [[nodiscard]] u64 multiplier(size_t index) const { return forms.empty() ? 1 : forms[index].multiplier; }
  [[nodiscard]] i128 addend(size_t index) const {
    return forms.empty() ? i128{offsets[index]} : forms[index].addend;
  }

  // The largest sieving prime that a member needs, in the matches that begin up to n.
  [[nodiscard]] u64 root_of(size_t index, u64 n) const { return isqrt(member(index, n)); }
  // The largest n for which a member is at most `limit`, or 0.
  [[nodiscard]] u64 last_with_member_up_to(size_t index, u64 limit) const;
  // The largest n whose members all fit 64 bits.
  [[nodiscard]] u64 last_first() const;

  // The c for which the prime divides the member just when it divides n + c. If it never does, that is 0, as
  // for the first member.
  [[nodiscard]] u64 offset_modulo(size_t index, u32 prime) const;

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
  // The wheel has these primes, and may have higher powers of them.
  Planes(const Progression& of, u32 first_primes, u32 wheel_size);

  Progression progression;
  u32 wheel_primes;  // as in Blocking
  u32 wheel = 1;
  std::vector<u32> residues{0};  // one for each plane, ascending
};

}  // namespace sievekit::detail
