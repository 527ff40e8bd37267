#pragma once

#include "io/byte_source.hpp"

namespace sievekit::detail::inline io_layer {

// The source's text as UTF-8, if it begins with the byte order mark of UTF-16, and otherwise its own bytes.
// It waits for a second byte only where the first could begin a mark.
ByteSource without_utf16(ByteSource source, const std::string& name);

bool has_utf16_mark(std::string_view start);

}  // namespace sievekit::detail::inline io_layer
