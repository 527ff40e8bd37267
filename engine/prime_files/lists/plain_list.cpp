// The reader of plain lists. A file is titles, then the list, then remarks.
//
// The list is lines that hold nothing but numbers and brackets. A label may open its first line, and words may
// follow its last bracket. A line with any other word is a title or a remark as a whole, and goes to the guard.
#include <algorithm>

#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "io/rows/prime_rows.hpp"
#include "prime_files/lists/builder.hpp"
#include "prime_files/lists/plain_tokens.hpp"
#include "prime_files/lists/readers.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

using Tokens = std::span<const Token>;

// Follows the brackets of a list, to find where its tokens end.
class Nesting {
 public:
  struct Stretch {
    size_t size;    // how many of the tokens belong to the list
    bool is_sound;  // they are all the tokens, or end with the array
  };

  [[nodiscard]] bool is_open() const { return depth_ != 0; }

  Stretch follow(Tokens tokens) {
    for (size_t size = 0; size < tokens.size(); ++size) {
      if (!take(tokens[size])) return {size, end_array_before(tokens[size], size == 0)};
    }
    return {tokens.size(), true};
  }

 private:
  bool take(const Token& token) {
    const bool is_number =
        token.numeral.is_numeric() || (token.numeral.kind == Numeral::Kind::typed && is_open());
    if (token.kind == Token::Kind::opening) {
      ++depth_;
    } else if (token.kind == Token::Kind::closing && is_open()) {
      --depth_;
    } else if (token.kind != Token::Kind::type_name && !is_number) {
      return false;
    }
    after_closing_ = token.kind == Token::Kind::closing;
    return true;
  }

  // Words may follow the last bracket. So may a named argument, as in array([2, 3], dtype=int).
  bool end_array_before(const Token& token, bool begins_line) {
    const bool is_label = token.kind == Token::Kind::label;
    const bool ends = after_closing_ && (is_open() ? depth_ == 1 && is_label : !is_label && !begins_line);
    if (ends) depth_ = 0;
    return ends;
  }

  u64 depth_ = 0;
  bool after_closing_ = false;
};

bool is_number_token(const Token& token) { return token.numeral.kind != Numeral::Kind::word; }

bool has_brackets(Tokens tokens) {
  return std::ranges::any_of(tokens, [](const Token& token) { return token.kind == Token::Kind::opening; });
}

bool is_pair(const TokenLine& line) {
  return line.tokens.size() == 2 && line.tokens[0].numeral.is_whole() && line.tokens[1].numeral.is_whole();
}

// Whether a list can begin with these tokens, which end their line. Beside words it must begin with a prime,
// and one number after a label is that label's value.
bool opens_list(Tokens tokens, bool is_labelled) {
  Nesting nesting;
  const auto [size, is_sound] = nesting.follow(tokens);
  if (!is_sound) return false;
  const Tokens own = tokens.first(size);
  const auto first = std::ranges::find_if(own, is_number_token);
  if (first == own.end()) return size == tokens.size() && has_brackets(own);
  if (!is_labelled && size == tokens.size() && own[0].kind != Token::Kind::type_name) return true;
  return own.size() > 1 &&
         (first->numeral.kind == Numeral::Kind::doubtful || is_prime_number(first->numeral.value));
}

// Where a list begins in a line: after a label that is outside all brackets, or else at its start.
std::optional<size_t> list_start(Tokens tokens) {
  i64 depth = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const Token::Kind kind = tokens[at].kind;
    if (kind == Token::Kind::opening) ++depth;
    if (kind == Token::Kind::closing) --depth;
    if (kind == Token::Kind::label && depth == 0 && opens_list(tokens.subspan(at + 1), true)) return at + 1;
  }
  return opens_list(tokens, false) ? std::optional<size_t>(0) : std::nullopt;
}

class PlainReader {
 public:
  PlainReader(TextInput& input, const Pattern& pattern, ListStore& store)
      : input_(input),
        tokens_(input, pattern.members() > 1),
        list_(input, pattern, store, "put '# ' before the line") {}

