#include "formats/input/list_tokens.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace sievekit::detail {
namespace {

constexpr auto kSeparators = [] {
  std::array<bool, 256> table{};
  for (const char c : std::string_view(" \t\n\v\f,;|[]{}()#\"")) table[static_cast<u8>(c)] = true;
  return table;
}();

bool separates(char c) { return kSeparators[static_cast<u8>(c)]; }

// "1,009" or "1'009" without its marks; anything else as it is.
std::string ungrouped(std::string_view text) {
  std::string digits;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool at_mark = (text.size() - i) % 4 == 0 && i > 0;
    if (at_mark ? std::string_view(",'_ ").find(text[i]) == std::string_view::npos : !is_digit(text[i]))
      return std::string(text);
    if (!at_mark) digits += text[i];
  }
  return digits;
}

bool is_spoiled(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c | ' ') : c;
  constexpr std::array<std::string_view, 8> kMissing{"nan", "inf", "-inf", "infinity",
                                                     "n/a", "na",  "null", "none"};
  const bool full_width_digit = text.size() >= 3 && text.starts_with("\xEF\xBC") && (text[2] & 0xF0) == 0x90;
  return full_width_digit || std::ranges::count(kMissing, lower) != 0;
}

}  // namespace

Token ListTokens::classify(std::string_view text, bool after_comma, u64 line) {
  u64 value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const std::string_view rest = text.substr(static_cast<size_t>(end - text.data()));
  Token word{error != std::errc{} && is_spoiled(text) ? Token::Kind::spoiled : Token::Kind::word, line};
  if (error == std::errc::result_out_of_range) {
    word.doubt = "is above 2^64-1";
  } else if (error == std::errc{} && after_comma && text.size() == 3 && text[0] == '0') {
    word.doubt = "follows a comma that may group digits or separate numbers; write numbers without grouping";
  } else if (error == std::errc{} && (rest.empty() || rest == "." || rest == ".0" || rest == ".00")) {
    return {Token::Kind::number, line, value};
  } else if (const std::string digits = ungrouped(text); digits != text) {
    return classify(digits, false, line);
  } else if (error == std::errc{} && rest.find_first_not_of("0123456789.eE+") == std::string_view::npos) {
    word.doubt = "is not a plain whole number: a spreadsheet may have rounded it, or the dot may group digits";
  }
  word.text = text;
  return word;
}

// Within quotes a comma cannot be a separator.
Token ListTokens::quoted(u64 line) {
  const std::string text(trim(input_.take_until([](char c) { return c == '"'; })));
  if (input_.peek() == '"') input_.skip();
  if (text == "prime" && input_.peek() == ':') {  // the key of our own JSON lines
    input_.skip();
  } else if (!text.empty()) {
    return classify(text, false, line);
  }
  return {Token::Kind::end, line};
}

// A spreadsheet's error begins as a comment does.
Token ListTokens::comment(u64 line) {
  constexpr std::array<std::string_view, 7> kErrors{"DIV/0!", "N/A",  "NAME?", "NULL!",
                                                    "NUM!",   "REF!", "VALUE!"};
  const std::string start(input_.peek() >= 'D' && input_.peek() <= 'V' ? input_.take_until(separates) : "");
  if (std::ranges::count(kErrors, start) != 0) return {Token::Kind::spoiled, line, 0, "#" + start};
  input_.skip_line();
  return {Token::Kind::end, line};
}

Token ListTokens::next() {
  for (bool after_comma = false;;) {
    const int c = input_.peek();
    const u64 line = input_.line();
    if (c == TextInput::kEnd) return {Token::Kind::end, line};
    if (!separates(static_cast<char>(c))) return classify(input_.take_until(separates), after_comma, line);
    input_.skip();
    after_comma = c == ',';
    if (c == '\n') return {Token::Kind::line_end, line};
    if (c != '#' && c != '"') continue;
    if (Token token = c == '#' ? comment(line) : quoted(line); token.kind != Token::Kind::end) return token;
  }
}

}  // namespace sievekit::detail
