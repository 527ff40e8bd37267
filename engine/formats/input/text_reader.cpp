// Reads lists of primes as they are found in the wild: titles above, a remark below, and between them numbers
// in any layout that ascends along the lines, or a b-file's numbered rows. It guesses nothing that could change
// the list: what could be read two ways is refused, with its line.
#include <algorithm>
#include <deque>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "formats/input/list_tokens.hpp"
#include "formats/input/reader.hpp"
#include "kernels/kernels.hpp"

namespace sievekit::detail {
namespace {

using Kind = Token::Kind;

bool is_prime_number(const Token& token) {
  u64 n = token.value;
  if (token.kind != Kind::number || n < 11 || n % 2 == 0)
    return token.kind == Kind::number && (n == 2 || n == 3 || n == 5 || n == 7);
  return portable_kernels().keep_primes({&n, 1}) == 1;
}

class ListParser {
 public:
  ListParser(const File& file, bool numbered) : input_(file), tokens_(input_), numbered_(numbered) {
    skip_titles();
    numbered_ = numbered_ || looks_numbered();
  }

  [[nodiscard]] u64 bytes_read() const { return input_.bytes_read(); }

  std::optional<u64> next() {
    if (numbered_) {
      const auto index = number(true);
      if (!index) return std::nullopt;
      if (previous_ != 0 && *index != index_ + 1) {
        input_.refuse_at(line_,
                         formatted("row {} follows row {}, so one is missing or misplaced", *index, index_));
      }
      index_ = *index;
    }
    const auto value = number(!numbered_);
    if (!value) return std::nullopt;
    if (*value <= previous_ || *value < 2) {
      input_.refuse_at(line_, formatted("{} (a list ascends along its lines, and its commas separate numbers)",
                                        order_fault(previous_, *value)));
    }
    if (numbered_ && ahead(0).kind != Kind::line_end && ahead(0).kind != Kind::end) {
      input_.refuse_at(line_, "a numbered row has more than an index and a prime");
    }
    return previous_ = *value;
  }

 private:
  static constexpr size_t kLongestTitle = 64;  // words
  static constexpr int kMaxTitles = 30;

  const Token& ahead(size_t distance) {
    while (waiting_.size() <= distance) waiting_.push_back(tokens_.next());
    return waiting_[distance];
  }

  Token take() {
    if (waiting_.empty()) return tokens_.next();
    Token token = std::move(waiting_.front());
    waiting_.pop_front();
    return token;
  }

  // The tokens from `first` to the end of their line, up to a limit.
  size_t line_size(size_t first) {
    size_t size = 0;
    while (size < kLongestTitle && ahead(first + size).kind < Kind::line_end) ++size;
    return size;
  }

  [[noreturn]] void refuse_word(const Token& token) const {
    input_.refuse_at(token.line, formatted("{} {}", quote(token.text),
                                           token.doubt.empty() ? "is not a number" : token.doubt));
  }

  // A title has a word that does not begin with a digit. If it also reads as part of the list, it is refused.
  void skip_titles() {
    const auto is_title_word = [](const Token& token) {
      return token.kind == Kind::word && !is_digit(token.text[0]) &&
             (token.text.size() < 2 || !is_digit(token.text[1]) || (token.text[0] | ' ') >= 'a');
    };
    for (int titles = 0;; ++titles) {
      while (ahead(0).kind == Kind::line_end) take();
      const size_t size = line_size(0);
      const auto end = waiting_.begin() + static_cast<i64>(size);
      const auto word = std::find_if(waiting_.begin(), end, is_title_word);
      if (word == end ||
          std::any_of(waiting_.begin(), end, [](const Token& token) { return token.kind == Kind::spoiled; }))
        return;
      size_t primes = 0;
      for (size_t i = 0; i < size && primes < 3; ++i) primes = is_prime_number(waiting_[i]) ? primes + 1 : 0;
      if (primes == 3 || is_prime_number(waiting_[0]) || (size == 2 && primes == 1)) {
        input_.refuse_at(word->line, formatted("{} stands among primes, so this may be a title or part of the "
                                               "list; if it is a title, put # before it",
                                               quote(word->text)));
      }
      if (titles == kMaxTitles || size == kLongestTitle ||
          printable(word->text).find("\\x0") != std::string::npos)
        refuse_word(*word);
      waiting_.erase(waiting_.begin(), end);
    }
  }

  // Two numbers a line, of which the first count up by one. Of primes, only 2 and 3 could do that.
  bool looks_numbered() {
    if (line_size(0) != 2 || ahead(0).kind != Kind::number) return false;
    size_t second = 2;
    while (second < kLongestTitle && ahead(second).kind == Kind::line_end) ++second;
    if (ahead(second).kind == Kind::end) return ahead(0).value <= 1;
    return line_size(second) == 2 && ahead(second).kind == Kind::number &&
           ahead(second).value == ahead(0).value + 1;
  }

  // Words with no digits, such as "end.", may close the list.
  std::optional<u64> number(bool may_change_line) {
    for (std::optional<Token> remark;;) {
      Token token = take();
      if (token.kind == Kind::number && !remark) {
        line_ = token.line;
        return token.value;
      }
      if (token.kind == Kind::number) refuse_word(remark.value_or(token));
      if (token.kind == Kind::spoiled) refuse_word(token);
      if (token.kind == Kind::word) {
        if (token.line == line_ || printable(token.text).find_first_of("0123456789") != std::string::npos)
          refuse_word(token);
        if (!remark) remark = std::move(token);
      } else if (!may_change_line) {
        input_.refuse_at(line_, "a numbered row has no prime");
      } else if (token.kind == Kind::end) {
        return std::nullopt;
      }
    }
  }

  TextInput input_;
  ListTokens tokens_;
  std::deque<Token> waiting_;
  bool numbered_;
  u64 line_ = 0;
  u64 index_ = 0;
  u64 previous_ = 0;
};

class TextReader final : public PrimeReader {
 public:
  using PrimeReader::PrimeReader;

  [[nodiscard]] NumberCursor read(Range range, ReadProgress progress) const override {
    constexpr size_t kRun = 16384;
    return [=, parser = std::make_shared<ListParser>(file(), format() == Format::bfile),
            numbers = std::vector<u64>(), reported = u64{0}, ended = false]() mutable {
      numbers.clear();
      while (numbers.empty() && !ended) {
        for (size_t i = 0; i < kRun && !ended; ++i) {
          const auto number = parser->next();
          ended = !number || *number > range.last;
          if (!ended && *number >= range.first) numbers.push_back(*number);
        }
        progress(parser->bytes_read() - reported);
        reported = parser->bytes_read();
      }
      return std::span<const u64>(numbers);
    };
  }
};

}  // namespace

std::unique_ptr<PrimeReader> open_text_reader(File file, Format format) {
  return std::make_unique<TextReader>(std::move(file), format);
}

}  // namespace sievekit::detail