  ListFindings read(bool is_bfile) {
    if (const std::optional<size_t> start = read_titles()) {
      note_words(Tokens(line_.tokens).first(*start), false);
      const bool is_bare = *start == 0 && !has_brackets(line_.tokens);
      if (is_bfile || (is_bare && begins_bfile())) {
        read_bfile();
      } else {
        read_list(is_bare && take_count() ? 1 : *start);
      }
      read_remarks();
    } else if (first_aside_) {
      input_.refuse_at(first_aside_->line,
                       formatted("{}, and the file has no list of numbers; if it is a table, "
                                 "choose from it with --column",
                                 first_aside_->fault));
    }
    list_.finish();
    return {is_bfile || is_bfile_ ? Format::bfile : Format::text, lines_passed_over_ + tokens_.comment_lines(),
            first_index_};
  }

 private:
  // The first line of the titles or of the remarks, and why it is not part of a list.
  struct Aside {
    u64 line;
    std::string fault;
  };

  bool next_line() {
    if (has_line_ahead_) {
      std::swap(line_, line_ahead_);
      has_line_ahead_ = false;
    } else {
      tokens_.read(line_);
    }
    return !line_.tokens.empty();
  }

  // The next line if it could go on a list, and otherwise one without tokens.
  const TokenLine& list_line_ahead() {
    static const TokenLine kNone;
    if (!has_line_ahead_) tokens_.read(line_ahead_);
    has_line_ahead_ = true;
    return Nesting().follow(line_ahead_.tokens).is_sound ? line_ahead_ : kNone;
  }

  static std::string fault_of(const Token& token) {
    if (token.kind == Token::Kind::closing) return "a bracket closes that was not opened";
    return formatted("{} {}", quote(token.text), token.numeral.fault);
  }

  void note_words(Tokens tokens, bool may_be_row) {
    for (const Token& token : tokens) list_.guard().note(token.text, line_.number, may_be_row);
  }

  // A line in which every word has a digit, or begins as a spreadsheet's error does, may be a row that is
  // damaged.
  [[nodiscard]] bool may_be_row() const {
    return std::ranges::all_of(line_.tokens, [](const Token& token) {
      return token.text.empty() || token.text.front() == '#' || has_digit(token.text);
    });
  }

  [[nodiscard]] const Token& first_foreign_token() const {
    const size_t size = Nesting().follow(line_.tokens).size;
    return line_.tokens[std::min(size, line_.tokens.size() - 1)];
  }

  void pass_over_line() {
    note_words(line_.tokens, may_be_row());
    if (line_.is_continuation) return;
    ++lines_passed_over_;
    if (!first_aside_) first_aside_ = {line_.number, fault_of(first_foreign_token())};
  }

  // Our own CSV comes here through a pipe.
  [[nodiscard]] bool is_our_header() const {
    const RowFormat ours = prime_row_format({Format::csv}, list_.pattern().members(), 0);
    return std::ranges::equal(line_.tokens, ours.columns(), {}, &Token::text, &RowColumn::name);
  }

  // Stops at the list's first line, and returns where the list begins in it.
  std::optional<size_t> read_titles() {
    while (next_line()) {
      const std::optional<size_t> start = line_.is_continuation ? std::nullopt : list_start(line_.tokens);
      if (start) {
        first_aside_.reset();
        return start;
      }
      if (!is_our_header()) pass_over_line();
    }
    return std::nullopt;
  }

  // Rows of a b-file are pairs whose first numbers count up. One pair alone shows nothing of that. A
  // b-file of matches has their first members.
  bool begins_bfile() {
    if (!is_pair(line_)) return false;
    const u128 index = line_.tokens[0].numeral.value;
    const u128 prime = line_.tokens[1].numeral.value;
    const size_t members = list_.pattern().members();
    if (members == 2 && row_fault(0, std::array{index, prime}, list_.pattern()).empty() &&
        is_prime_number(index))
      return false;
    const TokenLine& next = list_line_ahead();
    if (!next.tokens.empty()) return is_pair(next) && next.tokens[0].numeral.value == index + 1;
    if (members > 1) return !list_.guard().begins_match(index);
    if (!list_.guard().begins_match(index) || index >= prime) return true;
    if (list_.guard().are_neighbours(index, prime) || (prime <= kMax64 && index > max_primes({0, prime})))
      return false;
    input_.refuse_at(line_.number,
                     "these two numbers may be a list or a row of a b-file; put them on separate "
                     "lines, or give --from bfile");
  }

