// A compressed file is any number of streams, end to end. One loop feeds them to a codec, and takes the end of
// the file for its end only where a stream has just ended.
#define ZLIB_CONST
#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <memory>

#include "base/errors.hpp"
#include "io/compression/codecs.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

// What one call of a codec did.
struct Decoded {
  size_t taken;
  size_t given;
  bool stream_ended;
  const char* fault;  // null if there is none
};

class Decoder {
 public:
  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  virtual Decoded decode(std::span<char> in, std::span<char> out) = 0;

  // After the end of a stream, prepares for the next one.
  virtual void restart() = 0;
};

class DeflateDecoder final : public Decoder {
 public:
  // zlib is told of the wrapper through the window's size.
  static constexpr int kInGzip = 16 + MAX_WBITS;
  static constexpr int kBare = -MAX_WBITS;

  explicit DeflateDecoder(int window) {
    if (inflateInit2(&stream_, window) != Z_OK) throw std::bad_alloc();
  }
  ~DeflateDecoder() override { inflateEnd(&stream_); }

  Decoded decode(std::span<char> in, std::span<char> out) override {
    stream_.next_in = reinterpret_cast<Bytef*>(in.data());
    stream_.avail_in = static_cast<uInt>(in.size());
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = static_cast<uInt>(out.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    return {in.size() - stream_.avail_in, out.size() - stream_.avail_out, status == Z_STREAM_END,
            status == Z_DATA_ERROR ? stream_.msg : nullptr};
  }

  void restart() override { inflateReset(&stream_); }

 private:
  z_stream stream_{};
};

class ZstdDecoder final : public Decoder {
 public:
  ZstdDecoder() {
    if (context_ == nullptr) throw std::bad_alloc();
    // By default it refuses the windows of `zstd --long`.
    ZSTD_DCtx_setParameter(context_, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }
  ~ZstdDecoder() override { ZSTD_freeDCtx(context_); }

  Decoded decode(std::span<char> in, std::span<char> out) override {
    ZSTD_inBuffer source{in.data(), in.size(), 0};
    ZSTD_outBuffer target{out.data(), out.size(), 0};
    const size_t status = ZSTD_decompressStream(context_, &target, &source);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    return {source.pos, target.pos, status == 0,
            ZSTD_isError(status) != 0 ? ZSTD_getErrorName(status) : nullptr};
  }

  void restart() override {}  // it goes on to the next frame by itself

 private:
  ZSTD_DCtx* context_ = ZSTD_createDCtx();
};

class XzDecoder final : public Decoder {
 public:
  XzDecoder() { restart(); }
  ~XzDecoder() override { lzma_end(&stream_); }

  Decoded decode(std::span<char> in, std::span<char> out) override {
    stream_.next_in = reinterpret_cast<u8*>(in.data());
    stream_.avail_in = in.size();
    stream_.next_out = reinterpret_cast<u8*>(out.data());
    stream_.avail_out = out.size();
    const lzma_ret status = lzma_code(&stream_, LZMA_RUN);
    if (status == LZMA_MEM_ERROR) throw std::bad_alloc();
    const bool is_sound = status == LZMA_OK || status == LZMA_STREAM_END || status == LZMA_BUF_ERROR;
    return {in.size() - stream_.avail_in, out.size() - stream_.avail_out, status == LZMA_STREAM_END,
            is_sound ? nullptr : "an xz stream is not valid"};
  }

  void restart() override {
    constexpr u64 kNoMemoryLimit = kMax64;
    if (lzma_stream_decoder(&stream_, kNoMemoryLimit, 0) != LZMA_OK) throw std::bad_alloc();
  }

 private:
  lzma_stream stream_ = LZMA_STREAM_INIT;
};

class Bzip2Decoder final : public Decoder {
 public:
  Bzip2Decoder() { start(); }
  ~Bzip2Decoder() override { BZ2_bzDecompressEnd(&stream_); }

