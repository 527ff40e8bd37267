// The input of programming contests: games, as numbers with any white space between them.
//
// A game of Bash or Wythoff is a pair. Any other is a count and that many heaps.
#pragma once

#include <span>

#include "base/function_ref.hpp"
#include "io/text/text_input.hpp"

namespace sievekit::cli {

enum class ContestLayout {
  count,  // a count of pairs and those pairs, or one game of heaps
  eof,    // games until the input ends
  zero,   // games until a line of zeros
  cases,  // a count of games of heaps, and those games
};

ContestLayout contest_layout_named(std::string_view name, bool pairs);

// Takes the next heaps of a game. A pair comes whole, and a long game in several parts.
using HeapsVisitor = detail::FunctionRef<void(std::span<const detail::u64> heaps, bool ends_game)>;

// Visits the games as they are read, in constant memory. Every fault, also one that `visit` throws as
// ErrorKind::invalid_argument, is refused at the end of the input with its line and the layouts that would fit.
void read_contest(detail::TextInput& input, ContestLayout layout, bool pairs, HeapsVisitor visit);

}  // namespace sievekit::cli
