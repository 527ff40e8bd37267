// Where a reader's bytes stay between its reads.
#pragma once

#include <memory>
#include <optional>

#include "io/byte_source.hpp"

namespace sievekit::detail::inline prime_files_layer {

// Bytes that are appended, and later read by any thread. They are in memory at first, and then in a temporary
// file.
class Spool {
 public:
  [[nodiscard]] u64 size() const { return stored_ + tail_.size(); }
  void append(std::string_view bytes);
  void read(u64 offset, std::span<char> out) const;

 private:
  std::optional<File> file_;
  u64 stored_ = 0;
  std::string tail_;
};

// How readers keep their bytes. Those of a merge share one spool and leave no file open, so that there can be
// more of them than the process may have descriptors.
struct Storage {
  std::shared_ptr<Spool> spool = std::make_shared<Spool>();
  bool keeps_files_open = true;
};

// The bytes of a regular file, or a copy of those that could not be read again.
class StoredBytes {
 public:
  StoredBytes(std::shared_ptr<const File> file, const Storage& storage);
  StoredBytes(const ByteSource& source, const Storage& storage);

  [[nodiscard]] u64 size() const { return size_; }
  [[nodiscard]] const std::string& path() const { return path_; }

  // As in File.
  [[nodiscard]] size_t read_at(u64 offset, std::span<char> buffer) const;
  [[nodiscard]] std::string read_at(u64 offset, size_t size) const;

 private:
  std::string path_;
  FileStatus status_{};
  std::shared_ptr<const File> open_file_;
  std::shared_ptr<const Spool> spool_;
  u64 spool_offset_ = 0;
  u64 size_ = 0;
};

// Whether a file has been replaced or written to between two looks at it.
bool has_changed(const FileStatus& before, const FileStatus& now);

}  // namespace sievekit::detail::inline prime_files_layer
