#include "prime_files/lists/plain_tokens.hpp"

#include <array>

#include "base/text.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

// A title is far shorter, so a line's first piece shows whether it is one.
constexpr size_t kMaxPieceTokens = 4096;

enum class Role : u8 { word, separator, opening, closing, label_mark };

constexpr auto kRoles = [] {
  std::array<Role, 256> roles{};
  const auto assign = [&](std::string_view characters, Role role) {
    for (const char c : characters) roles[static_cast<u8>(c)] = role;
  };
  assign(" \t\r\v\f,;|\"", Role::separator);
  assign("([{", Role::opening);
  assign(")]}", Role::closing);
  assign(":=", Role::label_mark);
  return roles;
}();

Role role_of(int c) { return c == TextInput::kEnd ? Role::separator : kRoles[static_cast<u8>(c)]; }

}  // namespace

bool PlainTokens::separates(char c) const {
  return role_of(static_cast<u8>(c)) == Role::separator || (dash_separates_ && c == '-');
}

void PlainTokens::read_word(TokenLine& line) {
  std::string_view text =
      input_.take_until([&](char c) { return role_of(static_cast<u8>(c)) != Role::word || separates(c); });
  if (text.size() > 2 && text.front() == '\'' && text.back() == '\'') text = text.substr(1, text.size() - 2);
  Token token{Token::Kind::text, std::string(text)};

  const int next = input_.peek();
  if (token.text == "#" && (next == TextInput::kEnd || is_space(static_cast<char>(next)))) {
    input_.skip_line();
    if (line.tokens.empty() && !line.is_continuation) ++comment_lines_;
    return;
  }
  if (role_of(next) == Role::label_mark) {
    input_.skip();
    token.kind = Token::Kind::label;
  } else if (role_of(next) == Role::opening && !is_digit(token.text.front())) {
    token.kind = Token::Kind::type_name;
  } else {
    token.numeral = read_numeral(token.text);
  }
  if (!line.tokens.empty() && may_be_digit_group(token.text, line.tokens.back().text))
    token.numeral = {Numeral::Kind::doubtful, 0,
                     "may be a group of a longer number's digits; write numbers without groups"};
  line.tokens.push_back(std::move(token));
}

bool PlainTokens::read(TokenLine& line) {
  line.tokens.clear();
  line.is_continuation = is_inside_line_;
  is_inside_line_ = false;
  for (int c = input_.peek(); c != TextInput::kEnd; c = input_.peek()) {
    line.number = input_.line();
    if (c == '\n') {
      input_.skip();
      if (!line.tokens.empty()) break;
      line.is_continuation = false;
    } else if (separates(static_cast<char>(c))) {
      input_.skip();
    } else if (line.tokens.size() == kMaxPieceTokens) {
      is_inside_line_ = true;
      break;
    } else if (role_of(c) == Role::opening || role_of(c) == Role::closing) {
      input_.skip();
      line.tokens.push_back({role_of(c) == Role::opening ? Token::Kind::opening : Token::Kind::closing});
    } else {
      read_word(line);
    }
  }
  line.is_cut = is_inside_line_;
  return !line.tokens.empty();
}

}  // namespace sievekit::detail::inline prime_files_layer