  void read_bfile() {
    u128 index = line_.tokens[0].numeral.value;
    if (index <= kMax64) first_index_ = static_cast<u64>(index);
    is_bfile_ = true;
    do {
      const Token& first = line_.tokens[0];
      const bool has_next_index = first.numeral.is_whole() && first.numeral.value == index;
      if (!is_pair(line_)) {
        if (!has_next_index && !list_.is_empty() && !Nesting().follow(line_.tokens).is_sound) return;
        input_.refuse_at(line_.number, "a row of a b-file must be an index and a prime, and this is not");
      }
      if (!has_next_index)
        input_.refuse_at(line_.number, formatted("row {} follows row {}; if this is no b-file, give --column",
                                                 first.numeral.value, index - 1));
      list_.add_match_at(line_.tokens[1].numeral.value, line_.number);
      ++index;
    } while (next_line());
  }

  // Takes the first number if it may be the count of those after it.
  bool take_count() {
    const Numeral first = line_.tokens[0].numeral;
    if (!first.is_whole()) return false;
    const bool stands_alone = line_.tokens.size() == 1;
    const Tokens rest = stands_alone ? Tokens(list_line_ahead().tokens) : Tokens(line_.tokens).subspan(1);
    const auto second = std::ranges::find_if(rest, is_number_token);

    bool may_be_member = false;
    if (list_.pattern().members() > 1) {
      if (!stands_alone || rest.size() == 1) return false;
    } else if (list_.guard().begins_match(first.value)) {
      if (second == rest.end() || list_.guard().are_neighbours(first.value, second->numeral.value))
        return false;
      may_be_member = first.value < second->numeral.value;
    }
    list_.add_count(first.value, line_.number, may_be_member);
    return true;
  }

  void add_members(Tokens tokens) {
    constexpr std::string_view kAdvice =
        "; if this is a table, give --column, and if it lists matches, --tuplet or --pattern";
    for (const Token& token : tokens) {
      if (token.numeral.kind == Numeral::Kind::doubtful) input_.refuse_at(line_.number, fault_of(token));
      if (is_number_token(token))
        list_.add(token.numeral.value, line_.number, line_.tokens.size() > 1 ? kAdvice : "");
    }
  }

  // Stops at the first line of the remarks.
  void read_list(size_t start) {
    Nesting nesting;
    u64 opening_line = 0;
    for (;; start = 0) {
      const Tokens tokens = Tokens(line_.tokens).subspan(start);
      const bool is_committed = nesting.is_open() || line_.is_continuation;
      if (!nesting.is_open()) opening_line = line_.number;
      const auto [size, is_sound] = nesting.follow(tokens);
      if (!is_sound && !is_committed) return;
      if (!is_sound) input_.refuse_at(line_.number, fault_of(tokens[size]) + ", and stands inside the list");
      add_members(tokens.first(size));
      if (size < tokens.size()) {
        note_words(tokens.subspan(size), false);
        next_line();
        return;
      }
      if (!has_line_ahead_ && !line_.is_cut) list_.take_plain_lines();
      if (!next_line()) break;
    }
    if (nesting.is_open())
      input_.refuse_at(opening_line, "a bracket opens here and never closes; the file may be cut short");
  }

  void read_remarks() {
    for (bool has_line = !line_.tokens.empty(); has_line; has_line = next_line()) {
      const std::optional<size_t> start = line_.is_continuation ? std::nullopt : list_start(line_.tokens);
      if (start == 0 && first_aside_)
        input_.refuse_at(first_aside_->line,
                         formatted("{}, and the list goes on after it; if it is a remark, put '# ' "
                                   "before the line",
                                   first_aside_->fault));
      if (start) input_.refuse_at(line_.number, "a second list begins here; keep one list in a file");
      if (may_be_row()) list_.guard().refuse_if_damaged_row(first_foreign_token().text, line_.number);
      pass_over_line();
    }
  }

  TextInput& input_;
  PlainTokens tokens_;
  ListBuilder list_;
  TokenLine line_;  // without tokens once the input has ended
  TokenLine line_ahead_;
  bool has_line_ahead_ = false;
  std::optional<Aside> first_aside_;
  bool is_bfile_ = false;
  std::optional<u64> first_index_;
  u64 lines_passed_over_ = 0;
};

}  // namespace

ListFindings read_plain_list(TextInput& input, const Input& request, bool is_bfile, ListStore& store) {
  return PlainReader(input, request.pattern, store).read(is_bfile);
}

}  // namespace sievekit::detail::inline prime_files_layer
