// The input of programming contests: games, as numbers with any white space between them.
//
// A game of Bash or Wythoff is a pair. Any other is a count and that many heaps.
#pragma once

#include <span>

#include "base/function_ref.hpp"
#include "io/text/text_input.hpp"

namespace sievekit::detail {

enum class ContestLayout {
  count,  // a count of pairs and those pairs, or one game of heaps
  eof,    // games until the input ends
  zero,   // games until a line of zeros
  cases,  // a count of games of heaps, and those games
};

ContestLayout contest_layout_named(std::string_view name, bool pairs);

// Visits each game, once all the input has been found to fit the layout. Every fault, also one that the visitor
// throws, names its line, and any other layout that would fit.
void read_contest(TextInput& input, ContestLayout layout, bool pairs,
                  FunctionRef<void(std::span<const u64>)> visit);

}  // namespace sievekit::detail
