#include "machine/buffer.hpp"

#include <new>

namespace sievekit::detail::inline machine_layer {
namespace {

constexpr u64 kCacheLine = 64;
using platform::kHugePage;

// Larger blocks get huge pages. Small pages cost a fault each, and one thread has to free them all at the end.
constexpr u64 kMaxSmallPages = 5 * kHugePage / 8;

constexpr u64 kAllocatorAlignment = alignof(std::max_align_t);

u64 alignment_for(u64 bytes) {
  if (bytes > kMaxSmallPages) return kHugePage;
  return bytes >= kKiB ? kCacheLine : kAllocatorAlignment;
}

void* allocate_huge_pages(u64 size) {
  void* const memory = size > kMax64 / 2 ? nullptr : platform::allocate_aligned(kHugePage, size);
  if (memory == nullptr) throw std::bad_alloc();
  advise_huge_pages(memory, size);
  return memory;
}

}  // namespace

u64 allocated_size(u64 bytes) { return bytes > kMax64 / 2 ? bytes : round_up(bytes, alignment_for(bytes)); }

u64 appended_size(u64 bytes) { return bytes <= kHugePage ? allocated_size(bytes) : bytes; }

// Cache lines are aligned here and not by the allocator. Before version 2.38, glibc seldom reuses a freed block
// for an aligned one of the same size, so a buffer that each task makes would pile up.
std::unique_ptr<void, Free> allocate(size_t bytes) {
  const u64 size = allocated_size(std::max<u64>(bytes, 1));
  const u64 alignment = alignment_for(bytes);
  if (alignment == kHugePage) return {allocate_huge_pages(size), Free()};

  const size_t block_size = size + alignment - kAllocatorAlignment;
  void* memory = platform::allocate_aligned(kAllocatorAlignment, block_size);
  if (memory == nullptr) throw std::bad_alloc();
  size_t size_left = block_size;
  std::align(alignment, size, memory, size_left);
  return {memory, Free{.padding = block_size - size_left}};
}

void* reallocate_exactly(void* memory, size_t kept, size_t bytes) {
  memory = platform::resize_block(memory, kept, bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void* reallocate(void* memory, size_t kept, size_t& bytes) {
  if (bytes <= kMaxSmallPages || kept > kHugePage) return reallocate_exactly(memory, kept, bytes);
  // A block gets one huge page at most: more would round its size up too far.
  const bool fits_one_page = bytes <= kHugePage;
  bytes = fits_one_page ? kHugePage : std::max<u64>(bytes, 4 * kHugePage);
  void* const larger = fits_one_page ? allocate_huge_pages(bytes) : platform::resize_block(nullptr, 0, bytes);
  if (larger == nullptr) throw std::bad_alloc();
  if (kept != 0) std::memcpy(larger, memory, kept);
  platform::free_block(memory);
  return larger;
}

std::span<std::byte> whole_huge_pages(std::span<std::byte> memory) {
  void* first = memory.data();
  size_t bytes = memory.size();
  if (std::align(kHugePage, kHugePage, first, bytes) == nullptr) return {};
  return {static_cast<std::byte*>(first), round_down(bytes, kHugePage)};
}

void advise_huge_pages(void* memory, size_t bytes) {
  const std::span pages = whole_huge_pages({static_cast<std::byte*>(memory), bytes});
  if (!pages.empty()) platform::ask_for_huge_pages(pages.data(), pages.size());
}

}  // namespace sievekit::detail::inline machine_layer
