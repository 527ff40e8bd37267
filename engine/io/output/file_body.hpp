// Appends to the body of a file, from many threads.
//
// A large body goes past the system's cache. That spares the system a copy under one lock, and leaves the cache
// to other programs. Such writes must be whole sectors, so the bytes after the last whole one wait for the next
// write. Cached and uncached writes never share a page of the cache while the job runs.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>

#include "io/file.hpp"
#include "machine/buffer.hpp"

namespace sievekit::detail::inline io_layer {

class FileBody {
 public:
  // So much of every file goes through the cache, where a reader will find it.
  static constexpr u64 kCachedBytes = 32 * kMiB;

  // It goes on at `offset`. The file is likely to reach `estimate` bytes, or 0 to write all through the cache.
  FileBody(const File& file, u64 offset, u64 estimate);

  // Gives the bytes the next place, and returns their write. Calls come one at a time; writes may run at once.
  [[nodiscard]] std::function<void()> append(std::string_view bytes);

  // Writes what still waits. All the other writes have ended.
  void finish();

 private:
  using Memory = std::unique_ptr<void, Free>;

  void write_cached(u64 offset, std::string_view bytes) const;
  void write_uncached(u64 offset, std::string_view first, std::string_view second);
  void allocate_ahead();

  // Waits until a buffer is free.
  Memory take_buffer();
  void give_back(Memory buffer);

  const File& file_;
  const std::optional<File> uncached_;
  const u64 uncached_from_;
  const u64 estimate_;
  u64 end_;
  u64 allocated_to_;
  std::string waiting_;  // the last bytes before end_, which begin at the start of a sector
  std::atomic<bool> is_refused_ = false;

  std::mutex mutex_;
  std::condition_variable buffer_freed_;
  std::vector<Memory> free_buffers_;
};

}  // namespace sievekit::detail::inline io_layer
