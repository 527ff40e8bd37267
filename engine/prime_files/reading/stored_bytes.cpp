#include "prime_files/reading/stored_bytes.hpp"

#include <cassert>

#include "base/errors.hpp"
#include "base/math.hpp"

namespace sievekit::detail::inline prime_files_layer {

void Spool::append(std::string_view bytes) {
  constexpr size_t kMaxTailBytes = kMiB / 2;
  tail_ += bytes;
  if (tail_.size() < kMaxTailBytes) return;
  if (!file_) file_.emplace(File::temporary());
  file_->write_at(stored_, tail_);
  stored_ += tail_.size();
  tail_.clear();
}

void Spool::read(u64 offset, std::span<char> out) const {
  assert(offset + out.size() <= size());
  const std::span from_file = out.first(std::min<u64>(out.size(), saturating_sub(stored_, offset)));
  const std::span from_tail = out.subspan(from_file.size());
  if (!from_file.empty() && file_->read_at(offset, from_file) != from_file.size())
    fail(ErrorKind::io, "{} has been cut short", file_->path());
  if (!from_tail.empty()) tail_.copy(from_tail.data(), from_tail.size(), saturating_sub(offset, stored_));
}

StoredBytes::StoredBytes(std::shared_ptr<const File> file, const Storage& storage)
    : path_(file->path()), status_(file->status()), size_(status_.size) {
  if (storage.keeps_files_open) open_file_ = std::move(file);
}

StoredBytes::StoredBytes(const ByteSource& source, const Storage& storage)
    : spool_(storage.spool), spool_offset_(spool_->size()) {
  std::string buffer(256 * kKiB, '\0');
  while (const size_t size = source(buffer)) storage.spool->append({buffer.data(), size});
  size_ = spool_->size() - spool_offset_;
}

size_t StoredBytes::read_at(u64 offset, std::span<char> buffer) const {
  if (open_file_) return open_file_->read_at(offset, buffer);
  if (spool_) {
    buffer = buffer.first(std::min<u64>(buffer.size(), saturating_sub(size_, offset)));
    if (!buffer.empty()) spool_->read(spool_offset_ + offset, buffer);
    return buffer.size();
  }
  const File file(path_, OpenMode::read);
  if (has_changed(status_, file.status()))
    fail(ErrorKind::bad_data, "{} has changed since it was opened", path_);
  return file.read_at(offset, buffer);
}

std::string StoredBytes::read_at(u64 offset, size_t size) const {
  std::string bytes(size, '\0');
  bytes.resize(read_at(offset, bytes));
  return bytes;
}

bool has_changed(const FileStatus& before, const FileStatus& now) {
  return now.identity != before.identity || now.size != before.size || now.modified_at != before.modified_at;
}

}  // namespace sievekit::detail::inline prime_files_layer
