// The kinds of compression, and how a name or a file's first bytes show them.
#pragma once

#include <string_view>

namespace sievekit::detail::inline io_layer {

enum class Compression { none, gzip, zstd, xz, bzip2, zip };

Compression compression_of_path(std::string_view path);

inline constexpr size_t kCompressionMagicBytes = 6;  // so many are enough
Compression compression_of_bytes(std::string_view start);

// "p.txt.gz" becomes "p.txt".
std::string_view without_compression(std::string_view path);

}  // namespace sievekit::detail::inline io_layer
