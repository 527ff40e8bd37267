// Whole numbers as lists have them. Unlike the command line's numbers, they are never expressions.
#pragma once

#include <string>
#include <string_view>

#include "kernels/types.hpp"

namespace sievekit::detail::inline prime_files_layer {

struct Numeral {
  enum class Kind {
    word,      // no number at all
    doubtful,  // a number, but not certainly a whole one of 128 bits
    whole,
    typed,  // a whole number with the suffix of a type, as in 7UL
  };

  Kind kind = Kind::word;
  u128 value = 0;
  const char* fault = "is not a number";  // why it cannot be a member, unless it is whole

  [[nodiscard]] bool is_whole() const { return kind == Kind::whole; }
  [[nodiscard]] bool is_numeric() const { return is_whole() || kind == Kind::doubtful; }
};

// Reads 1009, 0x3F1, 1_009, "1,009", "1 009", and floats that show every digit, such as 1.009e+03.
Numeral read_numeral(std::string_view text);

// Whether the text is like the 009 of "1,009" or "1 009". In a list that is padded with zeros, the number
// before it has a leading zero too.
bool may_be_digit_group(std::string_view text, std::string_view before);

// "'TEXT' is not a number", or whatever else is wrong with it.
std::string numeral_fault(std::string_view text);

}  // namespace sievekit::detail::inline prime_files_layer
