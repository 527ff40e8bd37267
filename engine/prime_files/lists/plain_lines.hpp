// The fast path for text that has one number on each line and nothing else.
#pragma once

#include "machine/buffer.hpp"

namespace sievekit::detail::inline prime_files_layer {

// Appends the numbers of whole lines for as long as each is above the one before, starting from `previous`.
// Returns the bytes that it took.
size_t parse_plain_lines(std::string_view text, u64 previous, Appender<u64>& numbers);

}  // namespace sievekit::detail::inline prime_files_layer
