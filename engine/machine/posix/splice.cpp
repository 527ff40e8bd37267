// A pipe keeps a spliced page, and not a copy of it. Its reader may splice the page onward, and so keep it for
// any length of time. Each page is therefore filled once and then unmapped, and never changes.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include <cstring>
#include <memory>

#include "base/math.hpp"
#include "machine/files.hpp"
#include "machine/platform.hpp"

namespace sievekit::detail::inline machine_layer::platform {
namespace {

// New small pages cost a fault each, which is slower than an ordinary write. Touching the start of a huge page
// makes its middle resident too.
bool gets_huge_page(char* page) {
  ask_for_huge_pages(page, kHugePage);
  *static_cast<volatile char*>(page) = 0;
  unsigned char residence = 0;
  return mincore(page + kHugePage / 2, 1, &residence) == 0 && (residence & 1U) != 0;
}

}  // namespace

size_t splice_to_pipe(int descriptor, std::string_view bytes, FunctionRef<void()> wait) {
  constexpr size_t kMappedBytes = 2 * kHugePage;  // so that a whole one lies inside
  constexpr size_t kMinBytes = kHugePage / 2;     // fewer do not repay the clearing of the page
  struct stat status {};
  if (bytes.size() < kMinBytes || fstat(descriptor, &status) != 0 || !S_ISFIFO(status.st_mode)) return 0;

  void* page = mmap(nullptr, kMappedBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) return 0;
  const auto unmap = [](void* memory) { munmap(memory, kMappedBytes); };
  const std::unique_ptr<void, decltype(unmap)> mapping(page, unmap);
  size_t space = kMappedBytes;
  std::align(kHugePage, kHugePage, page, space);
  if (!gets_huge_page(static_cast<char*>(page))) return 0;
  const size_t size = bytes.copy(static_cast<char*>(page), kHugePage);

  size_t done = 0;
  while (done < size) {
    wait();
    const iovec rest{static_cast<char*>(page) + done, size - done};
    const ssize_t taken = vmsplice(descriptor, &rest, 1, 0);
    if (taken <= 0) break;  // an ordinary write will name the cause
    done += static_cast<size_t>(taken);
  }
  return done;
}

}  // namespace sievekit::detail::inline machine_layer::platform
