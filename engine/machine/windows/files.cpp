// Bytes go straight to the handles, so the C library never turns a line's end into two bytes.
#include "machine/files.hpp"

#include <fcntl.h>
#include <io.h>
#include <algorithm>
#include <atomic>
#include <cerrno>
#include <mutex>

#include "base/errors.hpp"
#include "base/math.hpp"
#include "machine/terminal.hpp"
#include "machine/windows/win32.hpp"

namespace sievekit::detail::inline machine_layer::platform {

namespace {

// So a file can be renamed or removed while it is open, as in POSIX.
constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

// Larger transfers can fail on a network drive.
constexpr size_t kMaxTransfer = 16 * kMiB;

int errno_of(DWORD error) {
  switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
      return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
      return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
      return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
      return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
      return ENOSPC;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
      return EPIPE;
    case ERROR_FILENAME_EXCED_RANGE:
      return ENAMETOOLONG;
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_PARAMETER:
      return EINVAL;
    case ERROR_INVALID_HANDLE:
      return EBADF;
    default:
      return EIO;
  }
}

bool succeeded(BOOL result) {
  if (result == FALSE) errno = errno_of(GetLastError());
  return result != FALSE;
}

int open_descriptor(const std::string& path, DWORD access, DWORD disposition, DWORD flags) {
  HANDLE file = CreateFileW(system_path(path).c_str(), access, kShareAll, nullptr, disposition, flags, nullptr);
  if (!succeeded(file != INVALID_HANDLE_VALUE ? TRUE : FALSE)) return -1;
  const int descriptor = _open_osfhandle(reinterpret_cast<intptr_t>(file), _O_BINARY | _O_NOINHERIT);
  if (descriptor < 0) CloseHandle(file);
  return descriptor;
}

u64 from_halves(DWORD high, DWORD low) { return u64{high} << 32 | low; }

DWORD transfer_size(size_t wanted) { return static_cast<DWORD>(std::min(wanted, kMaxTransfer)); }

OVERLAPPED place_at(u64 offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  return place;
}

i64 read_from(HANDLE file, std::span<char> buffer, OVERLAPPED* place) {
  DWORD moved = 0;
  if (succeeded(ReadFile(file, buffer.data(), transfer_size(buffer.size()), &moved, place))) return moved;
  return GetLastError() == ERROR_HANDLE_EOF || errno == EPIPE ? 0 : -1;
}

i64 write_to(HANDLE file, std::string_view bytes, OVERLAPPED* place) {
  DWORD moved = 0;
  if (succeeded(WriteFile(file, bytes.data(), transfer_size(bytes.size()), &moved, place))) return moved;
  if (errno == EPIPE) report_closed_pipe();
  return -1;
}

// A console takes UTF-16, whatever its code page is.
i64 write_to_console(HANDLE console, std::string_view bytes) {
  constexpr size_t kMaxConsoleBytes = 16 * kKiB;
  bytes = bytes.substr(0, kMaxConsoleBytes);
  const std::wstring text = to_utf16(bytes);
  DWORD moved = 0;
  return succeeded(WriteConsoleW(console, text.data(), static_cast<DWORD>(text.size()), &moved, nullptr))
             ? std::ssize(bytes)
             : -1;
}

// A transfer at an offset moves the file's position, so that is put back. The system does one transfer at a
// time on a handle anyway, so the lock costs little.
template <class Move>
i64 transfer_at(int descriptor, u64 offset, const Move& transfer) {
  static std::array<std::mutex, 64> locks;
  const std::lock_guard lock(locks.at(static_cast<size_t>(descriptor) % locks.size()));
  HANDLE file = handle_of(descriptor);
  LARGE_INTEGER position{};
  SetFilePointerEx(file, {}, &position, FILE_CURRENT);
  OVERLAPPED place = place_at(offset);
  const i64 moved = transfer(file, &place);
  SetFilePointerEx(file, position, nullptr, FILE_BEGIN);
  return moved;
}

bool move_file(const std::string& from, const std::string& to, DWORD flags) {
  return succeeded(
      MoveFileExW(system_path(from).c_str(), system_path(to).c_str(), flags | MOVEFILE_WRITE_THROUGH));
}

std::string unused_name(const std::string& stem) {
  static std::atomic<u64> names = 0;
  return formatted("{}-{}-{}-{}", stem, GetCurrentProcessId(), GetTickCount64(), names++);
}

}  // namespace

