#include "io/compression/kinds.hpp"

#include <array>

#include "base/text.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

struct KnownCompression {
  Compression kind;
  std::string_view extension;
  std::string_view magic;
};

constexpr std::array kCompressions{KnownCompression{Compression::gzip, ".gz", "\x1F\x8B"},
                                   KnownCompression{Compression::gzip, ".gzip", "\x1F\x8B"},
                                   KnownCompression{Compression::zstd, ".zst", "\x28\xB5\x2F\xFD"},
                                   KnownCompression{Compression::xz, ".xz", "\3757zXZ"},
                                   KnownCompression{Compression::bzip2, ".bz2", "BZh"},
                                   KnownCompression{Compression::zip, ".zip", "PK\x03\x04"}};

// RFC 8878 gives zstd's skippable frames the magic numbers 0x184D2A50 to 0x184D2A5F. pzstd begins with one.
bool is_skippable_frame(std::string_view start) {
  return start.size() >= 4 && (start[0] & 0xF0) == 0x50 && start.substr(1, 3) == "\x2A\x4D\x18";
}

}  // namespace

Compression compression_of_path(std::string_view path) {
  const std::string lower = lower_case(path);
  for (const KnownCompression& known : kCompressions) {
    if (lower.ends_with(known.extension)) return known.kind;
  }
  return Compression::none;
}

Compression compression_of_bytes(std::string_view start) {
  for (const KnownCompression& known : kCompressions) {
    if (start.starts_with(known.magic)) return known.kind;
  }
  return is_skippable_frame(start) ? Compression::zstd : Compression::none;
}

std::string_view without_compression(std::string_view path) {
  return compression_of_path(path) == Compression::none ? path : path.substr(0, path.rfind('.'));
}

}  // namespace sievekit::detail::inline io_layer
