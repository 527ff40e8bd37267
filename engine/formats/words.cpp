#include "formats/words.hpp"

#define XXH_INLINE_ALL  // one shared library fewer to load and to ship
#include <xxhash.h>

namespace sievekit::detail {

u64 checksum(std::string_view bytes, u64 seed) {
  return XXH3_64bits_withSeed(bytes.empty() ? "" : bytes.data(), bytes.size(), seed);
}

}  // namespace sievekit::detail
