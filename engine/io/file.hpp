// An open file whose every read and write is checked. Failures throw ErrorKind::io and name the file.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include "machine/files.hpp"

namespace sievekit::detail::inline io_layer {

// Follows links; nothing if there is no such file.
std::optional<FileStatus> status_of(const std::string& path);

// Where a path leads if it is a link, whether or not a file is there.
std::string resolve_links(const std::string& path);

// The folder that a path names a file in; "." if it names none.
std::string folder_of(const std::string& path);

// The open descriptor that /dev/stdout and its like name, whatever file that is on.
std::optional<int> descriptor_named(std::string_view path);

// Writes all the bytes to a descriptor, also one that is a full non-blocking pipe.
// What can seek has no reader to wait for, and a caller who knows that saves a system call.
void write_all(int descriptor, std::string_view bytes, const std::string& name, bool may_have_reader = true);

// Reads what there is, up to the buffer's size; 0 at the end.
size_t read_some(int descriptor, std::span<char> buffer, const std::string& name);

// All that this process has written through these functions so far, for a progress display.
u64 bytes_written();

class File {
 public:
  // A name such as /dev/stdout gives the descriptor that is open already, with its position.
  File(std::string path, OpenMode mode);
  File(File&& other) noexcept;

  // A file with no name, in the folder for temporary files.
  static File temporary();

  File& operator=(File&& other) = delete;
  ~File();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] FileStatus status() const;
  [[nodiscard]] u64 size() const { return status().size; }

  // Returns fewer bytes only at the end of the file.
  [[nodiscard]] std::string read_at(u64 offset, size_t size) const;
  size_t read_at(u64 offset, std::span<char> buffer) const;

  void write_at(u64 offset, std::string_view bytes) const;
  void truncate(u64 size) const;

  // The same file, for aligned writes that pass the system's cache. Nothing if its file system refuses.
  [[nodiscard]] std::optional<File> past_cache() const;

  // One attempt, which says whether it has written all the bytes.
  [[nodiscard]] bool try_write_at(u64 offset, std::string_view bytes) const;

  // If this fails, Linux marks the unwritten pages clean. They then read back as they should, and a second sync
  // succeeds without writing them. Only writing them again helps.
  void sync() const;

  // Has the disk begin on bytes that were just written, so that `sync` has less to wait for.
  void start_writeback(u64 offset, u64 size) const;

  // Keeps other writers out for as long as the file is open, also where the file system has no locks.
  // If another has it, this throws ErrorKind::io with the message `busy`.
  void lock(const std::string& busy);

  // Whether the path still leads to this very file.
  [[nodiscard]] bool is_at_its_path() const;

 private:
  File(int descriptor, std::string path) : path_(std::move(path)), descriptor_(descriptor) {}

  std::string path_;
  int descriptor_;
  std::shared_ptr<void> lock_;
};

}  // namespace sievekit::detail::inline io_layer
