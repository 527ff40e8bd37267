#include "io/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <filesystem>
#include <utility>

#include "base/errors.hpp"
#include "io/lock_folder.hpp"
#include "machine/platform.hpp"

namespace sievekit::detail {
namespace {

std::atomic<u64> written_bytes = 0;

// True if the call that just failed is worth repeating.
bool should_retry(int descriptor, short event) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd ready{descriptor, event, 0};
  return poll(&ready, 1, -1) >= 0 || errno == EINTR;
}

}  // namespace

std::optional<struct stat> status_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) == 0) return status;
  if (errno != ENOENT) fail_system("reach", path);
  return std::nullopt;
}

std::string resolve_links(const std::string& path) {
  constexpr int kMaxHops = 40;  // as in Linux
  std::filesystem::path target = path;
  std::error_code error;
  for (int hops = 0; hops < kMaxHops && std::filesystem::is_symlink(target, error); ++hops)
    target = target.parent_path() / std::filesystem::read_symlink(target, error);
  return target;
}

void make_writable(const std::string& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && (status.st_mode & S_IWUSR) == 0)
    chmod(path.c_str(), (status.st_mode & 0777) | S_IWUSR);
}

std::optional<int> descriptor_named(std::string_view path) {
  constexpr std::array<std::string_view, 3> kStandard{"/dev/stdin", "/dev/stdout", "/dev/stderr"};
  if (const auto* const found = std::ranges::find(kStandard, path); found != kStandard.end())
    return static_cast<int>(found - kStandard.begin());
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    int descriptor = 0;
    if (path.starts_with(folder) && path.size() > folder.size() &&
        std::from_chars(&path[folder.size()], path.data() + path.size(), descriptor).ptr ==
            path.data() + path.size())
      return descriptor;
  }
  return std::nullopt;
}

u64 bytes_written() { return written_bytes.load(std::memory_order_relaxed); }

void write_all(int descriptor, std::string_view bytes, const std::string& name) {
  written_bytes.fetch_add(bytes.size(), std::memory_order_relaxed);
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<size_t>(written));
    } else if (!should_retry(descriptor, POLLOUT)) {
      fail_system("write to", name);
    }
  }
}

size_t read_some(int descriptor, std::span<char> buffer, const std::string& name) {
  for (;;) {
    const ssize_t got = read(descriptor, buffer.data(), buffer.size());
    if (got >= 0) return static_cast<size_t>(got);
    if (!should_retry(descriptor, POLLIN)) fail_system("read", name);
  }
}

void widen_pipe(int descriptor) { platform::widen_pipe(descriptor); }

File::File(std::string path, int flags) : path_(std::move(path)) {
  if (path_.find('\0') != std::string::npos) reject("the path {} has a zero byte", quote(path_));
  const std::optional<int> open_already = descriptor_named(path_);
  descriptor_ =
      open_already ? fcntl(*open_already, F_DUPFD_CLOEXEC, 0) : open(path_.c_str(), flags | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail_system((flags & O_CREAT) != 0 ? "create" : "open", path_);
}

File File::temporary() {
  std::error_code ignored;  // mkostemp names the cause
  const std::filesystem::path folder = std::filesystem::temp_directory_path(ignored);
  std::string path = (folder.empty() ? "/tmp" : folder) / "sievekit-XXXXXX";
  File file(mkostemp(path.data(), O_CLOEXEC), formatted("a temporary file in {} (TMPDIR)", folder.string()));
  if (file.descriptor_ < 0) fail_system("create", file.path_);
  unlink(path.c_str());
  return file;
}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)),
      descriptor_(std::exchange(other.descriptor_, -1)),
      lock_folder_(std::move(other.lock_folder_)) {}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);  // sync() has reported whatever close could
}

struct stat File::status() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) fail_system("examine", path_);
  return status;
}

size_t File::read_at(u64 offset, std::span<char> buffer) const {
  size_t done = 0;
  while (done < buffer.size()) {
    const ssize_t got =
        pread(descriptor_, &buffer[done], buffer.size() - done, static_cast<off_t>(offset + done));
    if (got == 0) break;
    if (got > 0) {
      done += static_cast<size_t>(got);
    } else if (errno != EINTR) {
      fail_system("read", path_);
    }
  }
  return done;
}

std::string File::read_at(u64 offset, size_t size) const {
  std::string bytes(size, '\0');
  bytes.resize(read_at(offset, bytes));
  return bytes;
}

void File::write_at(u64 offset, std::string_view bytes) const {
  written_bytes.fetch_add(bytes.size(), std::memory_order_relaxed);
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written >= 0) {
      bytes.remove_prefix(static_cast<size_t>(written));
      offset += static_cast<u64>(written);
    } else if (errno != EINTR) {
      fail_system("write to", path_);
    }
  }
}

void File::truncate(u64 size) const {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail_system("resize", path_);
}

void File::sync() const {
  if (platform::sync_to_disk(descriptor_) != 0 && errno != EINVAL)
    fail_system("sync", path_);  // EINVAL: nothing to sync
}

void File::start_writeback(u64 offset, u64 size) const { platform::start_writeback(descriptor_, offset, size); }

void File::lock(const std::string& busy) {
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
  if (errno == EWOULDBLOCK) fail(ErrorKind::io, busy);
  constexpr int kKernelUnsupported = 524;  // ENOTSUPP, which Lustre and NFS let through
  if (errno != ENOSYS && errno != ENOLCK && errno != EOPNOTSUPP && errno != kKernelUnsupported)
    fail_system("lock", path_);
  lock_folder_ = std::make_shared<LockFolder>(resolve_links(path_), busy);
}

bool File::is_at_its_path() const {
  struct stat named {};
  struct stat own {};
  return stat(path_.c_str(), &named) == 0 && fstat(descriptor_, &own) == 0 && named.st_ino == own.st_ino;
}

}  // namespace sievekit::detail
