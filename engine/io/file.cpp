#include "io/file.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <utility>

#include "base/errors.hpp"
#include "io/lock_folder.hpp"
#include "io/output/spare_memory.hpp"
#include "machine/paths.hpp"
#include "parallel/job.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

std::atomic<u64> written_bytes = 0;

// The bytes that a call has moved, unless it has failed.
size_t moved_by(i64 result, const char* action, const std::string& name) {
  if (result < 0) fail_system(action, name);
  return static_cast<size_t>(result);
}

// A pipe can keep us waiting for ever. Meanwhile the job can still be cancelled, and hear of Ctrl-C.
void wait_for(int descriptor, platform::Transfer transfer) {
  while (!platform::becomes_ready(descriptor, transfer)) Job::poll_current();
}

// Opening a FIFO waits for its other end, until a signal comes.
int open_patiently(const std::string& path, OpenMode mode) {
  for (;;) {
    const int descriptor = platform::open_file(path, mode);
    if (descriptor >= 0 || errno != EINTR) return descriptor;
    Job::poll_current();
  }
}

}  // namespace

std::optional<FileStatus> status_of(const std::string& path) {
  const std::optional<FileStatus> status = platform::status_of_path(path);
  if (!status && errno != ENOENT) fail_system("reach", path);
  return status;
}

std::string resolve_links(const std::string& path) {
  constexpr int kMaxHops = 40;  // as in Linux
  std::filesystem::path target = native_path(path);
  std::error_code error;
  for (int hops = 0; hops < kMaxHops && std::filesystem::is_symlink(target, error); ++hops)
    target = target.parent_path() / std::filesystem::read_symlink(target, error);
  return path_text(target);
}

std::string folder_of(const std::string& path) {
  const std::filesystem::path folder = native_path(path).parent_path();
  return folder.empty() ? "." : path_text(folder);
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

void write_all(int descriptor, std::string_view bytes, const std::string& name, bool may_have_reader) {
  written_bytes.fetch_add(bytes.size(), std::memory_order_relaxed);
  const auto wait = [&] { wait_for(descriptor, platform::Transfer::write); };
  for (bool splices = may_have_reader && may_take_output_buffers(); splices;) {
    const size_t taken = platform::splice_to_pipe(descriptor, bytes, wait);
    bytes.remove_prefix(taken);
    splices = taken != 0;
  }
  while (!bytes.empty()) {
    if (may_have_reader) wait();
    bytes.remove_prefix(moved_by(platform::write_some(descriptor, bytes), "write to", name));
  }
}

size_t read_some(int descriptor, std::span<char> buffer, const std::string& name) {
  wait_for(descriptor, platform::Transfer::read);
  return moved_by(platform::read_some(descriptor, buffer), "read", name);
}

File::File(std::string path, OpenMode mode) : path_(std::move(path)) {
  if (path_.find('\0') != std::string::npos) reject("the path {} has a zero byte", quote(path_));
  const std::optional<int> open_already = descriptor_named(path_);
  descriptor_ = open_already ? platform::duplicate(*open_already) : open_patiently(path_, mode);
  const bool must_exist = mode == OpenMode::read || mode == OpenMode::write || mode == OpenMode::update_own;
  if (descriptor_ < 0) fail_system(must_exist ? "open" : "create", path_);
}

File File::temporary() {
  std::error_code ignored;  // opening names the cause
  const std::string folder = path_text(std::filesystem::temp_directory_path(ignored));
  File file(-1, formatted("a temporary file in {} (TMPDIR)", folder));
  file.descriptor_ = platform::open_temporary(folder);
  if (file.descriptor_ < 0) fail_system("create", file.path_);
  return file;
}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)),
      descriptor_(std::exchange(other.descriptor_, -1)),
      lock_(std::move(other.lock_)) {}

File::~File() {
  if (descriptor_ >= 0) platform::close_file(descriptor_);  // sync() has reported whatever this could
}

FileStatus File::status() const {
  const std::optional<FileStatus> status = platform::status_of_descriptor(descriptor_);
  if (!status) fail_system("examine", path_);
  return *status;
}

size_t File::read_at(u64 offset, std::span<char> buffer) const {
  size_t done = 0;
  while (done < buffer.size()) {
    const size_t got =
        moved_by(platform::read_some_at(descriptor_, offset + done, buffer.subspan(done)), "read", path_);
    if (got == 0) break;
    done += got;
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
  for (size_t done = 0; done < bytes.size();)
    done +=
        moved_by(platform::write_some_at(descriptor_, offset + done, bytes.substr(done)), "write to", path_);
}

bool File::try_write_at(u64 offset, std::string_view bytes) const {
  const bool is_written = platform::write_some_at(descriptor_, offset, bytes) == std::ssize(bytes);
  if (is_written) written_bytes.fetch_add(bytes.size(), std::memory_order_relaxed);
  return is_written;
}

std::optional<File> File::past_cache() const {
  const int descriptor = platform::open_past_cache(path_);
  if (descriptor < 0) return std::nullopt;
  File again(descriptor, path_);
  if (again.status().identity != status().identity) return std::nullopt;
  return again;
}

void File::truncate(u64 size) const {
  if (!platform::resize_file(descriptor_, size)) fail_system("resize", path_);
}

void File::sync() const {
  if (!platform::sync_file(descriptor_)) fail_system("sync", path_);
}

void File::start_writeback(u64 offset, u64 size) const { platform::start_writeback(descriptor_, offset, size); }

void File::lock(const std::string& busy) {
  const platform::Locking outcome = platform::lock_file(descriptor_);
  if (outcome == platform::Locking::busy) fail(ErrorKind::io, busy);
  if (outcome == platform::Locking::failed) fail_system("lock", path_);
  if (outcome == platform::Locking::unsupported)
    lock_ = std::make_shared<LockFolder>(resolve_links(path_), busy);
}

bool File::is_at_its_path() const {
  const std::optional<FileStatus> named = platform::status_of_path(path_);
  const std::optional<FileStatus> own = platform::status_of_descriptor(descriptor_);
  return named && own && named->identity == own->identity;
}

}  // namespace sievekit::detail::inline io_layer
