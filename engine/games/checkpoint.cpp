#include "games/checkpoint.hpp"

#include "base/errors.hpp"
#include "io/words.hpp"

namespace sievekit::detail::inline games_layer {
namespace {

constexpr std::string_view kHeading = "sievekit sg checkpoint 1\n";
constexpr u64 kMaxBlockHeaps = 1 << 18;
constexpr size_t kBlockHead = 5 * sizeof(u64);

}  // namespace

SgCheckpoint::SgCheckpoint(const std::string& path, const std::string& rule,
                           FunctionRef<void(u64, std::span<const u32>)> visit)
    : file_(path, OpenMode::update_or_create) {
  if (!file_.status().is_regular()) fail(ErrorKind::io, "the checkpoint {} must be a regular file", path);
  file_.lock(formatted("another job is using the checkpoint {}", path));
  const std::string heading = formatted("{}{}\n", kHeading, rule);
  const std::string start = file_.read_at(0, heading.size() + 256);
  if (heading.starts_with(start)) {
    file_.write_at(0, heading);
  } else if (!start.starts_with(kHeading)) {
    fail(ErrorKind::bad_data, "{} is not a checkpoint that this version can read, and is left as it is", path);
  } else if (!start.starts_with(heading)) {
    const std::string_view other = std::string_view(start).substr(kHeading.size());
    fail(ErrorKind::bad_data, "{} is the checkpoint of {}, not of {}", path,
         quote(other.substr(0, other.find('\n'))), quote(rule));
  }
  bytes_ = heading.size();
  while (const auto head = unseal<4>(file_.read_at(bytes_, kBlockHead))) {
    const auto [first, count, width, sum] = *head;
    if (first != heaps_ || count > kMaxBlockHeaps || width > sizeof(u32)) break;
    const std::string bytes = file_.read_at(bytes_ + kBlockHead, count * width);
    if (bytes.size() != count * width || checksum(bytes) != sum) break;
    std::vector<u32> values(count);
    for (size_t i = 0; i < count; ++i) std::memcpy(&values[i], &bytes[i * width], width);
    visit(first, values);
    heaps_ += count;
    bytes_ += kBlockHead + bytes.size();
  }
  if (file_.size() != bytes_) write_again();
}

// A save has not ended, perhaps because its sync failed.
void SgCheckpoint::write_again() {
  for (u64 offset = 0; offset < bytes_; offset += kMiB)
    file_.write_at(offset, file_.read_at(offset, std::min(kMiB, bytes_ - offset)));
  sync();
}

// The file has a byte after its last block until the sync has succeeded.
void SgCheckpoint::sync() {
  file_.truncate(bytes_ + 1);
  file_.sync();
  file_.truncate(bytes_);
}

void SgCheckpoint::save(const ValueTable& table) {
  if (heaps_ >= table.size()) return;
  while (heaps_ < table.size()) {
    const u64 count = std::min(kMaxBlockHeaps, table.size() - heaps_);
    u32 largest = 0;
    for (u64 i = 0; i < count; ++i) largest = std::max(largest, table[heaps_ + i]);
    const size_t width = width_for(u64{largest} + 1);
    std::string bytes(count * width, '\0');
    for (u64 i = 0; i < count; ++i)
      std::memcpy(&bytes[i * width], table.data<u8>() + (heaps_ + i) * table.width(), width);
    file_.write_at(bytes_, seal<4>({heaps_, count, width, checksum(bytes)}) + bytes);
    heaps_ += count;
    bytes_ += kBlockHead + bytes.size();
  }
  sync();
}

}  // namespace sievekit::detail::inline games_layer