  Decoded decode(std::span<char> in, std::span<char> out) override {
    stream_.next_in = in.data();
    stream_.avail_in = static_cast<unsigned>(in.size());
    stream_.next_out = out.data();
    stream_.avail_out = static_cast<unsigned>(out.size());
    const int status = BZ2_bzDecompress(&stream_);
    if (status == BZ_MEM_ERROR) throw std::bad_alloc();
    return {in.size() - stream_.avail_in, out.size() - stream_.avail_out, status == BZ_STREAM_END,
            status < BZ_OK ? "a bzip2 stream is not valid" : nullptr};
  }

  void restart() override {
    BZ2_bzDecompressEnd(&stream_);
    start();
  }

 private:
  void start() {
    if (BZ2_bzDecompressInit(&stream_, /*verbosity=*/0, /*small=*/0) != BZ_OK) throw std::bad_alloc();
  }

  bz_stream stream_{};
};

std::unique_ptr<Decoder> decoder_for(Compression kind) {
  if (kind == Compression::gzip) return std::make_unique<DeflateDecoder>(DeflateDecoder::kInGzip);
  if (kind == Compression::zip) return std::make_unique<DeflateDecoder>(DeflateDecoder::kBare);
  if (kind == Compression::zstd) return std::make_unique<ZstdDecoder>();
  if (kind == Compression::xz) return std::make_unique<XzDecoder>();
  return std::make_unique<Bzip2Decoder>();
}

class Unpacker {
 public:
  Unpacker(Compression kind, ByteSource packed, std::string name)
      : kind_(kind), packed_(std::move(packed)), name_(std::move(name)), decoder_(decoder_for(kind)) {}

  size_t read(std::span<char> out) {
    for (;;) {
      if (between_streams_ && !begin_next_stream()) return 0;
      const bool has_input = fill();
      const Decoded step = decoder_->decode(waiting_, out);
      if (step.fault != nullptr) refuse(step.fault);
      waiting_ = waiting_.subspan(step.taken);
      between_streams_ = step.stream_ended;
      if (step.given != 0) return step.given;
      if (!has_input && !between_streams_) refuse("it is cut short");
    }
  }

 private:
  [[noreturn]] void refuse(const char* cause) const {
    fail(ErrorKind::bad_data, "{} is compressed, and damaged: {}", name_, cause);
  }

  // Whether any packed bytes wait, after reading more if none did.
  bool fill() {
    if (waiting_.empty() && !has_ended_) {
      waiting_ = std::span(buffer_).first(packed_(buffer_));
      has_ended_ = waiting_.empty();
    }
    return !waiting_.empty();
  }

  u64 skip_zeros() {
    u64 zeros = 0;
    for (; fill() && waiting_.front() == 0; ++zeros) waiting_ = waiting_.subspan(1);
    return zeros;
  }

  // gzip and bzip2 allow zeros after the last stream, as tapes leave them, and xz after any stream, in fours.
  bool begin_next_stream() {
    const u64 zeros = kind_ == Compression::zstd ? 0 : skip_zeros();
    const bool has_more = fill();
    const bool is_padding = kind_ == Compression::xz ? zeros % 4 == 0 : !has_more;
    if (zeros != 0 && !is_padding) refuse("there are zeros where a stream should begin");
    if (has_more) decoder_->restart();
    return has_more;
  }

  Compression kind_;
  ByteSource packed_;
  std::string name_;
  std::unique_ptr<Decoder> decoder_;
  std::string buffer_ = std::string(size_t{64} << 10, '\0');
  std::span<char> waiting_;  // the part of the buffer that the decoder has yet to take
  bool has_ended_ = false;
  bool between_streams_ = false;
};

}  // namespace

ByteSource decompress(Compression kind, ByteSource packed, const std::string& name) {
  const auto unpacker = std::make_shared<Unpacker>(kind, std::move(packed), name);
  return [unpacker](std::span<char> out) { return unpacker->read(out); };
}

}  // namespace sievekit::detail::inline io_layer
