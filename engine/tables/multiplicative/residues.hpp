// Arithmetic modulo any number below 2^63. A residue is stored in a Word, which is 32 bits for a modulus below
// 2^31.
#pragma once

#include <algorithm>

#include "base/math.hpp"

namespace sievekit::detail::inline tables_layer {

template <class Word>
class Residues {
 public:
  explicit Residues(u64 modulus) : modulus_(static_cast<Word>(modulus)) {}

  [[nodiscard]] Word of(i128 n) const {
    const auto rest = static_cast<i64>(n % i128{modulus_});
    return static_cast<Word>(rest < 0 ? rest + static_cast<i64>(modulus_) : rest);
  }

  [[nodiscard]] Word of_word(u64 n) const { return static_cast<Word>(n % modulus_); }

  // The top bit shows that a difference has wrapped. Even the oldest vector instructions can do it this way.
  [[nodiscard]] Word sub(Word a, Word b) const {
    const Word difference = a - b;
    return difference + (modulus_ & (0 - (difference >> (8 * sizeof(Word) - 1))));
  }
  [[nodiscard]] Word add(Word a, Word b) const { return sub(a, modulus_ - b); }

  [[nodiscard]] Word mul(u64 a, u64 b) const {
    if constexpr (sizeof(Word) < sizeof(u64)) return static_cast<Word>(a * b % modulus_);
    return static_cast<Word>(u128{a} * b % modulus_);
  }

  [[nodiscard]] Word power(u64 base, u64 exponent) const {
    Word result = of(1);
    for (const u64 reduced = base % modulus_; exponent != 0; --exponent) result = mul(result, reduced);
    return result;
  }

  // One factor of many products, which then need no division (Shoup).
  struct Factor {
    u64 value;
    u64 scaled;  // value * 2^64 / modulus
  };

  [[nodiscard]] Factor factor(Word value) const {
    return {value, static_cast<u64>((u128{value} << 64) / modulus_)};
  }

  [[nodiscard]] Word mul(Factor a, Word b) const {
    const u64 rest = a.value * b - static_cast<u64>(u128{a.scaled} * b >> 64) * modulus_;
    return static_cast<Word>(std::min(rest, rest - modulus_));
  }

  // A sum of products, which is kept below modulus * 2^64.
  void add_product(u128& sum, Word a, Word b) const {
    if constexpr (sizeof(Word) < sizeof(u64)) {
      sum += u64{a} * b;
    } else {
      sum += u128{a} * b;
      const auto high = static_cast<u64>(sum >> 64);
      sum = u128{std::min(high, high - modulus_)} << 64 | static_cast<u64>(sum);
    }
  }

  [[nodiscard]] Word of_sum(u128 sum) const { return static_cast<Word>(sum % modulus_); }

 private:
  Word modulus_;
};

}  // namespace sievekit::detail::inline tables_layer
