#include "io/output/file_body.hpp"

#include "io/output/spare_memory.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

// A multiple of the sector of every common disk. Any other refuses the first write.
constexpr u64 kSectorBytes = 4 * kKiB;

// A huge page, which is also the largest page of the cache.
constexpr u64 kBufferBytes = platform::kHugePage;

// An uncached write waits for the disk, so fewer bytes are gathered first.
constexpr u64 kMinWriteBytes = 256 * kKiB;
static_assert(kMinWriteBytes % kSectorBytes == 0);

std::optional<File> uncached_if_large(const File& file, u64 estimate) {
  const bool is_large = estimate >= 2 * FileBody::kCachedBytes;
  return is_large && may_take_output_buffers() ? file.past_cache() : std::nullopt;
}

}  // namespace

FileBody::FileBody(const File& file, u64 offset, u64 estimate)
    : file_(file),
      uncached_(uncached_if_large(file, estimate)),
      uncached_from_(uncached_ ? std::max(round_up(offset, kBufferBytes), kCachedBytes) : kMax64),
      estimate_(estimate),
      end_(offset),
      allocated_to_(uncached_from_) {
  if (!uncached_) return;
  while (free_buffers_.size() < kOutputBufferBytes / kBufferBytes)
    free_buffers_.push_back(allocate(kBufferBytes));
}

std::function<void()> FileBody::append(std::string_view bytes) {
  const u64 start = end_;
  const std::string_view cached = bytes.substr(0, saturating_sub(uncached_from_, start));
  const std::string_view rest = bytes.substr(cached.size());
  end_ += bytes.size();
  const u64 gathered = waiting_.size() + rest.size();
  if (gathered < kMinWriteBytes) {
    waiting_ += rest;
    return [this, start, cached] { write_cached(start, cached); };
  }

  allocate_ahead();
  std::string earlier = std::move(waiting_);
  const size_t left_over = gathered % kSectorBytes;  // of `rest`, since fewer than kMinWriteBytes were waiting
  const std::string_view sectors = rest.substr(0, rest.size() - left_over);
  waiting_ = rest.substr(sectors.size());
  return [this, start, cached, offset = end_ - gathered, earlier = std::move(earlier), sectors] {
    write_cached(start, cached);
    write_uncached(offset, earlier, sectors);
  };
}

void FileBody::finish() {
  file_.write_at(end_ - waiting_.size(), waiting_);
  waiting_.clear();
}

// Whole stretches of the file go to the disk, a little behind the writers, who may still be in them.
void FileBody::write_cached(u64 offset, std::string_view bytes) const {
  constexpr u64 kStretchBytes = 16 * kMiB;
  const auto stretch = [](u64 at) { return saturating_sub(round_down(at, kStretchBytes), kStretchBytes); };
  file_.write_at(offset, bytes);
  file_.start_writeback(stretch(offset), stretch(offset + bytes.size()) - stretch(offset));
}

// After any failure the cache gets the rest, and an ordinary write names the cause if there is one.
void FileBody::write_uncached(u64 offset, std::string_view first, std::string_view second) {
  Memory buffer = take_buffer();
  char* const memory = static_cast<char*>(buffer.get());
  while (uncached_ && !is_refused_ && first.size() + second.size() != 0) {
    const size_t of_first = first.copy(memory, kBufferBytes);
    const size_t of_second = second.copy(memory + of_first, kBufferBytes - of_first);
    if (!uncached_->try_write_at(offset, {memory, of_first + of_second})) {
      is_refused_ = true;
      break;
    }
    offset += of_first + of_second;
    first.remove_prefix(of_first);
    second.remove_prefix(of_second);
  }
  give_back(std::move(buffer));
  write_cached(offset, first);
  write_cached(offset + first.size(), second);
}

// File systems run uncached writes side by side only inside the space that a file has already.
void FileBody::allocate_ahead() {
  constexpr u64 kStepBytes = 256 * kMiB;
  if (end_ <= allocated_to_ || end_ >= estimate_ || is_refused_) return;
  const u64 target = std::min(end_ + kStepBytes, estimate_);
  platform::allocate_space(file_.descriptor(), allocated_to_, target - allocated_to_);
  allocated_to_ = target;
}

FileBody::Memory FileBody::take_buffer() {
  std::unique_lock lock(mutex_);
  buffer_freed_.wait(lock, [&] { return !free_buffers_.empty(); });
  Memory buffer = std::move(free_buffers_.back());
  free_buffers_.pop_back();
  return buffer;
}

void FileBody::give_back(Memory buffer) {
  const std::lock_guard lock(mutex_);
  free_buffers_.push_back(std::move(buffer));
  buffer_freed_.notify_one();
}

}  // namespace sievekit::detail::inline io_layer
