#include "io/lock_folder.hpp"

#include "io/file.hpp"
#include "machine/host.hpp"
#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(LockFolder, KeepsASecondWriterOutAndLeavesNothingBehind) {
  const Scratch folder;
  const std::string path = folder.path("p.txt");
  {
    const LockFolder lock(path, "busy");
    EXPECT_TRUE(fails(ErrorKind::io, "busy; if that job has ended", [&] { LockFolder(path, "busy"); }));
  }
  EXPECT_EQ(folder.names(), std::vector<std::string>());
}

TEST(LockFolder, ClearsOnlyTheEntriesOfThisHostsDeadProcesses) {
  const Scratch folder;
  const std::string path = folder.path("p.txt");
  const std::string no_process = ".2000000000";
  ASSERT_TRUE(platform::make_folder(path + ".lock"));
  folder.write("p.txt.lock/elsewhere" + no_process, "");
  EXPECT_TRUE(fails(ErrorKind::io, "elsewhere" + no_process, [&] { LockFolder(path, "busy"); }));

  ASSERT_TRUE(platform::remove_file(path + ".lock/elsewhere" + no_process));
  folder.write("p.txt.lock/" + describe_host().name + no_process, "");
  { const LockFolder lock(path, "busy"); }
  EXPECT_EQ(folder.names(), std::vector<std::string>());
}

}  // namespace
}  // namespace sievekit::test
