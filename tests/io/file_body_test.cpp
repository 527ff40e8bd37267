#include "io/output/file_body.hpp"

#include "support/support.hpp"

namespace sievekit::test {
namespace {

TEST(FileBody, PiecesOfAnySizeLandInTheirPlacesInAnyOrder) {
  Random random(1);
  std::string bytes(10 * kMiB, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random.between(1, 255));
  for (int round = 0; round < rounds(12); ++round) {
    const Scratch folder;
    const File file(folder.path("body"), OpenMode::create_own);
    const u64 offset = FileBody::kCachedBytes - 2 * kMiB + random.between(0, 4 * kMiB);
    FileBody body(file, offset, 2 * FileBody::kCachedBytes);
    const u64 max_size = random.pick({5 * kKiB, 300 * kKiB, 5 * kMiB});
    std::vector<std::function<void()>> writes;
    for (std::string_view rest = bytes; !rest.empty();) {
      const std::string_view piece = rest.substr(0, random.between(0, max_size));
      writes.push_back(body.append(piece));
      std::swap(writes.back(), writes[random.between(0, writes.size() - 1)]);
      rest.remove_prefix(piece.size());
    }
    for (const auto& write : writes) write();
    body.finish();
    ASSERT_TRUE(file.read_at(offset, bytes.size()) == bytes) << round;
  }
}

}  // namespace
}  // namespace sievekit::test
