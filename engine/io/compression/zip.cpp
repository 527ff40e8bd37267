// minizip reads the directory. The file is unpacked here, because minizip 1.1 misreads the sizes and offsets of
// Zip64, and so cuts every file off at 4 GiB.
#define ZLIB_CONST
#include <minizip/unzip.h>

#include <array>
#include <cstring>
#include <map>
#include <memory>
#include <optional>

#include "base/errors.hpp"
#include "io/compression/codecs.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

// Folders, and the records of attributes and window layouts that macOS puts beside a file.
bool is_bookkeeping(const std::string& path) {
  const std::string name = path.substr(path.rfind('/') + 1);
  return name.empty() || name == ".DS_Store" || name.starts_with("._") || path.starts_with("__MACOSX/");
}

// What minizip reads in place of a path, which a temporary file does not have. No exception may pass through
// it.
struct ZipStream {
  const File& file;
  u64 size = file.size();
  u64 position = 0;
  int error = 0;

  static ZipStream& of(void* stream) { return *static_cast<ZipStream*>(stream); }

  zlib_filefunc64_def functions() {
    zlib_filefunc64_def all{};
    all.opaque = this;
    all.zopen64_file = [](void* self, const void* /*path*/, int /*mode*/) { return self; };
    all.zread_file = [](void* self, void* /*stream*/, void* out, uLong wanted) {
      return of(self).read({static_cast<char*>(out), wanted});
    };
    all.ztell64_file = [](void* self, void* /*stream*/) -> ZPOS64_T { return of(self).position; };
    all.zseek64_file = [](void* self, void* /*stream*/, ZPOS64_T offset, int origin) {
      return of(self).seek(offset, origin);
    };
    all.zclose_file = [](void* /*self*/, void* /*stream*/) { return 0; };
    all.zerror_file = [](void* self, void* /*stream*/) { return of(self).error; };
    return all;
  }

  uLong read(std::span<char> out) {
    try {
      const size_t got = file.read_at(position, out);
      position += got;
      return static_cast<uLong>(got);
    } catch (const Error& failure) {
      error = failure.error_number();
      return 0;
    }
  }

  long seek(u64 offset, int origin) {
    position = offset + (origin == ZLIB_FILEFUNC_SEEK_SET   ? 0
                         : origin == ZLIB_FILEFUNC_SEEK_CUR ? position
                                                            : size);
    return 0;
  }
};

// The layout of PKWARE's APPNOTE.TXT, section 4.3.
constexpr u64 kEntryCompressedSize = 20;
constexpr u64 kEntryPlainSize = 24;
constexpr u64 kEntryHeaderOffset = 42;
constexpr u64 kEntryBytes = 46;
constexpr u64 kHeaderNameSize = 26;
constexpr u64 kHeaderExtraSize = 28;
constexpr u64 kHeaderBytes = 30;
constexpr std::string_view kHeaderMagic = "PK\x03\x04";

constexpr unsigned kStoredMethod = 0;

// Takes a little-endian number from the front; it is 0 if the bytes have ended.
u64 take_word(std::string_view& bytes, size_t size) {
  u64 word = 0;
  const std::string_view own = bytes.substr(0, size);
  std::memcpy(&word, own.data(), own.size());
  bytes.remove_prefix(own.size());
  return word;
}

// The data of the extra field that holds the numbers which do not fit 32 bits.
std::string_view zip64_field(std::string_view fields) {
  constexpr u64 kZip64Tag = 1;
  while (!fields.empty()) {
    const u64 tag = take_word(fields, 2);
    const u64 size = take_word(fields, 2);
    const std::string_view data = fields.substr(0, size);
    if (tag == kZip64Tag) return data;
    fields.remove_prefix(data.size());
  }
  return fields;
}

std::string name_of_method(u64 method) {
  const std::map<u64, const char*> names{{9, "Deflate64"}, {12, "bzip2"}, {14, "LZMA"},
                                         {93, "zstd"},     {95, "xz"},    {98, "PPMd"}};
  const auto found = names.find(method);
  return found != names.end() ? found->second : formatted("number {}", method);
}

class ZipReader {
 public:
  ZipReader(File archive, std::string name) : archive_(std::move(archive)), name_(std::move(name)) {
    zlib_filefunc64_def functions = stream_.functions();
    zip_.reset(unzOpen2_64("", &functions));
    if (!zip_) refuse("its directory is missing, so it may be cut short");
    go_to_only_file();
    constexpr unsigned kEncryptedFlag = 1;
    if ((entry_.flag & kEncryptedFlag) != 0)
      fail(ErrorKind::bad_data, "{} is encrypted; unpack it first", name_);
    const u64 method = entry_.compression_method;
    if (method != kStoredMethod && method != Z_DEFLATED) {
      fail(ErrorKind::bad_data,
           "{} is packed by the zip method {}, and sievekit reads only stored and deflated files; unpack it "
           "first",
           name_, name_of_method(method));
    }
    find_data();
    contents_ = [this](std::span<char> out) { return read_packed(out); };
    if (method == Z_DEFLATED) contents_ = decompress(Compression::zip, contents_, name_);
  }

