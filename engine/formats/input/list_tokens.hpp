// The words and numbers of a list of primes, with what stands between them.
#pragma once

#include <memory>
#include <vector>

#include "formats/input/text_input.hpp"

namespace sievekit::detail {

struct Token {
  // `spoiled` stands where a number should: NaN, #DIV/0!, digits of another script. No title has one.
  enum class Kind { number, word, spoiled, line_end, end };

  Kind kind;
  u64 line = 0;
  u64 value = 0;
  std::string text{};           // of a word
  const char* doubt = nullptr;  // why a word that looks like a number was not taken for one

  size_t cell = 0;             // the commas, semicolons, tabs and bars before it on its line
  bool after_opening = false;  // a bracket of this kind stands between it and the token before
  bool after_closing = false;
  bool may_be_grouped = false;  // it is three digits, straight after a comma

  [[nodiscard]] bool is_number() const { return kind == Kind::number; }
  [[nodiscard]] bool ends_line() const { return kind >= Kind::line_end; }

  // A word that cannot be a damaged number.
  [[nodiscard]] bool is_prose() const;
};

// Separators, comments and the wrappers of programming languages are skipped.
class ListTokens {
 public:
  // In a list of matches, a dash may stand between two members.
  ListTokens(TextInput& input, bool dash_separates) : input_(input), dash_separates_(dash_separates) {}

  // A token stays valid until it has been dropped or taken.
  const Token& ahead(size_t distance) {
    while (waiting_ <= distance) read_one_more();
    return *ring_[(first_ + distance) & (ring_.size() - 1)];
  }
  void drop(size_t count) {
    ahead(count - (count != 0 ? 1 : 0));
    first_ += count;
    waiting_ -= count;
  }
  Token take() {
    Token token = ahead(0);
    drop(1);
    return token;
  }
  [[nodiscard]] bool has_read_ahead() const { return waiting_ != 0; }

  // The tokens from `first` to the end of their line, but no more than kLongestLine.
  static constexpr size_t kLongestLine = 256;
  size_t line_size(size_t first);

  // The first token from `first` on that is not the end of a line, looking no further than kLongestLine.
  size_t skip_empty_lines(size_t first);

  [[noreturn]] void refuse(u64 line, const std::string& cause) const { input_.refuse_at(line, cause); }
  [[noreturn]] void refuse_word(const Token& token) const;

 private:
  void read_one_more();
  bool read_plain(Token& token);
  Token read();
  std::optional<Token> word(bool after_comma);
  std::optional<Token> quoted();
  std::optional<Token> comment();
  void skip_block_comment(std::string_view start);
  [[nodiscard]] bool separates(char c) const;

  TextInput& input_;
  bool dash_separates_;
  std::vector<std::unique_ptr<Token>> ring_;  // its size is a power of two
  size_t first_ = 0;
  size_t waiting_ = 0;
  size_t cell_ = 0;
  bool after_number_ = false;
};

}  // namespace sievekit::detail
