#include "machine/buffer.hpp"

#include <new>

namespace sievekit::detail {
namespace {

constexpr u64 kCacheLine = 64;
constexpr u64 kHugePage = 2 * kMiB;

// Larger blocks get huge pages. Small pages cost a fault each, and one thread has to free them all at the end.
constexpr u64 kMaxSmallPages = 5 * kHugePage / 8;

// The allocator is several times quicker for small blocks at its own alignment, which small calls feel.
u64 alignment_for(u64 bytes) {
  return bytes > kMaxSmallPages ? kHugePage : bytes >= kKiB ? kCacheLine : alignof(std::max_align_t);
}

}  // namespace

u64 allocated_size(u64 bytes) { return bytes > kMax64 / 2 ? bytes : round_up(bytes, alignment_for(bytes)); }

u64 appended_size(u64 bytes) { return bytes <= kHugePage ? allocated_size(bytes) : bytes; }

void* allocate(size_t bytes) {
  const u64 size = allocated_size(std::max<u64>(bytes, 1));
  void* memory = size > kMax64 / 2 ? nullptr : platform::allocate_aligned(alignment_for(bytes), size);
  if (memory == nullptr) throw std::bad_alloc();
  advise_huge_pages(memory, size);
  return memory;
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
  void* const larger = fits_one_page ? allocate(bytes) : platform::resize_block(nullptr, 0, bytes);
  if (larger == nullptr) throw std::bad_alloc();
  if (kept != 0) std::memcpy(larger, memory, kept);
  platform::free_block(memory);
  return larger;
}

void advise_huge_pages(void* memory, size_t bytes) {
  if (std::align(kHugePage, kHugePage, memory, bytes) != nullptr)
    platform::ask_for_huge_pages(memory, round_down(bytes, kHugePage));
}

}  // namespace sievekit::detail
