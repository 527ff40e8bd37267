#include "base/buffer.hpp"

#include <sys/mman.h>

#include <new>

namespace sievekit::detail {
namespace {

constexpr u64 kCacheLine = 64;
constexpr u64 kHugePage = 2 * kMiB;

// The allocator is several times quicker for small blocks at its own alignment, which small calls feel.
u64 alignment_for(u64 bytes) {
  return bytes >= kHugePage ? kHugePage : bytes >= kKiB ? kCacheLine : alignof(std::max_align_t);
}

}  // namespace

u64 allocated_size(u64 bytes) { return bytes > kMax64 / 2 ? bytes : round_up(bytes, alignment_for(bytes)); }

void* allocate(size_t bytes) {
  const u64 size = allocated_size(std::max<u64>(bytes, 1));
  void* memory = size > kMax64 / 2 ? nullptr : std::aligned_alloc(alignment_for(bytes), size);
  if (memory == nullptr) throw std::bad_alloc();
  advise_huge_pages(memory, size);
  return memory;
}

void advise_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  if (std::align(kHugePage, kHugePage, memory, bytes) != nullptr) {
    madvise(memory, round_down(bytes, kHugePage), MADV_HUGEPAGE);  // a refusal only costs speed
  }
#endif
}

}  // namespace sievekit::detail
