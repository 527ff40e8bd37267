#define ZLIB_CONST
#include <minizip/unzip.h>

#include <array>
#include <memory>
#include <optional>

#include "base/errors.hpp"
#include "io/compression/codecs.hpp"

namespace sievekit::detail {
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
    if (unzOpenCurrentFile(zip_.get()) != UNZ_OK)
      refuse("its file is damaged, or is neither stored nor deflated");
  }

  [[nodiscard]] const std::string& entry_name() const { return entry_name_; }

  size_t read(std::span<char> out) {
    if (has_ended_) return 0;
    const int size = unzReadCurrentFile(zip_.get(), out.data(), static_cast<unsigned>(out.size()));
    if (size < 0) refuse("its file is damaged");
    bytes_read_ += static_cast<u64>(size);
    has_ended_ = size == 0;
    if (has_ended_ && (bytes_read_ != entry_.uncompressed_size || unzCloseCurrentFile(zip_.get()) != UNZ_OK))
      refuse("its file is damaged, and fails its checksum");
    return static_cast<size_t>(size);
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
  u64 bytes_read_ = 0;
  bool has_ended_ = false;
};

}  // namespace

ZipEntry unzip(File archive, const std::string& name) {
  const auto reader = std::make_shared<ZipReader>(std::move(archive), name);
  return {reader->entry_name(), [reader](std::span<char> out) { return reader->read(out); }};
}

}  // namespace sievekit::detail
