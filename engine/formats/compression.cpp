#include "formats/compression.hpp"

#include <array>
#include <memory>
#include <vector>

#include "base/errors.hpp"
#include "base/text.hpp"

#ifdef SIEVEKIT_HAVE_ARCHIVE
#define ZLIB_CONST
#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>
#include <zstd.h>

#include "base/late_library.hpp"
#endif

namespace sievekit::detail {
namespace {

struct KnownCompression {
  Compression kind;
  std::string_view extension;
  std::string_view magic;
};

constexpr std::array kCompressions{KnownCompression{Compression::gzip, ".gz", "\x1F\x8B"},
                                   KnownCompression{Compression::zstd, ".zst", "\x28\xB5\x2F\xFD"},
                                   KnownCompression{Compression::xz, ".xz", "\3757zXZ"},
                                   KnownCompression{Compression::bzip2, ".bz2", "BZh"},
                                   KnownCompression{Compression::zip, ".zip", "PK\x03\x04"}};

[[noreturn]] void refuse_without(const char* library) {
  fail(ErrorKind::io, "compressed files need {}, which this system or this build of sievekit lacks", library);
}

}  // namespace

Compression compression_of_path(std::string_view path) {
  for (const KnownCompression& known : kCompressions) {
    if (lower_case(path).ends_with(known.extension)) return known.kind;
  }
  return Compression::none;
}

Compression compression_of_bytes(std::string_view start) {
  for (const KnownCompression& known : kCompressions) {
    if (start.starts_with(known.magic)) return known.kind;
  }
  return Compression::none;
}

std::string_view without_compression(std::string_view path) {
  return compression_of_path(path) == Compression::none ? path : path.substr(0, path.rfind('.'));
}

#ifdef SIEVEKIT_HAVE_ARCHIVE

namespace {

void* libarchive() {
  static void* const library = open_library("archive", 13);
  return library != nullptr ? library : (refuse_without("libarchive"), nullptr);
}

void* zlib() {
  static void* const library = open_library("z", 1);
  return library != nullptr ? library : (refuse_without("zlib"), nullptr);
}

void* libzstd() {
  static void* const library = open_library("zstd", 1);
  return library != nullptr ? library : (refuse_without("libzstd"), nullptr);
}

#define SIEVEKIT_ARCHIVE(name) SIEVEKIT_FROM(libarchive(), archive_##name)

constexpr int kGzipWindow = 16 + MAX_WBITS;  // the 16 asks zlib for gzip's wrapper
constexpr size_t kPackedBytes = size_t{64} << 10;

std::string cause_in(archive* handle) {
  const char* const cause = SIEVEKIT_ARCHIVE(error_string)(handle);
  return printable(cause != nullptr ? cause : "no cause is given");
}

// libarchive does not check the CRC of a gzip member, so damage could pass for data. zlib does.
class GzipReader {
 public:
  GzipReader(ByteSource packed, std::string name) : packed_(std::move(packed)), name_(std::move(name)) {
    if (SIEVEKIT_FROM(zlib(), inflateInit2_)(&stream_, kGzipWindow, ZLIB_VERSION, sizeof stream_) != Z_OK)
      throw std::bad_alloc();
  }
  GzipReader(const GzipReader&) = delete;
  GzipReader& operator=(const GzipReader&) = delete;
  ~GzipReader() { end_(&stream_); }

  size_t read(std::span<char> out) {
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = static_cast<uInt>(out.size());
    while (stream_.avail_out == out.size()) {
      if (stream_.avail_in == 0) {
        stream_.next_in = reinterpret_cast<Bytef*>(buffer_.data());
        stream_.avail_in = static_cast<uInt>(packed_(buffer_));
      }
      if (stream_.avail_in == 0 && between_members_) break;
      const int status = SIEVEKIT_FROM(zlib(), inflate)(&stream_, Z_NO_FLUSH);
      between_members_ = status == Z_STREAM_END;
      if (between_members_) SIEVEKIT_FROM(zlib(), inflateReset)(&stream_);
      if (status != Z_OK && !between_members_)
        fail(ErrorKind::bad_data, "{} is compressed, and damaged: {}", name_,
             stream_.msg != nullptr ? stream_.msg : "it is cut short");
    }
    return out.size() - stream_.avail_out;
  }

 private:
  ByteSource packed_;
  std::string name_;
  decltype(&inflateEnd) end_ = SIEVEKIT_FROM(zlib(), inflateEnd);
  std::vector<char> buffer_ = std::vector<char>(kPackedBytes);
  z_stream stream_{};
  bool between_members_ = false;
};

class ArchiveReader {
 public:
  ArchiveReader(Compression kind, ByteSource packed, std::string name)
      : packed_(std::move(packed)), name_(std::move(name)) {
    archive* const handle = archive_.get();
    if (kind == Compression::zstd) check(SIEVEKIT_ARCHIVE(read_support_filter_zstd)(handle));
    if (kind == Compression::xz) check(SIEVEKIT_ARCHIVE(read_support_filter_xz)(handle));
    if (kind == Compression::bzip2) check(SIEVEKIT_ARCHIVE(read_support_filter_bzip2)(handle));
    check(kind == Compression::zip ? SIEVEKIT_ARCHIVE(read_support_format_zip_streamable)(handle)
                                   : SIEVEKIT_ARCHIVE(read_support_format_raw)(handle));
    check(SIEVEKIT_ARCHIVE(read_support_format_empty)(handle));
    check(SIEVEKIT_ARCHIVE(read_open)(handle, this, nullptr, supply, nullptr));
    if (kind != Compression::zip && SIEVEKIT_ARCHIVE(filter_count)(handle) < 2)
      fail(ErrorKind::bad_data, "{} begins as a compressed file does, but is damaged", name_);
    ended_ = !next_file();
  }

