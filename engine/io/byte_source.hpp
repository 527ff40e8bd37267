// Bytes that come in order, from a file, a pipe or a decoder.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "io/file.hpp"

namespace sievekit::detail::inline io_layer {

// Reads what there is, up to the buffer's size, and returns 0 at the end.
using ByteSource = std::function<size_t(std::span<char> buffer)>;

// Borrows the descriptor. `name` is for messages.
ByteSource source_of(int descriptor, const std::string& name);

// Returns the first `size` bytes, or all if there are fewer, and leaves the source to give them again.
std::string peek(ByteSource& source, size_t size);

File copy_to_temporary(const ByteSource& source);

}  // namespace sievekit::detail::inline io_layer
