#include "formats/input/list_tokens.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <tuple>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace sievekit::detail {
namespace {

constexpr auto kSeparators = [] {
  std::array<bool, 256> table{};
  for (const char c : std::string_view(" \t\n\v\f,;|[]{}()#\"")) table[static_cast<u8>(c)] = true;
  return table;
}();

bool is_among(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

// "1,009" or "1'009" without its marks; anything else as it is.
std::string ungrouped(std::string_view text) {
  std::string digits;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool at_mark = (text.size() - i) % 4 == 0 && i > 0;
    if (at_mark ? !is_among(text[i], ",'_ ") : !is_digit(text[i])) return std::string(text);
    if (!at_mark) digits += text[i];
  }
  return digits;
}

bool is_spoiled(std::string_view text) {
  constexpr std::array<std::string_view, 8> kMissing{"nan", "inf", "-inf", "infinity",
                                                     "n/a", "na",  "null", "none"};
  const bool full_width_digit = text.size() >= 3 && text.starts_with("\xEF\xBC") && (text[2] & 0xF0) == 0x90;
  return full_width_digit || std::ranges::count(kMissing, lower_case(text)) != 0;
}

// What may follow the digits of a whole number: the stop after a row's index, or a language's mark of its type.
bool is_harmless_suffix(std::string_view rest) {
  constexpr std::array<std::string_view, 19> kSuffixes{"",    ".",   ".0",    ".00",  ":",   "l",   "ll",
                                                       "u",   "ul",  "ull",   "n",    "u16", "u32", "u64",
                                                       "i32", "i64", "usize", "_u32", "_u64"};
  return rest.size() <= 5 && std::ranges::count(kSuffixes, lower_case(rest)) != 0;
}

// A float that shows every digit of a whole number. From 2^53 on, a double may have been rounded.
std::optional<u64> exact_float(std::string_view text) {
  const size_t dot = std::min(text.find_first_not_of("0123456789"), text.size());
  const size_t mark = std::min(text.find_first_of("eE"), text.size());
  const std::string_view fraction = dot < mark && text[dot] == '.' ? text.substr(dot + 1, mark - dot - 1) : "";
  std::string_view power = mark < text.size() ? text.substr(mark + 1) : "0";
  if (power.starts_with('+')) power.remove_prefix(1);
  size_t exponent = 0;
  if (const auto [end, error] = std::from_chars(power.data(), power.data() + power.size(), exponent);
      error != std::errc{} || end != power.data() + power.size() || (dot < mark && text[dot] != '.'))
    return std::nullopt;
  if (exponent > fraction.size() || fraction.find_first_not_of('0', exponent) != std::string_view::npos)
    return std::nullopt;
  const std::string digits = std::string(text.substr(0, dot)).append(fraction.substr(0, exponent));
  u64 value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc{} || end != digits.data() + digits.size() || value >> 53 != 0) return std::nullopt;
  return value;
}

Token classify(std::string_view text, bool after_comma) {
  if (text.size() > 2 && text.front() == '\'' && text.back() == '\'')
    return classify(text.substr(1, text.size() - 2), false);
  const bool hex = text.size() > 2 && text[0] == '0' && (text[1] | ' ') == 'x';
  u64 value = 0;
  const auto [end, error] =
      std::from_chars(text.data() + (hex ? 2 : 0), text.data() + text.size(), value, hex ? 16 : 10);
  const std::string_view rest = text.substr(static_cast<size_t>(end - text.data()));
  const bool may_be_grouped = after_comma && text.size() == 3;
  const char* doubt = nullptr;
  if (error == std::errc::result_out_of_range) {
    doubt = "is above 2^64-1";
  } else if (error == std::errc{} && may_be_grouped && rest.empty() && text[0] == '0' && !hex) {
    doubt = "follows a comma that may group digits or separate numbers; write numbers without grouping";
  } else if (error == std::errc{} && (rest.empty() || is_harmless_suffix(rest))) {
    return {.kind = Token::Kind::number,
            .value = value,
            .may_be_grouped = may_be_grouped || (text.size() == 3 && text[0] == '0')};
  } else if (const std::string digits = ungrouped(text); digits != text) {
    return classify(digits, false);
  } else if (error == std::errc{} && rest.find_first_not_of("0123456789.eE+") == std::string_view::npos) {
    if (const auto whole = exact_float(text)) return {.kind = Token::Kind::number, .value = *whole};
    doubt = "is not a plain whole number: a spreadsheet may have rounded it, or the dot may group digits";
  }
  return {error != std::errc{} && is_spoiled(text) ? Token::Kind::spoiled : Token::Kind::word, 0, 0,
          std::string(text), doubt};
}

}  // namespace

bool Token::is_prose() const {
  return kind == Kind::word &&
         (text.ends_with(':') ||
          (!is_digit(text[0]) && (text.size() < 2 || !is_digit(text[1]) || (text[0] | ' ') >= 'a')));
}

bool ListTokens::separates(char c) const { return kSeparators[static_cast<u8>(c)]; }

// A label ends at its colon or equals sign, so that a list may follow at once.
std::optional<Token> ListTokens::word(bool after_comma) {
  const bool numeric = is_digit(static_cast<char>(input_.peek()));
  const std::string_view text = input_.take_until([&](char c) {
    return separates(c) || (numeric ? c == '/' || (dash_separates_ && c == '-') : c == ':' || c == '=');
  });
  if (numeric) return classify(text, after_comma);
  std::string whole(text);
  if (whole.starts_with("//") || whole.starts_with("\\\\")) {
    input_.skip_line();
  } else if (whole.starts_with("/*")) {
    skip_block_comment(std::string_view(whole).substr(2));
  } else if (input_.peek() == ':' || input_.peek() == '=') {
    whole += static_cast<char>(input_.peek());
    input_.skip();
    return Token{.kind = Token::Kind::word, .text = whole};
  } else if (whole != "\\" && (input_.peek() != '(' || !(whole.starts_with("np.") || whole == "mpz"))) {
    return classify(whole, false);
  }
  return std::nullopt;  // a comment, a backslash that continues a line, or NumPy's wrapper of one number
}