  [[nodiscard]] const std::string& file_name() const { return file_name_; }

  size_t read(std::span<char> out) {
    if (ended_) return 0;
    const la_ssize_t size = SIEVEKIT_ARCHIVE(read_data)(archive_.get(), out.data(), out.size());
    check(std::min<la_ssize_t>(size, ARCHIVE_OK));
    ended_ = size == 0;
    if (ended_ && next_file())
      fail(ErrorKind::bad_data, "{} holds more than one file; unpack the one that is wanted", name_);
    return static_cast<size_t>(size);
  }

 private:
  static la_ssize_t supply(archive* /*handle*/, void* reader, const void** bytes) {
    auto& self = *static_cast<ArchiveReader*>(reader);
    try {
      *bytes = self.buffer_.data();
      return static_cast<la_ssize_t>(self.packed_(self.buffer_));
    } catch (...) {  // it must not pass through C
      self.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  void check(la_ssize_t status) const {
    if (failure_) std::rethrow_exception(failure_);
    if (status != ARCHIVE_OK)
      fail(ErrorKind::bad_data, "{} is compressed, and cannot be unpacked: {}", name_,
           cause_in(archive_.get()));
  }

  // Passes over folders, and the attributes that macOS adds.
  bool next_file() {
    for (archive_entry* entry = nullptr;;) {
      const int status = SIEVEKIT_ARCHIVE(read_next_header)(archive_.get(), &entry);
      if (status == ARCHIVE_EOF && !failure_) return false;
      check(status == ARCHIVE_WARN ? ARCHIVE_OK : status);  // it warns of a name that the locale cannot show
      const char* const path = SIEVEKIT_ARCHIVE(entry_pathname)(entry);
      file_name_ = path != nullptr ? path : "";
      if (SIEVEKIT_ARCHIVE(entry_filetype)(entry) != AE_IFDIR && !file_name_.starts_with("__MACOSX/"))
        return true;
    }
  }

  ByteSource packed_;
  std::string name_;
  std::string file_name_;
  std::vector<char> buffer_ = std::vector<char>(kPackedBytes);
  std::exception_ptr failure_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{SIEVEKIT_ARCHIVE(read_new)(),
                                                       SIEVEKIT_ARCHIVE(read_free)};
  bool ended_ = false;
};

}  // namespace

ByteSource decompress(Compression kind, ByteSource packed, const std::string& name, std::string& inner_name) {
  if (kind == Compression::gzip)
    return [reader = std::make_shared<GzipReader>(std::move(packed), name)](std::span<char> out) {
      return reader->read(out);
    };
  const auto reader = std::make_shared<ArchiveReader>(kind, std::move(packed), name);
  if (kind == Compression::zip) inner_name = reader->file_name();
  return [reader](std::span<char> out) { return reader->read(out); };
}

// Both kinds of frame end in a checksum. libarchive could not add that of zstd.
std::string compress_frame(Compression kind, std::string_view bytes) {
  std::string frame(bytes.size() + bytes.size() / 64 + 1024, '\0');  // enough for bytes that do not shrink
  if (kind == Compression::zstd) {
    const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(
        SIEVEKIT_FROM(libzstd(), ZSTD_createCCtx)(), SIEVEKIT_FROM(libzstd(), ZSTD_freeCCtx));
    if (!context) throw std::bad_alloc();
    SIEVEKIT_FROM(libzstd(), ZSTD_CCtx_setParameter)(context.get(), ZSTD_c_checksumFlag, 1);
    const size_t size = SIEVEKIT_FROM(libzstd(), ZSTD_compress2)(context.get(), frame.data(), frame.size(),
                                                                 bytes.data(), bytes.size());
    if (SIEVEKIT_FROM(libzstd(), ZSTD_isError)(size) != 0)
      fail(ErrorKind::io, "cannot compress: {}", SIEVEKIT_FROM(libzstd(), ZSTD_getErrorName)(size));
    frame.resize(size);
    return frame;
  }
  constexpr int kLevel = 4;  // the default takes far longer on digits, and gains little
  z_stream stream{};
  if (SIEVEKIT_FROM(zlib(), deflateInit2_)(&stream, kLevel, Z_DEFLATED, kGzipWindow, 8, Z_DEFAULT_STRATEGY,
                                           ZLIB_VERSION, sizeof stream) != Z_OK)
    throw std::bad_alloc();
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(frame.data());
  stream.avail_out = static_cast<uInt>(frame.size());
  const int status = SIEVEKIT_FROM(zlib(), deflate)(&stream, Z_FINISH);
  frame.resize(stream.total_out);
  SIEVEKIT_FROM(zlib(), deflateEnd)(&stream);
  if (status != Z_STREAM_END) fail(ErrorKind::io, "cannot compress: zlib reports the error {}", status);
  return frame;
}

#else

ByteSource decompress(Compression /*kind*/, ByteSource /*packed*/, const std::string& /*name*/,
                      std::string& /*inner_name*/) {
  refuse_without("libarchive, zlib and libzstd");
}

std::string compress_frame(Compression /*kind*/, std::string_view /*bytes*/) {
  refuse_without("libarchive, zlib and libzstd");
}

#endif

}  // namespace sievekit::detail
