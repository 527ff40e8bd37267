#include "machine/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include <sys/syscall.h>

namespace sievekit::detail::inline machine_layer::platform {

namespace {

constexpr mode_t kPermissionBits = 0777;

int flags_of(OpenMode mode) {
  switch (mode) {
    case OpenMode::read:
      return O_RDONLY;
    case OpenMode::write:
      return O_WRONLY;
    case OpenMode::update_or_create:
      return O_RDWR | O_CREAT;
    case OpenMode::update_own:
      return O_RDWR | O_NOFOLLOW;
    case OpenMode::update_or_create_own:
      return O_RDWR | O_CREAT | O_NOFOLLOW;
    case OpenMode::create_own:
      return O_RDWR | O_CREAT | O_EXCL;
  }
  return O_RDONLY;
}

FileStatus status_from(const struct stat& status) {
  using Kind = FileStatus::Kind;
  constexpr u64 kBlockBytes = 512;
  const timespec modified = status.st_mtim;
  const Kind kind = S_ISREG(status.st_mode)   ? Kind::regular
                    : S_ISDIR(status.st_mode) ? Kind::folder
                                              : Kind::other;
  return {kind,
          static_cast<u64>(status.st_size),
          static_cast<u64>(status.st_blocks) * kBlockBytes,
          status.st_ino,
          {modified.tv_sec, modified.tv_nsec}};
}

// Repeats a call that a signal has interrupted, or that found a non-blocking descriptor not ready for `event`.
template <class Call>
i64 patiently(int descriptor, short event, const Call& call) {
  for (;;) {
    if (const i64 moved = call(); moved >= 0) return moved;
    pollfd ready{descriptor, event, 0};
    if (errno == EAGAIN && poll(&ready, 1, -1) >= 0) continue;
    if (errno != EINTR) return -1;
  }
}

// With a standard stream closed, the system hands out its number. Messages would then be written to our file.
int above_standard_streams(int descriptor) {
  if (descriptor < 0 || descriptor > kStandardError) return descriptor;
  const int moved = duplicate(descriptor);
  const int cause = errno;
  close(descriptor);
  errno = cause;
  return moved;
}

}  // namespace

std::filesystem::path system_path(const std::string& path) { return path; }

int open_file(const std::string& path, OpenMode mode) {
  return above_standard_streams(open(path.c_str(), flags_of(mode) | O_CLOEXEC | O_NOCTTY, 0666));
}

int open_temporary(const std::string& folder) {
  std::string path = (folder.empty() ? "/tmp" : folder) + "/sievekit-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor >= 0) unlink(path.c_str());
  return above_standard_streams(descriptor);
}

int duplicate(int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, kStandardError + 1); }

bool close_file(int descriptor) { return close(descriptor) == 0 || errno == EINTR; }

std::optional<FileStatus> status_of_path(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? std::optional(status_from(status)) : std::nullopt;
}

std::optional<FileStatus> status_of_descriptor(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 ? std::optional(status_from(status)) : std::nullopt;
}

bool can_seek(int descriptor) { return lseek(descriptor, 0, SEEK_CUR) >= 0; }

bool becomes_ready(int descriptor, Transfer transfer) {
  constexpr int kMilliseconds = 100;  // as often as a job reports its progress
  pollfd wanted{descriptor, static_cast<short>(transfer == Transfer::read ? POLLIN : POLLOUT), 0};
  const int ready = poll(&wanted, 1, kMilliseconds);
  return ready > 0 || (ready < 0 && errno != EINTR);  // the transfer will name any fault
}

i64 read_some(int descriptor, std::span<char> buffer) {
  return patiently(descriptor, POLLIN, [&] { return read(descriptor, buffer.data(), buffer.size()); });
}

i64 write_some(int descriptor, std::string_view bytes) {
  return patiently(descriptor, POLLOUT, [&] { return write(descriptor, bytes.data(), bytes.size()); });
}

