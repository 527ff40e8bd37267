// Compressed files, through libarchive, zlib and libzstd. They are optional, and are opened only when they are
// needed.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace sievekit::detail {

enum class Compression { none, gzip, zstd, xz, bzip2, zip };

Compression compression_of_path(std::string_view path);
Compression compression_of_bytes(std::string_view start);  // ten bytes are enough

// "p.txt.gz" becomes "p.txt".
std::string_view without_compression(std::string_view path);

// Reads what there is, up to the buffer's size, and returns 0 at the end.
using ByteSource = std::function<size_t(std::span<char> buffer)>;

// The contents of a compressed stream, or of the one file in a zip archive, whose name then goes to
// `inner_name`. Damage throws ErrorKind::bad_data with `name`.
ByteSource decompress(Compression kind, ByteSource packed, const std::string& name, std::string& inner_name);

// One gzip member or zstd frame. Such frames, end to end, are a valid file.
std::string compress_frame(Compression kind, std::string_view bytes);

}  // namespace sievekit::detail
