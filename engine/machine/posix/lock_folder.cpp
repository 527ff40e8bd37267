#include "machine/posix/lock_folder.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <csignal>

#include "base/errors.hpp"

namespace sievekit::detail {
namespace {

std::string host_name() {
  std::array<char, 256> name{};
  if (gethostname(name.data(), name.size() - 1) != 0) fail_system("find", "this host's name");
  return name.data();
}

bool has_died_here(const std::filesystem::path& entry) {
  const std::string suffix = entry.extension();
  pid_t process = 0;
  if (!suffix.empty()) std::from_chars(&suffix[1], suffix.data() + suffix.size(), process);
  return entry.stem() == host_name() && process > 0 && kill(process, 0) != 0 && errno == ESRCH;
}

}  // namespace

LockFolder::LockFolder(const std::string& path, const std::string& busy)
    : folder_(path + ".lock"), entry_(folder_ / formatted("{}.{}", host_name(), getpid())) {
  const auto refuse = [&](const std::filesystem::path& holder) {
    fail(ErrorKind::io, "{}; if that job has ended, remove {}", busy, holder.string());
  };
  if (!enter()) refuse(entry_);

  std::error_code error;
  for (std::filesystem::directory_iterator other(folder_, error), end; other != end; other.increment(error)) {
    if (other->path() == entry_) continue;
    if (!has_died_here(other->path())) {
      leave();
      refuse(other->path());
    }
    unlink(other->path().c_str());
  }
  if (error) {
    leave();
    fail(ErrorKind::io, "cannot list {}: {}", folder_.string(), error.message());
  }
}

// False if another thread of this process is there already.
bool LockFolder::enter() const {
  for (;;) {
    if (mkdir(folder_.c_str(), 0777) != 0 && errno != EEXIST) fail_system("create", folder_.string());
    const int descriptor = open(entry_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0) return close(descriptor) == 0 || errno == EINTR;
    if (errno == EEXIST) return false;
    // A holder that is leaving may just have removed the folder.
    if (errno != ENOENT || std::filesystem::is_symlink(folder_)) fail_system("create", entry_.string());
  }
}

void LockFolder::leave() const noexcept {
  unlink(entry_.c_str());
  rmdir(folder_.c_str());  // it stays if another contender is in it
}

}  // namespace sievekit::detail