  [[nodiscard]] const std::string& entry_name() const { return entry_name_; }

  size_t read(std::span<char> out) {
    const size_t size = contents_(out);
    bytes_read_ += size;
    crc_ = crc32_z(crc_, reinterpret_cast<const Bytef*>(out.data()), size);
    if (size == 0 && (bytes_read_ != plain_size_ || crc_ != entry_.crc))
      refuse("its file is damaged, and fails its checksum");
    return size;
  }

 private:
  [[noreturn]] void refuse(const char* cause) const {
    fail(ErrorKind::bad_data, "{} is compressed, and cannot be unpacked: {}", name_, cause);
  }

  void check_directory(int status) const {
    if (status != UNZ_OK) refuse("its directory is damaged");
  }

  void describe_current_entry() {
    std::array<char, 4096> path{};
    check_directory(
        unzGetCurrentFileInfo64(zip_.get(), &entry_, path.data(), path.size() - 1, nullptr, 0, nullptr, 0));
    entry_name_ = path.data();
  }

  [[nodiscard]] u64 word_in_archive(u64 offset, size_t size) const {
    const std::string bytes = archive_.read_at(offset, size);
    std::string_view rest = bytes;
    return take_word(rest, size);
  }

  // A number of the entry that has all its 32 bits set is the next one in the Zip64 field.
  void find_data() {
    const u64 entry_at = unzGetOffset64(zip_.get());
    const std::string fields =
        archive_.read_at(entry_at + kEntryBytes + entry_.size_filename, entry_.size_file_extra);
    std::string_view wide_numbers = zip64_field(fields);
    const auto entry_number = [&](u64 place) {
      const u64 narrow = word_in_archive(entry_at + place, sizeof(u32));
      return narrow == kMax32 && !wide_numbers.empty() ? take_word(wide_numbers, sizeof(u64)) : narrow;
    };
    plain_size_ = entry_number(kEntryPlainSize);
    packed_left_ = entry_number(kEntryCompressedSize);
    const u64 header_at = entry_number(kEntryHeaderOffset);
    if (header_at > stream_.size || archive_.read_at(header_at, kHeaderMagic.size()) != kHeaderMagic)
      refuse("its directory is damaged");
    const u64 name_size = word_in_archive(header_at + kHeaderNameSize, 2);
    const u64 extra_size = word_in_archive(header_at + kHeaderExtraSize, 2);
    packed_at_ = header_at + kHeaderBytes + name_size + extra_size;
  }

  size_t read_packed(std::span<char> out) {
    const size_t size = archive_.read_at(packed_at_, out.first(std::min<u64>(out.size(), packed_left_)));
    packed_at_ += size;
    packed_left_ -= size;
    return size;
  }

  void go_to_only_file() {
    std::optional<unz64_file_pos> found;
    for (int status = unzGoToFirstFile(zip_.get()); status != UNZ_END_OF_LIST_OF_FILE;
         status = unzGoToNextFile(zip_.get())) {
      check_directory(status);
      describe_current_entry();
      if (is_bookkeeping(entry_name_)) continue;
      if (found) fail(ErrorKind::bad_data, "{} holds more than one file; unpack the one that is wanted", name_);
      check_directory(unzGetFilePos64(zip_.get(), &found.emplace()));
    }
    if (!found) refuse("it holds no file");
    check_directory(unzGoToFilePos64(zip_.get(), &*found));
    describe_current_entry();
  }

  File archive_;
  ZipStream stream_{archive_};
  std::string name_;
  std::unique_ptr<void, decltype(&unzClose)> zip_{nullptr, unzClose};
  unz_file_info64 entry_{};
  std::string entry_name_;
  u64 packed_at_ = 0;
  u64 packed_left_ = 0;
  u64 plain_size_ = 0;
  ByteSource contents_;
  u64 bytes_read_ = 0;
  uLong crc_ = 0;
};

}  // namespace

ZipEntry unzip(File archive, const std::string& name) {
  const auto reader = std::make_shared<ZipReader>(std::move(archive), name);
  return {reader->entry_name(), [reader](std::span<char> out) { return reader->read(out); }};
}

}  // namespace sievekit::detail::inline io_layer
