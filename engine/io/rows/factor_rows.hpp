// Turns factorisations into rows, such as "360: 2 2 2 3 3 5" or "360: 2^3 3^2 5".
#pragma once

#include "io/rows/row_format.hpp"

namespace sievekit::detail::inline io_layer {

class FactorRows {
 public:
  // No number is above `largest`.
  FactorRows(const Output& output, FactorStyle style, u128 largest);

  [[nodiscard]] const RowFormat& format() const { return format_; }

  // The characters of a number of this size and of its factors, on average.
  [[nodiscard]] u64 likely_digits(u128 n) const;

  // The primes ascend, with repeats.
  template <class Word>
  void append(Bytes& bytes, Word n, std::span<const Word> primes) const;

 private:
  template <class Word>
  char* put_primes(char* out, std::span<const Word> primes) const;
  template <class Word>
  char* put_exponents(char* out, std::span<const Word> primes) const;

  FactorStyle style_;
  RowFormat format_;
  RowFormat::ItemPunctuation around_prime_;
};

}  // namespace sievekit::detail::inline io_layer
