// Working memory that is not cleared: pages cost nothing until they are written.
// A large buffer is charged to the job that allocates it.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/array.hpp"
#include "base/math.hpp"
#include "base/memory_account.hpp"
#include "machine/platform.hpp"

namespace sievekit::detail::inline machine_layer {

struct Free {
  size_t padding = 0;  // how far before the memory its block begins

  void operator()(void* memory) const { platform::free_block(static_cast<std::byte*>(memory) - padding); }
};

// Aligned to a cache line from 1 KiB on. Large sizes get huge pages, which spare scattered writes the TLB
// misses.
std::unique_ptr<void, Free> allocate(size_t bytes);

// Moves the first `kept` bytes to a block of at least `bytes`, and sets that to its real size.
void* reallocate(void* memory, size_t kept, size_t& bytes);
void* reallocate_exactly(void* memory, size_t kept, size_t bytes);

// What `allocate` may add to the resident size.
u64 allocated_size(u64 bytes);

// The same for an Appender that grows to this size.
u64 appended_size(u64 bytes);

std::span<std::byte> whole_huge_pages(std::span<std::byte> memory);

// Asks for huge pages under memory that has not been written yet.
void advise_huge_pages(void* memory, size_t bytes);

template <class T, class Allocator>
void reserve_pages(std::vector<T, Allocator>& items, size_t count) {
  items.reserve(count);
  advise_huge_pages(items.data(), items.capacity() * sizeof(T));
}

template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(size_t size)
      : charge_(saturating_mul(size, sizeof(T))),
        memory_(allocate(saturating_mul(size, sizeof(T)))),
        size_(size) {}

  // Makes room for `size` elements; the contents are lost if it has to grow.
  T* room(size_t size) {
    if (size > size_) {
      *this = Buffer();
      *this = Buffer(size);
    }
    return data();
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] std::span<std::byte> bytes() const { return std::as_writable_bytes(std::span(data(), size_)); }
  T& operator[](size_t index) const { return data()[index]; }

 private:
  Charge charge_;
  std::unique_ptr<void, Free> memory_;
  size_t size_ = 0;
};

// A growing array that kernels write into directly: ask for `room`, write, then `keep` what was written.
template <class T>
class Appender {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  T* room(size_t more) {
    if (size_ + more > capacity_) grow(size_ + more);
    return data_.get() + size_;
  }
  void keep(const T* end) {
    size_ = static_cast<size_t>(end - data_.get());
    assert(size_ <= capacity_);
  }
  void append(std::span<const T> items) { keep(std::copy(items.begin(), items.end(), room(items.size()))); }
  void push_back(const T& item) { append({&item, 1}); }
  void clear() { size_ = 0; }

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] std::span<T> span() const { return {data_.get(), size_}; }

 private:
  void grow(size_t least) {
    // Under a cap it grows in small steps, so that what is charged stays close to what is used.
    charge_.raise_to(least * sizeof(T));
    size_t bytes = (least + least / (charge_.is_capped() ? 32 : 4)) * sizeof(T);
    void* const larger = charge_.is_capped() ? reallocate_exactly(data_.get(), size_ * sizeof(T), bytes)
                                             : reallocate(data_.get(), size_ * sizeof(T), bytes);
    static_cast<void>(data_.release());  // NOLINT(bugprone-unused-return-value): reallocate has taken it
    data_.reset(static_cast<T*>(larger));
    capacity_ = bytes / sizeof(T);
  }

  Charge charge_;
  std::unique_ptr<T, Free> data_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

using Bytes = Appender<char>;

inline std::string_view view(const Bytes& bytes) { return {bytes.span().data(), bytes.size()}; }

}  // namespace sievekit::detail::inline machine_layer
