// The system's calls for files. Paths are UTF-8 on Windows. A call that fails returns false, -1 or nothing, and
// sets errno.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/function_ref.hpp"
#include "kernels/types.hpp"

namespace sievekit::detail::inline machine_layer {

inline constexpr int kStandardInput = 0;
inline constexpr int kStandardOutput = 1;
inline constexpr int kStandardError = 2;

// The modes with "own" are for files that sievekit has named itself, and do not follow a link.
enum class OpenMode { read, write, update_or_create, update_own, update_or_create_own, create_own };

struct FileStatus {
  enum class Kind { regular, folder, other };

  Kind kind;
  u64 size;
  u64 bytes_on_disk;
  u64 identity;                    // within its file system
  std::array<i64, 2> modified_at;  // seconds since 1970, and nanoseconds

  [[nodiscard]] bool is_regular() const { return kind == Kind::regular; }
  [[nodiscard]] bool is_folder() const { return kind == Kind::folder; }
};

namespace platform {

// The path as the system's own calls take it. On Windows that form has no limit of 260 characters.
std::filesystem::path system_path(const std::string& path);

// These three return a descriptor, and never that of a standard stream that is closed. A temporary file
// vanishes when it is closed.
int open_file(const std::string& path, OpenMode mode);
int open_temporary(const std::string& folder);
int duplicate(int descriptor);
bool close_file(int descriptor);

std::optional<FileStatus> status_of_path(const std::string& path);  // it follows links
std::optional<FileStatus> status_of_descriptor(int descriptor);
bool can_seek(int descriptor);

// Waits a moment for a pipe or a terminal, and says whether a transfer would now begin at once.
enum class Transfer { read, write };
bool becomes_ready(int descriptor, Transfer transfer);

// These wait until they can move some bytes, and return how many. Those with an offset leave the file's
// position alone.
i64 read_some(int descriptor, std::span<char> buffer);
i64 write_some(int descriptor, std::string_view bytes);
i64 read_some_at(int descriptor, u64 offset, std::span<char> buffer);
i64 write_some_at(int descriptor, u64 offset, std::string_view bytes);
bool resize_file(int descriptor, u64 size);

// Through the drive's own cache too. A device that has nothing to sync succeeds.
bool sync_file(int descriptor);

// Makes the names in a folder durable, if this user may read it.
bool sync_folder(const std::string& folder);

// Tries to keep other writers out for as long as the file is open.
enum class Locking { done, busy, unsupported, failed };
Locking lock_file(int descriptor);

// Both files may be open. The first call fails if `to` exists, or if the system cannot rename on that
// condition.
bool rename_if_free(const std::string& from, const std::string& to);
bool rename_over(const std::string& from, const std::string& to);
bool remove_file(const std::string& path);

bool make_folder(const std::string& path);
bool remove_empty_folder(const std::string& path);
std::optional<std::vector<std::string>> names_in_folder(const std::string& path);

// The rest only try. This lets the owner write to a regular file of theirs.
void make_writable(const std::string& path);

// Makes a file no more open to others than the one at `model`, if there is one.
void copy_permissions(const std::string& model, int descriptor, bool keeps_owner_access);

// Asks for a larger buffer if the descriptor is a pipe, so that writer and reader wake each other less often.
void widen_pipe(int descriptor);

// Opens a file of ours for writes that pass the system's cache. Their memory, offset and size must be aligned.
int open_past_cache(const std::string& path);

// Allocates a part of a file, which then reaches at least that far.
void allocate_space(int descriptor, u64 offset, u64 size);

// Gives a pipe the first of the bytes in new pages, so that writer and reader need not take turns at copying.
// Before each transfer it calls `wait`. Returns how many bytes the pipe has taken, which is 0 for anything
// else.
size_t splice_to_pipe(int descriptor, std::string_view bytes, FunctionRef<void()> wait);

// Has the disk begin on bytes that were just written, without waiting.
void start_writeback(int descriptor, u64 offset, u64 size);

}  // namespace platform
}  // namespace sievekit::detail::inline machine_layer
