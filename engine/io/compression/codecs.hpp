// Packing and unpacking, through libdeflate, zlib, zstd, liblzma, bzip2 and minizip.
// Damage throws ErrorKind::bad_data, with the `name` that was given for messages.
#pragma once

#include <array>
#include <span>

#include "io/byte_source.hpp"
#include "io/compression/kinds.hpp"

namespace sievekit::detail::inline io_layer {

// One gzip member or zstd frame, with its checksum. Such frames, end to end, are a valid file.
std::string compress_frame(Compression kind, std::string_view bytes);

// The contents of one or more compressed streams, end to end. Every byte must belong to a whole stream, or be
// padding that the codec's own tool accepts. For a zip, these are the deflated bytes of one file in it.
ByteSource decompress(Compression kind, ByteSource packed, const std::string& name);

struct ZipEntry {
  std::string name;
  ByteSource contents;
};

// The one file in a zip archive.
ZipEntry unzip(File archive, const std::string& name);

// Red, green and blue.
using Colour = std::array<u8, 3>;

// Each pixel is a place in the palette, and they go row by row from the top.
std::string encode_png(std::span<const u8> pixels, size_t width, std::span<const Colour> palette);

}  // namespace sievekit::detail::inline io_layer
