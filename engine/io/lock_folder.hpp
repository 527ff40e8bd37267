// A lock for file systems that have none of their own, such as Lustre and some network drives.
//
// Each contender puts a file named HOST.PID into the folder NAME.lock, and then lists the folder. It holds the
// lock if it is alone there. Two contenders may both give up, but they cannot both be alone. The entry of a
// process that has died on this host is removed; that of another host cannot be judged, and stays.
#pragma once

#include <string>

namespace sievekit::detail::inline io_layer {

class LockFolder {
 public:
  // Throws ErrorKind::io if another writer has the lock of `path`. `busy` begins the message.
  LockFolder(const std::string& path, const std::string& busy);
  LockFolder(const LockFolder&) = delete;
  LockFolder& operator=(const LockFolder&) = delete;
  ~LockFolder() { leave(); }

 private:
  [[nodiscard]] std::string path_of(const std::string& name) const { return folder_ + "/" + name; }
  [[nodiscard]] bool has_died_here(std::string_view name) const;
  [[nodiscard]] bool enter() const;
  void leave() const noexcept;

  std::string folder_;
  std::string host_;
  std::string own_name_;
};

}  // namespace sievekit::detail::inline io_layer
