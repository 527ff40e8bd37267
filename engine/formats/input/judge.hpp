// The contest format: a count, then that many games (or heaps), with any white space between the numbers.
#pragma once

#include <span>

#include "base/function_ref.hpp"
#include "formats/input/text_input.hpp"

namespace sievekit::detail {

// Visits each item, which has `width` numbers (1 or 2) and is called `noun` in messages. Every fault, also one
// that the visitor throws, names its line.
void read_contest(TextInput& input, size_t width, const std::string& noun,
                  FunctionRef<void(std::span<const u64>)> visit);

}  // namespace sievekit::detail
