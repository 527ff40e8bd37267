#include "io/lock_folder.hpp"

#include "base/errors.hpp"
#include "machine/files.hpp"
#include "machine/host.hpp"
#include "machine/platform.hpp"
#include "machine/system_files.hpp"

namespace sievekit::detail::inline io_layer {

LockFolder::LockFolder(const std::string& path, const std::string& busy)
    : folder_(path + ".lock"),
      host_(describe_host().name),
      own_name_(formatted("{}.{}", host_, platform::process_id())) {
  const auto refuse = [&](const std::string& holder) {
    fail(ErrorKind::io, "{}; if that job has ended, remove {}", busy, path_of(holder));
  };
  if (!enter()) refuse(own_name_);
  try {
    const auto names = platform::names_in_folder(folder_);
    if (!names) fail_system("list", folder_);
    for (const std::string& name : *names) {
      if (name == own_name_) continue;
      if (!has_died_here(name)) refuse(name);
      platform::remove_file(path_of(name));
    }
  } catch (const Error&) {
    leave();
    throw;
  }
}

bool LockFolder::has_died_here(std::string_view name) const {
  const size_t dot = name.rfind('.');
  if (dot == std::string_view::npos || name.substr(0, dot) != host_) return false;
  return platform::has_process_ended(leading_number(name.substr(dot + 1)).value_or(0));
}

// False if another thread of this process is there already.
bool LockFolder::enter() const {
  // A holder that is leaving may remove the folder between our two steps. That does not happen again and again.
  constexpr int kMaxTries = 100;
  for (int tries = 1;; ++tries) {
    if (!platform::make_folder(folder_) && errno != EEXIST) fail_system("create", folder_);
    const int descriptor = platform::open_file(path_of(own_name_), OpenMode::create_own);
    if (descriptor >= 0) return platform::close_file(descriptor);
    if (errno == EEXIST) return false;
    if (errno != ENOENT || tries == kMaxTries) fail_system("create", path_of(own_name_));
  }
}

void LockFolder::leave() const noexcept {
  platform::remove_file(path_of(own_name_));
  platform::remove_empty_folder(folder_);  // it stays if another contender is in it
}

}  // namespace sievekit::detail::inline io_layer
