// The form in which every variant hands over its primes.
#pragma once

#include <bit>
#include <span>

#include "base/function_ref.hpp"
#include "base/range.hpp"
#include "kernels/kernels.hpp"
#include "kernels/sieve/wheel30.hpp"
#include "machine/buffer.hpp"

namespace sievekit::detail::inline sieve_layer {

// No segment's bitmap is larger, which bounds the memory of whatever is made from one.
inline constexpr u64 kSegmentBytes = 256 * kKiB;

using NumbersVisitor = FunctionRef<void(std::span<const u64> numbers)>;

// The primes of a range as a mod-30 bitmap (see kernels/wheel30.hpp). It has no bits for 2, 3 and 5: they
// belong to the segment if the range contains them. Bits outside the range are clear.
class Segment {
 public:
  Segment() = default;

  // Takes over bytes_for(range) bytes, and clears the bits that are outside the range or stand for 1.
  Segment(Range range, u8* bits);

  // The same with every bit clear, to be filled with `add`.
  static Segment blank(Range range, u8* bits);

  // Asks `is_prime` about each number of the range that has a bit.
  template <class IsPrime>
  static Segment pack(Range range, Buffer<u8>& memory, const IsPrime& is_prime) {
    const u64 size = bytes_for(range);
    u8* const bits = memory.room(size);
    for (u64 byte = 0, base = round_down(range.first, 30); byte < size; ++byte, base += 30) {
      u32 value = 0;
      for (u32 bit = 0; bit < 8; ++bit) {
        const u64 n = base + kResidues30[bit];  // may wrap in the last byte, whose spare bits are then cleared
        if (range.contains(n)) value |= (is_prime(n) ? 1U : 0U) << bit;
      }
      bits[byte] = static_cast<u8>(value);
    }
    return {range, bits};
  }

  static u64 bytes_for(Range range) { return range.last / 30 - range.first / 30 + 1; }

  [[nodiscard]] Range range() const { return range_; }
  [[nodiscard]] u64 origin() const { return round_down(range_.first, 30); }
  [[nodiscard]] std::span<u8> bits() const { return bits_; }

  // For n in the range.
  void add(u64 n) const { bits_[n / 30 - range_.first / 30] |= kMask30[n % 30]; }
  void remove(u64 n) const { bits_[n / 30 - range_.first / 30] &= static_cast<u8>(~kMask30[n % 30]); }
  [[nodiscard]] bool has(u64 n) const {
    return n == 2 || n == 3 || n == 5 || (bits_[n / 30 - range_.first / 30] & kMask30[n % 30]) != 0;
  }

  // The least and the greatest number that has its bit set in a byte, which is not 0.
  [[nodiscard]] u64 first_in(size_t byte) const {
    return origin() + 30 * byte + kResidues30[std::countr_zero(bits_[byte])];
  }
  [[nodiscard]] u64 last_in(size_t byte) const {
    return origin() + 30 * byte + kResidues30[7 - std::countl_zero(bits_[byte])];
  }

  [[nodiscard]] u64 count(const Kernels& kernels) const;

  // The primes come in runs small enough for L1; `out` must have room for kMaxPerRun. A run may be empty.
  static constexpr size_t kMaxPerRun = 8 * kExtractBytes + 3;
  [[nodiscard]] size_t runs() const { return ceil_div(bits_.size(), kExtractBytes); }
  size_t extract(const Kernels& kernels, size_t run, u64* out) const;

  // Like that, but writes 16-bit offsets from the run's origin, and may write up to kOverrun more.
  // Where it can, a planner cuts segments at whole multiples of this, so that a consumer that works in pieces
  // of a fixed size gets whole ones.
  static constexpr u64 kGridBytes = 32 * kKiB;

  static constexpr u64 kRunWidth = 30 * kExtractBytes;
  size_t extract(const Kernels& kernels, size_t run, u16* out) const;

  // Writes all the primes, which must fit the type.
  void copy_to(const Kernels& kernels, u64* out) const;
  void copy_to(const Kernels& kernels, u32* out) const;

  // Visits each run that is not empty.
  void visit(const Kernels& kernels, NumbersVisitor visitor) const;

 private:
  template <class T>
  size_t bitless_primes(size_t run, T* out) const;
  [[nodiscard]] std::span<const u8> bytes_of(size_t run) const;

  Range range_ = Range::none();
  std::span<u8> bits_;
};

}  // namespace sievekit::detail::inline sieve_layer
