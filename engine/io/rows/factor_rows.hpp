// Turns factorisations into rows, such as "360: 2 2 2 3 3 5" or "360: 2^3 3^2 5".
#pragma once

#include <array>
#include <cstring>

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
  // The punctuation around a prime. It is short, so one store writes it.
  struct Mark {
    explicit Mark(std::string_view text) : size(text.copy(padded.data(), padded.size())) {}

    char* put(char* out) const {
      std::memcpy(out, padded.data(), padded.size());
      return out + size;
    }

    std::array<char, 4> padded{};
    size_t size;
  };

  template <class Word>
  char* put_primes(char* out, std::span<const Word> primes) const;
  template <class Word>
  char* put_exponents(char* out, std::span<const Word> primes) const;

  FactorStyle style_;
  RowFormat format_;
  Mark before_first_prime_;
  Mark before_next_prime_;
  Mark after_prime_;
};

}  // namespace sievekit::detail::inline io_layer
