// Running totals over a mod-30 bitmap. Counts gives each number the weight 1, and Sums the weight n; the
// formula is written once for both, and for the residue classes of class_tally.hpp. Totals wrap around in their
// type, in which the final result is exact.
#pragma once

#include "kernels/sieve/prime_rank.hpp"
#include "machine/buffer.hpp"

namespace sievekit::detail::inline primes_layer {

// Outside the kernels there may be no instruction for this, and std::popcount is then a call into a library.
constexpr u64 ones_in(u64 word) {
  const u64 in_pairs = word - (word >> 1 & 0x5555555555555555);
  const u64 in_fours = (in_pairs & 0x3333333333333333) + (in_pairs >> 2 & 0x3333333333333333);
  const u64 in_bytes = (in_fours + (in_fours >> 4)) & 0x0F0F0F0F0F0F0F0F;
  return in_bytes * 0x0101010101010101 >> 56;
}

// The total of some leaves as far as one bitmap shows it. What lies before the bitmap counts `weight` times.
template <class Value>
struct Part {
  Value total = 0;
  Value weight = 0;

  void add(const Part& other, const Value& times) {
    total += times * other.total;
    weight += times * other.weight;
  }
};

// What follows from a Tally's weight and up_to, where a total is one number.
template <class Tally, class Value>
class PlainTally {
 public:
  // A tally of the same kind, with no bitmap.
  [[nodiscard]] Tally fresh() const { return Tally(kernels_); }
  // How many totals a Value has.
  [[nodiscard]] size_t columns() const { return 1; }

  void add_weight(Value& total, u64 n) const { total += Tally::weight(n); }
  void add_leaf(Value& total, u64 v, u64 d) const {
    total += Tally::weight(d) * static_cast<const Tally*>(this)->up_to(v);
  }

 protected:
  explicit PlainTally(const Kernels& kernels) : kernels_(kernels) {}

  const Kernels& kernels_;
};

class Counts : public PlainTally<Counts, u64> {
 public:
  using Value = u64;
  static constexpr u64 kBytesPerWord = 4;
  static Value weight(u64 /*n*/) { return 1; }

  explicit Counts(const Kernels& kernels) : PlainTally(kernels) {}

  // The words are a multiple of RankedBits::kWordsAtOnce, and must last as long as they are asked about.
  void tally(std::span<const u64> words, u64 origin) {
    bits_ = {words.data(), before_.room(words.size()), origin};
    total_ = kernels_.rank_words(words, before_.data());
  }

  [[nodiscard]] const RankedBits& bits() const { return bits_; }
  [[nodiscard]] Value total() const { return total_; }

  [[nodiscard]] Value up_to(u64 n) const {
    const u64 word = (n - bits_.origin) / RankedBits::kWidth;
    return before_[word] + ones_in(bits_.words[word] & kBitsUpTo[(n - bits_.origin) % RankedBits::kWidth]);
  }

  // The same for any other bitmap, word by word.
  [[nodiscard]] Value weigh(std::span<const u64> words, u64 origin, u64 n) const {
    const u64 whole = (n - origin) / RankedBits::kWidth;
    const u64 last = words[whole] & kBitsUpTo[(n - origin) % RankedBits::kWidth];
    return kernels_.count_ones({reinterpret_cast<const u8*>(words.data()), whole * sizeof(u64)}) +
           ones_in(last);
  }

  // The same for a bitmap from 0 that repeats with this period.
  [[nodiscard]] Value up_to(u64 n, u64 period) const { return n / period * total_ + up_to(n % period); }

  // The sum of weight(d) * up_to(n / d). The second form is as Kernels::sum_signed_ranks.
  [[nodiscard]] Part<Value> leaves(u64 n, Divisors divisors) const {
    return {kernels_.sum_ranks(bits_, n, divisors), divisors.count};
  }
  [[nodiscard]] Part<Value> leaves(u64 n, Divisors divisors, const i16* least, u32 prime) const {
    const auto [sum, signs] = kernels_.sum_signed_ranks(bits_, n, divisors, least, prime);
    return {static_cast<u64>(sum), static_cast<u64>(signs)};
  }

 private:
  RankedBits bits_{};
  Buffer<u32> before_;
  u64 total_ = 0;
};

class Sums : public PlainTally<Sums, u128> {
 public:
  using Value = u128;
  static constexpr u64 kBytesPerWord = 16;
  static Value weight(u64 n) { return n; }

  explicit Sums(const Kernels& kernels) : PlainTally(kernels) {}

  void tally(std::span<const u64> words, u64 origin);
  [[nodiscard]] Value total() const { return sum_of(all_); }
  [[nodiscard]] Value up_to(u64 n) const { return sum_of(running_up_to(n)); }

  [[nodiscard]] static Value weigh(std::span<const u64> words, u64 origin, u64 n);
  [[nodiscard]] Value up_to(u64 n, u64 period) const;
  [[nodiscard]] Part<Value> leaves(u64 n, Divisors divisors, const i16* least = nullptr, u32 prime = 0) const;

 private:
  // Some numbers of the bitmap.
  struct Running {
    u64 count = 0;
    u64 offsets = 0;  // their sum, from the origin

    [[nodiscard]] Running with(u64 word, WordTally tally) const {
      return {count + tally.count, offsets + tally.offsets + tally.count * word * RankedBits::kWidth};
    }
  };

  [[nodiscard]] Running running_up_to(u64 n) const;
  [[nodiscard]] Value sum_of(Running numbers) const {
    return u128{bits_.origin} * numbers.count + numbers.offsets;
  }

  RankedBits bits_{};       // without its counts
  Buffer<Running> before_;  // each word
  Running all_;
};

}  // namespace sievekit::detail::inline primes_layer
