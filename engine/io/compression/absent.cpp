// Takes the place of the codecs in a build with SIEVEKIT_WITH_COMPRESSION=OFF.
#include "base/errors.hpp"
#include "io/compression/codecs.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

[[noreturn]] void refuse_compression() {
  fail(ErrorKind::io,
       "this sievekit was built with SIEVEKIT_WITH_COMPRESSION=OFF, so it has no compressed files or pictures");
}

}  // namespace

std::string compress_frame(Compression /*kind*/, std::string_view /*bytes*/) { refuse_compression(); }

ByteSource decompress(Compression /*kind*/, ByteSource /*packed*/, const std::string& /*name*/) {
  refuse_compression();
}

std::string encode_png(std::span<const u8> /*pixels*/, size_t /*width*/, std::span<const Colour> /*palette*/) {
  refuse_compression();
}

ZipEntry unzip(File /*archive*/, const std::string& /*name*/) { refuse_compression(); }

}  // namespace sievekit::detail::inline io_layer