i64 read_some_at(int descriptor, u64 offset, std::span<char> buffer) {
  return patiently(descriptor, POLLIN,
                   [&] { return pread(descriptor, buffer.data(), buffer.size(), static_cast<off_t>(offset)); });
}

i64 write_some_at(int descriptor, u64 offset, std::string_view bytes) {
  return patiently(descriptor, POLLOUT,
                   [&] { return pwrite(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset)); });
}

bool resize_file(int descriptor, u64 size) { return ftruncate(descriptor, static_cast<off_t>(size)) == 0; }

bool sync_file(int descriptor) { return fsync(descriptor) == 0 || errno == EINVAL; }

bool sync_folder(const std::string& folder) {
  const int descriptor = open_file(folder, OpenMode::read);
  if (descriptor < 0) return errno == EACCES;
  const bool has_synced = sync_file(descriptor);
  close(descriptor);
  return has_synced;
}

Locking lock_file(int descriptor) {
  constexpr int kKernelUnsupported = 524;  // ENOTSUPP, which Lustre and NFS let through
  if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) return Locking::done;
  if (errno == EWOULDBLOCK) return Locking::busy;
  const bool has_no_locks =
      errno == ENOSYS || errno == ENOLCK || errno == EOPNOTSUPP || errno == kKernelUnsupported;
  return has_no_locks ? Locking::unsupported : Locking::failed;
}

bool rename_if_free([[maybe_unused]] const std::string& from, [[maybe_unused]] const std::string& to) {
  constexpr unsigned kNoReplace = 1;  // musl has neither this constant nor a wrapper
  return syscall(SYS_renameat2, AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), kNoReplace) == 0;
}

bool rename_over(const std::string& from, const std::string& to) {
  return std::rename(from.c_str(), to.c_str()) == 0;
}

bool remove_file(const std::string& path) { return unlink(path.c_str()) == 0; }

bool make_folder(const std::string& path) { return mkdir(path.c_str(), kPermissionBits) == 0; }

bool remove_empty_folder(const std::string& path) { return rmdir(path.c_str()) == 0; }

std::optional<std::vector<std::string>> names_in_folder(const std::string& path) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(path, error), end; entry != end; entry.increment(error))
    names.push_back(entry->path().filename());
  errno = error.value();
  return error ? std::nullopt : std::optional(names);
}

void make_writable(const std::string& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && (status.st_mode & S_IWUSR) == 0)
    chmod(path.c_str(), (status.st_mode & kPermissionBits) | S_IWUSR);
}

void copy_permissions(const std::string& model, int descriptor, bool keeps_owner_access) {
  struct stat status {};
  if (stat(model.c_str(), &status) != 0) return;
  fchmod(descriptor, (status.st_mode & kPermissionBits) | (keeps_owner_access ? S_IRUSR | S_IWUSR : 0));
}

void widen_pipe(int descriptor) {
  constexpr int kMaxPipeBytes = 1 << 20;  // the most that is allowed by default
  fcntl(descriptor, F_SETPIPE_SZ, kMaxPipeBytes);
}

int open_past_cache(const std::string& path) {
  return above_standard_streams(open(path.c_str(), O_WRONLY | O_DIRECT | O_NOFOLLOW | O_CLOEXEC));
}

void allocate_space(int descriptor, u64 offset, u64 size) {
  rlimit limit{};  // passing it would raise a signal, for bytes that may never be written
  if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || offset + size > limit.rlim_cur) return;
  fallocate(descriptor, 0, static_cast<off_t>(offset), static_cast<off_t>(size));
}

void start_writeback(int descriptor, u64 offset, u64 size) {
  if (size != 0)
    sync_file_range(descriptor, static_cast<off_t>(offset), static_cast<off_t>(size), SYNC_FILE_RANGE_WRITE);
}

}  // namespace sievekit::detail::inline machine_layer::platform
