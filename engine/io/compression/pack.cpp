#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <memory>

#include "base/errors.hpp"
#include "io/compression/codecs.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

std::string zstd_frame(std::string_view bytes) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);

  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size = ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) fail(ErrorKind::io, "cannot compress: {}", ZSTD_getErrorName(size));
  frame.resize(size);
  return frame;
}

std::string gzip_member(std::string_view bytes) {
  constexpr int kLevel = 4;                // the default takes far longer on digits, and gains little
  constexpr int kWindow = 16 + MAX_WBITS;  // the 16 asks for gzip's wrapper
  constexpr int kMemoryLevel = 8;          // zlib's default
  z_stream stream{};
  if (deflateInit2(&stream, kLevel, Z_DEFLATED, kWindow, kMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> closer(&stream, deflateEnd);

  // The header names one system wherever it is written, so that the bytes are the same.
  constexpr int kUnix = 3;
  gz_header header{};
  header.os = kUnix;
  deflateSetHeader(&stream, &header);

  std::string member(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(member.data());
  stream.avail_out = static_cast<uInt>(member.size());
  const int status = deflate(&stream, Z_FINISH);
  if (status != Z_STREAM_END) fail(ErrorKind::io, "cannot compress: {}", zError(status));
  member.resize(stream.total_out);
  return member;
}

}  // namespace

std::string compress_frame(Compression kind, std::string_view bytes) {
  return kind == Compression::zstd ? zstd_frame(bytes) : gzip_member(bytes);
}

}  // namespace sievekit::detail::inline io_layer
