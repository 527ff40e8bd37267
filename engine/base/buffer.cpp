#include "base/buffer.hpp"

#include <sys/mman.h>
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
  void* memory = size > kMax64 / 2 ? nullptr : std::aligned_alloc(alignment_for(bytes), size);
  if (memory == nullptr) throw std::bad_alloc();
  advise_huge_pages(memory, size);
  return memory;
}

void* reallocate_exactly(void* memory, size_t bytes) {
  memory = std::realloc(memory, bytes);  // large blocks are remapped, not copied
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void* reallocate(void* memory, size_t kept, size_t& bytes) {
  if (bytes <= kMaxSmallPages || kept > kHugePage) return reallocate_exactly(memory, bytes);
  // A block gets one huge page at most: more would round its size up too far.
  const bool fits_one_page = bytes <= kHugePage;
  bytes = fits_one_page ? kHugePage : std::max<u64>(bytes, 4 * kHugePage);
  void* const larger = fits_one_page ? allocate(bytes) : std::malloc(bytes);
  if (larger == nullptr) throw std::bad_alloc();
  if (kept != 0) std::memcpy(larger, memory, kept);
  std::free(memory);
  return larger;
}

// A refusal only costs speed.
void advise_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (std::align(kHugePage, kHugePage, memory, bytes) != nullptr)
    madvise(memory, round_down(bytes, kHugePage), MADV_HUGEPAGE);
#endif
}

}  // namespace sievekit::detail
