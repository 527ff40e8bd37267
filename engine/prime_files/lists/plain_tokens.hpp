// Cuts the lines of a plain list into numbers, brackets and words.
#pragma once

#include <vector>

#include "io/text/text_input.hpp"
#include "prime_files/lists/numeral.hpp"

namespace sievekit::detail::inline prime_files_layer {

struct Token {
  enum class Kind {
    text,       // a number or a word, as `numeral` says
    label,      // what stands before a colon or an equals sign
    type_name,  // a word that touches an opening bracket
    opening,
    closing,
  };

  Kind kind;
  std::string text{};
  Numeral numeral{};
};

// A line, or a piece of a very long one.
struct TokenLine {
  std::vector<Token> tokens;
  u64 number = 0;
  bool is_continuation = false;  // it is not the line's first piece
  bool is_cut = false;           // it is not the last
};

class PlainTokens {
 public:
  // In a list of matches a dash separates too, as in "3 - 5".
  PlainTokens(TextInput& input, bool dash_separates) : input_(input), dash_separates_(dash_separates) {}

  // Reads the next line that has tokens. False at the end.
  bool read(TokenLine& line);

  [[nodiscard]] u64 comment_lines() const { return comment_lines_; }

 private:
  [[nodiscard]] bool separates(char c) const;
  void read_word(TokenLine& line);

  TextInput& input_;
  bool dash_separates_;
  bool is_inside_line_ = false;
  u64 comment_lines_ = 0;
};

}  // namespace sievekit::detail::inline prime_files_layer
