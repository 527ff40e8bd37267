#include "formats/input/list_parser.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/system_files.hpp"
#include "base/text.hpp"
#include "formats/input/reader.hpp"
#include "kernels/kernels.hpp"

namespace sievekit::detail {
namespace {

using Kind = Token::Kind;

constexpr int kMaxTitles = 1000;

// Whether b is the next prime after a. No gap below 2^64 comes near 2000.
bool are_neighbours(u64 a, u64 b) {
  if (a >= b || b - a > 2000 || !is_prime_number(a)) return false;
  while (!is_prime_number(++a) && a < b) {
  }
  return a == b && is_prime_number(b);
}

bool has_digit(const Token& token) { return token.is_number() || std::ranges::any_of(token.text, is_digit); }

bool is_label(const Token& token) {
  return token.text.ends_with(':') || token.text.ends_with('=') || token.text == "<-" || token.text == "c";
}

// The number after such a word is a bound, and no member.
bool names_a_bound(const Token& token) {
  constexpr std::array<std::string_view, 15> kWords{"above", "after", "beyond", "than",    "from",
                                                    "over",  ">",     "below",  "before",  "under",
                                                    "to",    "<",     "and",    "between", "of"};
  return std::ranges::count(kWords, lower_case(token.text)) != 0;
}

}  // namespace

bool is_prime_number(u64 n) {
  if (n < 11 || n % 2 == 0) return n == 2 || n == 3 || n == 5 || n == 7;
  return portable_kernels().keep_primes({&n, 1}) == 1;
}

ListParser::ListParser(TextInput& input, const Input& request, bool is_bfile)
    : tokens_(input, request.pattern.members() > 1), pattern_(request.pattern) {
  find_list(request, is_bfile);
}

void ListParser::find_list(const Input& request, bool is_bfile) {
  std::vector<Token> header;
  std::optional<Token> digits;  // the first in the titles
  bool opened_above = false;
  for (int titles = 0;; ++titles) {
    while (tokens_.ahead(0).kind == Kind::line_end) tokens_.take();
    if (tokens_.ahead(0).kind == Kind::end) break;
    std::vector<Token> line;
    for (size_t at = 0, size = tokens_.line_size(0); at < size; ++at) line.push_back(tokens_.ahead(at));
    const auto prose = std::ranges::find_if(line, &Token::is_prose);
    const bool is_pandas_header = line[0].is_number() && line[0].value == 0 && line[0].cell == 1 && titles == 0;
    is_printed_by_r_ = line.size() > 1 && line[0].value == 1 && line[0].after_opening &&
                       line[1].after_closing && line[1].is_number();
    if (is_printed_by_r_) return;
    if (!is_pandas_header && pattern_.members() == 1)
      table_ = ListTable::find(tokens_, header, {request.column, is_bfile});
    if (table_ && table_->could_be_a_row(header))
      tokens_.refuse(header[0].line, "this line is like a row of the table below it, but does not fit it");
    if (table_) return;
    const size_t found_at = prose != line.end() ? labelled_start(line.size()) : line.size();
    const bool is_labelled = found_at < line.size();
    const size_t start = is_labelled ? found_at : 0;
    if (is_labelled || (!is_pandas_header &&
                        (prose == line.end() || std::ranges::count(line, Kind::spoiled, &Token::kind) != 0))) {
      const auto spoiled = std::ranges::find(line, Kind::spoiled, &Token::kind);
      if (!is_labelled && spoiled != line.end()) tokens_.refuse_word(*spoiled);
      if (!request.column.empty())
        tokens_.refuse(line[0].line, "the list is in no table, so it has no columns");
      if (is_bfile) tokens_.refuse(line[0].line, "a row of a b-file has an index and a prime");
      for (size_t at = 0; at < start; ++at) {  // an array's brackets say where it begins
        if (line[at].is_number() && !line[start].after_opening && (at == 0 || !names_a_bound(line[at - 1])))
          above_.push_back({line[at].value, line[at].line, prose->text, false});
      }
      // So what has a key or a name of its own is no member of an array.
      if (line[start].after_opening || opened_above)
        std::erase_if(above_, [](const Suspect& suspect) {
          return suspect.word.ends_with(':') || suspect.word.ends_with('=');
        });
      tokens_.drop(start);
      return;
    }
    if (prose != line.end() &&
        (titles == kMaxTitles || printable(prose->text).find("\\x0") != std::string::npos))
      tokens_.refuse_word(*prose);
    std::erase_if(above_, [](const Suspect& suspect) { return !suspect.stands_out; });
    std::ranges::copy(suspects_in(line.size(), true), std::back_inserter(above_));
    // The header of our own CSV for matches, p1,p2, has digits.
    const auto is_digits = [&](const Token& token) {
      return has_digit(token) &&
             !(pattern_.members() > 1 && token.text.size() <= 3 && token.text.starts_with('p'));
    };
    if (const auto found = std::ranges::find_if(line, is_digits); found != line.end() && !digits)
      digits = *found;
    tokens_.drop(line.size());
    header = std::move(line);
    opened_above = tokens_.ahead(0).after_opening;
  }
  if (digits) tokens_.refuse(digits->line, "there are digits here, but the file holds no list of primes");
  ended_ = true;
}

// A list begins among prose where three primes follow one another, where numbers open an array, or where the
// next line goes on from them. Returns `size` if none does.
size_t ListParser::labelled_start(size_t size) {
  for (size_t start = 0; start < size; ++start) {
    const Token& first = tokens_.ahead(start);
    if (!first.is_number() || (start > 0 && tokens_.ahead(start - 1).is_number() && !first.after_opening))
      continue;
    std::vector<u64> run;
    size_t end = start;
    for (; end < size && tokens_.ahead(end).is_number(); ++end) {
      if (end > start && tokens_.ahead(end).after_opening && !tokens_.ahead(end).after_closing) break;
      run.push_back(tokens_.ahead(end).value);
    }
    if (const size_t members = pattern_.members();
        members > 1 && run.size() >= members && row_fault(0, std::span(run).first(members), pattern_).empty()) {
      const Token& next = tokens_.ahead(tokens_.skip_empty_lines(start + members));
      if (next.is_number() && next.value > run[0] && is_prime_number(run[0])) return start;
    }
    const auto head = std::span(run).first(std::min<size_t>(run.size(), 3));
    if (!std::ranges::is_sorted(head) ||
        (pattern_.members() == 1 && std::ranges::adjacent_find(head) != head.end()))
      continue;
    const auto primes = static_cast<size_t>(std::ranges::count_if(head, is_prime_number));
    const bool opens_array = start > 0 && first.after_opening && is_label(tokens_.ahead(start - 1));
    if (primes == 3 || (opens_array && head.size() == 3 && head[0] >= 2)) return start;
    if (primes < head.size()) continue;

    size_t later = end;
    while (later < end + ListTokens::kLongestLine && tokens_.ahead(later).kind != Kind::end &&
           !tokens_.ahead(later).is_number())
      ++later;
    if (opens_array && tokens_.ahead(later).kind == Kind::end) return start;
    const bool goes_on =
        end == size && later == tokens_.skip_empty_lines(end) && tokens_.ahead(later).is_number();
    const bool is_open = first.after_opening && !tokens_.ahead(end).after_closing;
    const bool has_comma = tokens_.ahead(end).cell > tokens_.ahead(end - 1).cell;
    const u64 next = tokens_.ahead(later).value;
    if (goes_on && is_open && next >= run.back() - (pattern_.members() > 1 ? pattern_.span() : 0)) return start;
    if (goes_on && are_neighbours(run.back(), next) &&
        (has_comma || (run.size() == 2 && are_neighbours(run[0], run[1]))))
      return start;
  }
  return size;
}

std::vector<ListParser::Suspect> ListParser::suspects_in(size_t size, bool is_title) {
  std::vector<Suspect> suspects;
  std::string word;
  for (size_t at = size; at-- > 0;) word = tokens_.ahead(at).is_prose() ? tokens_.ahead(at).text : word;
  size_t in_a_row = 0;
  for (size_t at = 0; at < size; ++at) {
    const Token& token = tokens_.ahead(at);
    const size_t digits = std::min(token.text.find_first_of("0123456789"), token.text.size());
    const u64 value = token.is_number() ? token.value
                      : is_title        ? 0
                                        : leading_number(token.text.substr(digits)).value_or(0);
    in_a_row = token.is_number() && is_prime_number(value) ? in_a_row + 1 : 0;
    if (!is_prime_number(value) || (at > 0 && names_a_bound(tokens_.ahead(at - 1)))) continue;
    const bool stands_out = at == 0 || size == 2 || in_a_row >= 3;
    // A title's other numbers matter only where the list would go on from them, and a setting's never do.
    const bool is_setting = at > 0 && is_label(tokens_.ahead(at - 1)) &&
                            lower_case(tokens_.ahead(at - 1).text).find("prime") == std::string::npos;
    if (stands_out || !is_title || (at + 1 == size && !is_setting))
      suspects.push_back({value, token.line, word, stands_out});
  }
  return suspects;
}

void ListParser::refuse(const Suspect& suspect) const {
  tokens_.refuse(suspect.line, formatted("{} stands beside the prime {}, which could be a member of the list; "
                                         "if it is not, put # before the line",
                                         quote(suspect.word), suspect.value));
}

// After the list, a line without prose shows that the list had not ended, and that the first word was a fault.
void ListParser::read_remarks() {
  ended_ = true;
  const Token first = tokens_.ahead(0);
  std::optional<Token> first_word;
  for (;;) {
    while (tokens_.ahead(0).kind == Kind::line_end) tokens_.take();
    const size_t size = tokens_.line_size(0);
    if (size == 0) return;
    bool has_prose = tokens_.ahead(0).line == first.line && first.after_closing;
    bool has_number = false;
    bool says_more = false;
    for (size_t at = 0; at < size; ++at) {
      const Token& token = tokens_.ahead(at);
      const bool is_garbled =
          token.kind == Kind::word && static_cast<u8>(token.text[0]) >= 0x80 && has_digit(token);
      if (token.kind == Kind::spoiled && !(at > 0 && is_label(tokens_.ahead(at - 1))))
        tokens_.refuse_word(token);
      if (token.kind == Kind::word && !first_word) first_word = token;
      has_prose = has_prose || (token.is_prose() && !is_garbled);
      has_number = has_number || token.is_number();
      says_more = says_more || token.text == "..." || token.text == "more" || token.text == "omitted";
    }
    if (has_number && says_more)
      tokens_.refuse(tokens_.ahead(0).line, "this line says that part of the list was left out");
    if (table_ && table_->is_at_member(tokens_, largest_))
      tokens_.refuse(first.line, "this line is no row of the table, which goes on after it");
    if (!has_prose) tokens_.refuse_word(first_word.value_or(first));
    for (const Suspect& suspect : suspects_in(size, false)) {
      if (suspect.value > largest_ &&
          ((suspect.stands_out && !(closed_ && size == 2)) || are_neighbours(largest_, suspect.value)))
        refuse(suspect);
    }
    tokens_.drop(size);
  }
}

void ListParser::take_printed_index(const Token& token) {
  if (!token.after_opening || token.value != numbers_ + 1)
    tokens_.refuse(token.line,
                   formatted("this line should begin with [{}], so one is missing or misplaced", numbers_ + 1));
}

std::optional<Token> ListParser::next_number() {
  for (;;) {
    const Token& token = tokens_.ahead(0);
    if (token.kind == Kind::end) return std::nullopt;
    closed_ = (closed_ && !token.is_number()) || token.after_closing;
    const bool starts_line = std::exchange(at_line_start_, token.kind == Kind::line_end);
    if (at_line_start_) {
      tokens_.take();
    } else if (table_) {
      return table_->take_row(tokens_);
    } else if (!token.is_number()) {
      // Prose may begin a line, or follow the bracket that closes the list.
      if (numbers_ == 0 || (!starts_line && !token.after_closing)) tokens_.refuse_word(token);
      return std::nullopt;
    } else if (starts_line && is_printed_by_r_) {
      take_printed_index(tokens_.take());
    } else if (starts_line && numbers_ != 0 && tokens_.ahead(1).is_prose() && !tokens_.ahead(1).after_closing) {
      return std::nullopt;  // as in "25 primes found"
    } else {
      return tokens_.take();
    }
  }
}

bool ListParser::next(std::vector<u64>& members) {
  u64 line = 0;
  for (size_t member = 0; member < pattern_.members() && !ended_; ++member, ++numbers_) {
    const std::optional<Token> token = next_number();
    if (!token && member != 0)
      tokens_.refuse(line, formatted("the list ends inside a match of {} members", pattern_.members()));
    if (!token) {
      read_remarks();
      return false;
    }
    line = token->line;
    members.push_back(token->value);
  }
  if (ended_) return false;
  const auto row = std::span(members).last(pattern_.members());
  if (const std::string fault = row_fault(previous_, row, pattern_); !fault.empty()) {
    tokens_.refuse(line, row.size() > 1 || table_
                             ? fault
                             : formatted("{} (a list ascends along its lines, its commas separate numbers, and "
                                         "one of matches needs --tuplet or --pattern)",
                                         fault));
  }
  for (const Suspect& suspect : std::exchange(above_, {})) {
    if (suspect.value < row[0] && is_prime_number(suspect.value) &&
        (suspect.stands_out || are_neighbours(suspect.value, row[0])))
      refuse(suspect);
  }
  previous_ = row.front();
  largest_ = row.back();
  if (!table_ && tokens_.ahead(0).kind == Kind::line_end) {  // so that a faster reader can take over
    closed_ = tokens_.take().after_closing;
    at_line_start_ = true;
  }
  return true;
}

bool ListParser::is_at_plain_line() const {
  return at_line_start_ && numbers_ != 0 && !ended_ && !tokens_.has_read_ahead() && !table_ &&
         !is_printed_by_r_ && pattern_.members() == 1 && pattern_.modulus() == 1;
}

void ListParser::resume_after(u64 last, u64 count) {
  previous_ = largest_ = last;
  numbers_ += count;
}

}  // namespace sievekit::detail