// The prefix lifts the limit, but turns off the system's own reading of slashes, dots and names such as NUL. So
// only a long path gets it, and only once it has been read.
std::filesystem::path system_path(const std::string& path) {
  constexpr size_t kMaxPlainLetters = MAX_PATH - 12;  // a folder's name must leave room for a file in it
  const std::wstring given = to_utf16(path);
  std::wstring full(GetFullPathNameW(given.c_str(), 0, nullptr, nullptr), L'\0');
  full.resize(GetFullPathNameW(given.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr));
  if (full.empty()) return given;
  if (full.size() < kMaxPlainLetters || full.starts_with(LR"(\\?\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

int open_file(const std::string& path, OpenMode mode) {
  constexpr DWORD kBoth = GENERIC_READ | GENERIC_WRITE;
  switch (mode) {
    case OpenMode::read:
      return open_descriptor(path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);  // a folder too
    case OpenMode::write:
      return open_descriptor(path, GENERIC_WRITE, OPEN_EXISTING, 0);
    case OpenMode::update_or_create:
      return open_descriptor(path, kBoth, OPEN_ALWAYS, 0);
    case OpenMode::update_own:
      return open_descriptor(path, kBoth, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
    case OpenMode::update_or_create_own:
      return open_descriptor(path, kBoth, OPEN_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT);
    case OpenMode::create_own:
      return open_descriptor(path, kBoth, CREATE_NEW, FILE_FLAG_OPEN_REPARSE_POINT);
  }
  return -1;
}

int open_temporary(const std::string& folder) {
  return open_descriptor(unused_name((folder.empty() ? "." : folder) + "/sievekit"),
                         GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                         FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
}

int duplicate(int descriptor) { return _dup(descriptor); }

bool close_file(int descriptor) { return _close(descriptor) == 0; }

std::optional<FileStatus> status_of_path(const std::string& path) {
  const int descriptor = open_descriptor(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  if (descriptor < 0) return std::nullopt;
  const std::optional<FileStatus> status = status_of_descriptor(descriptor);
  close_file(descriptor);
  return status;
}

std::optional<FileStatus> status_of_descriptor(int descriptor) {
  using Kind = FileStatus::Kind;
  if (GetFileType(handle_of(descriptor)) != FILE_TYPE_DISK) return FileStatus{Kind::other, 0, 0, 0, {}};
  BY_HANDLE_FILE_INFORMATION facts{};
  if (!succeeded(GetFileInformationByHandle(handle_of(descriptor), &facts))) return std::nullopt;

  constexpr i64 kTicksASecond = 10'000'000;
  constexpr i64 kSecondsFrom1601To1970 = 11'644'473'600;
  const auto ticks =
      static_cast<i64>(from_halves(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime));
  const u64 size = from_halves(facts.nFileSizeHigh, facts.nFileSizeLow);
  return FileStatus{(facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? Kind::folder : Kind::regular,
                    size,
                    size,
                    from_halves(facts.nFileIndexHigh, facts.nFileIndexLow),
                    {ticks / kTicksASecond - kSecondsFrom1601To1970, ticks % kTicksASecond * 100}};
}

bool can_seek(int descriptor) { return GetFileType(handle_of(descriptor)) != FILE_TYPE_PIPE; }

// Windows cannot wait on a pipe for a limited time. The program hears of Ctrl-C on another thread.
bool becomes_ready(int /*descriptor*/, Transfer /*transfer*/) { return true; }

i64 read_some(int descriptor, std::span<char> buffer) {
  return read_from(handle_of(descriptor), buffer, nullptr);
}

i64 write_some(int descriptor, std::string_view bytes) {
  return is_terminal(descriptor) ? write_to_console(handle_of(descriptor), bytes)
                                 : write_to(handle_of(descriptor), bytes, nullptr);
}

i64 read_some_at(int descriptor, u64 offset, std::span<char> buffer) {
  return transfer_at(descriptor, offset,
                     [&](HANDLE file, OVERLAPPED* place) { return read_from(file, buffer, place); });
}

i64 write_some_at(int descriptor, u64 offset, std::string_view bytes) {
  return transfer_at(descriptor, offset,
                     [&](HANDLE file, OVERLAPPED* place) { return write_to(file, bytes, place); });
}

bool resize_file(int descriptor, u64 size) {
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = static_cast<i64>(size);
  return succeeded(SetFileInformationByHandle(handle_of(descriptor), FileEndOfFileInfo, &end, sizeof end));
}

bool sync_file(int descriptor) {
  return GetFileType(handle_of(descriptor)) != FILE_TYPE_DISK ||
         succeeded(FlushFileBuffers(handle_of(descriptor)));
}

bool sync_folder(const std::string& /*folder*/) { return true; }  // each rename is written through

// A lock here also keeps readers out, so it is on a byte that no file reaches.
Locking lock_file(int descriptor) {
  OVERLAPPED place = place_at(u64{1} << 62);
  constexpr DWORD kAloneOrNotAtAll = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY;
  if (succeeded(LockFileEx(handle_of(descriptor), kAloneOrNotAtAll, 0, 1, 0, &place))) return Locking::done;
  if (errno == EBUSY) return Locking::busy;
  const DWORD error = GetLastError();
  const bool has_no_locks = error == ERROR_INVALID_FUNCTION || error == ERROR_NOT_SUPPORTED ||
                            error == ERROR_CALL_NOT_IMPLEMENTED || error == ERROR_INVALID_PARAMETER;
  return has_no_locks ? Locking::unsupported : Locking::failed;
}

bool rename_if_free(const std::string& from, const std::string& to) { return move_file(from, to, 0); }

// An open file cannot be replaced, but it can be moved aside. It then goes when it is closed.
bool rename_over(const std::string& from, const std::string& to) {
  if (move_file(from, to, MOVEFILE_REPLACE_EXISTING)) return true;
  const std::string aside = unused_name(to + ".replaced");
  if (errno != EACCES || !move_file(to, aside, 0)) return false;
  if (!move_file(from, to, 0)) {
    move_file(aside, to, 0);
    return false;
  }
  remove_file(aside);
  return true;
}

bool remove_file(const std::string& path) {
  make_writable(path);
  return succeeded(DeleteFileW(system_path(path).c_str()));
}

bool make_folder(const std::string& path) {
  return succeeded(CreateDirectoryW(system_path(path).c_str(), nullptr));
}

bool remove_empty_folder(const std::string& path) {
  return succeeded(RemoveDirectoryW(system_path(path).c_str()));
}

std::optional<std::vector<std::string>> names_matching(const std::string& pattern) {
  WIN32_FIND_DATAW entry{};
  HANDLE search = FindFirstFileW(system_path(pattern).c_str(), &entry);
  if (!succeeded(search != INVALID_HANDLE_VALUE ? TRUE : FALSE)) return std::nullopt;
  std::vector<std::string> names;
  do {
    const std::string name = to_utf8(&entry.cFileName[0]);
    if (name != "." && name != "..") names.push_back(name);
  } while (FindNextFileW(search, &entry) != FALSE);
  FindClose(search);
  return names;
}

std::optional<std::vector<std::string>> names_in_folder(const std::string& path) {
  return names_matching(path + "/*");
}

void make_writable(const std::string& path) {
  const std::filesystem::path name = system_path(path);
  const DWORD attributes = GetFileAttributesW(name.c_str());
  if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0)
    SetFileAttributesW(name.c_str(), attributes & ~DWORD{FILE_ATTRIBUTE_READONLY});
}

// A new file takes its permissions from its folder.
void copy_permissions(const std::string& /*model*/, int /*descriptor*/, bool /*keeps_owner_access*/) {}

void widen_pipe(int /*descriptor*/) {}
int open_past_cache(const std::string& /*path*/) { return -1; }

void allocate_space(int /*descriptor*/, u64 /*offset*/, u64 /*size*/) {}

size_t splice_to_pipe(int /*descriptor*/, std::string_view /*bytes*/, FunctionRef<void()> /*wait*/) {
  return 0;
}

void start_writeback(int /*descriptor*/, u64 /*offset*/, u64 /*size*/) {}

}  // namespace sievekit::detail::inline machine_layer::platform
