// What the blocked sieve works on: an arithmetic progression, dealt into planes by a wheel.
//
// Term t is the offset residue + modulus * t. A plane holds a bit for each term of one residue class modulo the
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

#include "base/frame.hpp"
#include "base/range.hpp"
#include "kernels/kernels.hpp"
#include "sievekit/patterns.hpp"

namespace sievekit::detail::inline sieve_layer {

// The wheel takes its primes from these, in order.
inline constexpr std::array<u32, 7> kWheelPrimes{2, 3, 5, 7, 11, 13, 17};
inline constexpr u32 kMaxWheel = Frame::kAlignment;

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

  Frame frame{};  // in which the residue and every n below are offsets

  // One for each shape of the pattern; and the one of its residue class alone.
  static std::vector<Progression> of(const Pattern& pattern, Frame frame = {});
  static Progression class_of(const Pattern& pattern, Frame frame);

  [[nodiscard]] bool is_plain() const { return modulus == 1 && offsets.size() == 1; }
  [[nodiscard]] u64 number(u64 term) const { return residue + modulus * term; }

  // A member of the match that begins at n, or 0 if it would be negative. n is not beyond last_first().
  [[nodiscard]] u128 member(size_t index, u64 n) const {
    const u128 product = frame.number(n) * multiplier(index);
    return addend(index) < 0 && product < static_cast<u128>(-addend(index)) ? 0 : product + addend(index);
  }
  [[nodiscard]] u128 largest_member(u64 n) const;
  [[nodiscard]] u64 multiplier(size_t index) const { return forms.empty() ? 1 : forms[index].multiplier; }
  [[nodiscard]] i128 addend(size_t index) const {
    return forms.empty() ? i128{offsets[index]} : forms[index].addend;
  }

  // The member less the origin, modulo 2^64, which is how a run of matches has it. Only a form can wrap.
  [[nodiscard]] u64 member_offset(size_t index, u64 n) const { return frame.offset(member(index, n)); }

  // The largest sieving prime that a member needs, in the matches that begin up to n.
  [[nodiscard]] u64 root_of(size_t index, u64 n) const { return wide_isqrt(member(index, n)); }

  // These two are numbers, not offsets: the largest first member for which another is at most `limit`, or 0;
  // and for which all are.
  [[nodiscard]] u128 last_with_member_up_to(size_t index, u128 limit) const;
  [[nodiscard]] u128 last_first(u128 limit) const;

  // The number of term 0, modulo a divisor.
  [[nodiscard]] u64 first_modulo(u64 divisor) const {
    const u128 small = frame.is_wide() ? frame.origin % divisor + residue : residue;
    return static_cast<u64>(small < divisor ? small : small % divisor);
  }

  // Whether a member is just the first one in a plane further on. All then share one table of sieving primes.
  // The kernels take residues below 2^20.
  [[nodiscard]] bool members_are_shifts() const {
    return modulus == 1 && forms.empty() && offsets.back() < (u64{1} << 20) - kMaxWheel;
  }
  // The members that have tables of their own, and the shifts with which each table is used.
  [[nodiscard]] size_t tabled_members() const { return members_are_shifts() ? 1 : offsets.size(); }
  [[nodiscard]] std::span<const u64> shifts() const { return members_are_shifts() ? offsets : kNoOffsets; }

  // Whether every prime divides term 0, so that no table need say where its multiples begin.
  [[nodiscard]] bool starts_at_zero() const { return members_are_shifts() && !frame.is_wide(); }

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
  [[nodiscard]] bool is_admissible() const { return forbidding_divisor() == 1; }
  // A product of such primes.
  [[nodiscard]] u64 forbidding_divisor() const;
};

// The admissible shapes of a pattern. A null pattern is every prime.
class Shapes {
 public:
  Shapes(const Pattern* pattern, Frame frame);
  [[nodiscard]] std::span<const Progression> all() const {
    return is_plain_ ? std::span(&plain_, 1) : std::span<const Progression>(shapes_);
  }

 private:
  bool is_plain_;
  Progression plain_;  // which spares a small call the vector
  std::vector<Progression> shapes_;
};

// The blocked sieve gives so many shapes planes of their own.
inline constexpr size_t kMaxPlaneShapes = 2;

struct Planes {
  // The wheel has these primes, and may have higher powers of them.
  Planes(const Progression& of, u32 first_primes, u32 wheel_size);

  Progression progression;
  u32 wheel_primes;  // as in Blocking
  u32 wheel = 1;
  std::vector<u32> residues{0};  // one for each plane, ascending
};

}  // namespace sievekit::detail::inline sieve_layer