void ListTokens::skip_block_comment(std::string_view start) {
  const u64 line = input_.line();
  if (const size_t end = start.find("*/"); end != std::string_view::npos) {
    if (end + 2 != start.size()) refuse(line, "a comment runs into a word; put a space after it");
    return;
  }
  for (int before = 0; before != '*' || input_.peek() != '/'; input_.skip()) {
    before = input_.peek();
    if (before == TextInput::kEnd) refuse(line, "a comment begins here and never ends");
  }
  input_.skip();
}

// Within quotes a comma cannot be a separator. Before a colon they hold a key, which is never a member.
std::optional<Token> ListTokens::quoted() {
  const std::string text(trim(input_.take_until([](char c) { return c == '"'; })));
  if (input_.peek() == '"') input_.skip();
  while (input_.peek() == ' ') input_.skip();
  if (input_.peek() != ':') return text.empty() ? std::nullopt : std::optional(classify(text, false));
  input_.skip();
  if (text == "prime" || (text == "primes" && input_.peek() == '[')) return std::nullopt;  // our own JSON lines
  return Token{.kind = Token::Kind::word, .text = text + ":"};
}

// A spreadsheet's error begins as a comment does.
std::optional<Token> ListTokens::comment() {
  constexpr std::array<std::string_view, 7> kErrors{"DIV/0!", "N/A",  "NAME?", "NULL!",
                                                    "NUM!",   "REF!", "VALUE!"};
  const std::string start(input_.peek() >= 'D' && input_.peek() <= 'V'
                              ? input_.take_until([&](char c) { return separates(c); })
                              : "");
  if (std::ranges::count(kErrors, start) != 0) return Token{.kind = Token::Kind::spoiled, .text = "#" + start};
  input_.skip_line();
  return std::nullopt;
}

Token ListTokens::read() {
  bool opened = false;
  bool closed = false;
  for (char before = 0;;) {
    const int next = input_.peek();
    const u64 line = input_.line();
    const size_t cell = cell_;
    const auto c = static_cast<char>(next);
    std::optional<Token> token;
    if (next == TextInput::kEnd) {
      token = Token{Token::Kind::end};
    } else if (!separates(c) && !(dash_separates_ && after_number_ && c == '-')) {
      token = word(before == ',');
    } else {
      input_.skip();
      opened = opened || is_among(c, "[{(");
      closed = closed || is_among(c, "]})");
      cell_ = c == '\n' ? 0 : cell_ + (is_among(c, ",;|\t") ? 1 : 0);
      if (c == '\n') token = Token{Token::Kind::line_end};
      if (c == '#') token = comment();
      if (c == '"') token = quoted();
    }
    before = c;
    if (!token) continue;
    std::tie(token->line, token->cell, token->after_opening, token->after_closing) =
        std::tie(line, cell, opened, closed);
    after_number_ = token->is_number();
    return std::move(*token);
  }
}

// The commonest tokens take a short way: a line's end, or plain digits after at most one separator.
bool ListTokens::read_plain(Token& token) {
  const std::string_view text = input_.waiting();
  if (text.size() < 2) return false;
  const size_t start = text[0] == ' ' || text[0] == ',' || text[0] == '\t' ? 1 : 0;
  const char* end = &text[1];
  token.value = 0;
  if (text[0] != '\n') {
    const auto [stop, error] = std::from_chars(&text[start], text.data() + text.size(), token.value);
    if (error != std::errc{} || text[start] == '0' || stop == text.data() + text.size() || !separates(*stop))
      return false;
    end = stop;
  }
  const auto size = static_cast<size_t>(end - text.data());
  after_number_ = text[0] != '\n';
  token.kind = after_number_ ? Token::Kind::number : Token::Kind::line_end;
  token.line = input_.line();
  token.text.clear();
  token.cell = cell_ + (text[0] == ',' || text[0] == '\t' ? 1 : 0);
  token.after_opening = token.after_closing = false;
  token.may_be_grouped = text[0] == ',' && size == 4;
  cell_ = after_number_ ? token.cell : 0;
  input_.skip(size, after_number_ ? 0 : 1);
  return true;
}

void ListTokens::read_one_more() {
  if (waiting_ == ring_.size()) {
    std::rotate(ring_.begin(),
                ring_.begin() + static_cast<i64>(ring_.empty() ? 0 : std::exchange(first_, 0) % ring_.size()),
                ring_.end());
    while (ring_.size() < std::max<size_t>(2 * waiting_, 1)) ring_.push_back(std::make_unique<Token>());
  }
  Token& token = *ring_[(first_ + waiting_) & (ring_.size() - 1)];
  if (!read_plain(token)) token = read();
  ++waiting_;
}

size_t ListTokens::line_size(size_t first) {
  size_t size = 0;
  while (size < kLongestLine && !ahead(first + size).ends_line()) ++size;
  return size;
}

size_t ListTokens::skip_empty_lines(size_t first) {
  for (const size_t last = first + kLongestLine; first < last && ahead(first).kind == Token::Kind::line_end;)
    ++first;
  return first;
}

void ListTokens::refuse_word(const Token& token) const {
  refuse(token.line,
         formatted("{} {}", quote(token.text), token.doubt != nullptr ? token.doubt : "is not a number"));
}

}  // namespace sievekit::detail
