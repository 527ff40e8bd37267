// A lock for file systems that have no flock, such as Lustre and some NFS mounts.
//
// Each contender puts a file named HOST.PID into the folder NAME.lock, and then lists the folder. It holds the
// lock if it is alone there. Two contenders may both give up, but they cannot both be alone. The entry of a
// process that has died on this host is removed; that of another host cannot be judged, and stays.
#pragma once

#include <filesystem>
#include <string>

namespace sievekit::detail {

class LockFolder {
 public:
  // Throws ErrorKind::io if another writer has the lock of `path`. `busy` begins the message.
  LockFolder(const std::string& path, const std::string& busy);
  LockFolder(const LockFolder&) = delete;
  LockFolder& operator=(const LockFolder&) = delete;
  ~LockFolder() { leave(); }

 private:
  [[nodiscard]] bool enter() const;
  void leave() const noexcept;

  std::filesystem::path folder_;
  std::filesystem::path entry_;
};

}  // namespace sievekit::detail
