// The one function that sievekit/boost.hpp needs from the library.
#include "base/math.hpp"
#include "parallel/job.hpp"

namespace sievekit::detail {

SIEVEKIT_API size_t bitset_size(u64 last) {
  Job::require_room(last / 8, "this bitset");
  return last + 1;
}

}  // namespace sievekit::detail
