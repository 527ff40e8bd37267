// The words and numbers of a list of primes, whatever stands between them.
#pragma once

#include "formats/input/text_input.hpp"

namespace sievekit::detail {

struct Token {
  // `spoiled` stands where a number should: NaN, #DIV/0!, digits of another script. No title has one.
  enum class Kind { number, word, spoiled, line_end, end };

  Kind kind;
  u64 line;
  u64 value = 0;
  std::string text{};   // of a word
  std::string doubt{};  // why a word that looks like a number was not taken for one
};

class ListTokens {
 public:
  explicit ListTokens(TextInput& input) : input_(input) {}

  // Separators and # comments are skipped.
  Token next();

 private:
  Token classify(std::string_view text, bool after_comma, u64 line);
  Token quoted(u64 line);
  Token comment(u64 line);

  TextInput& input_;
};

}  // namespace sievekit::detail
