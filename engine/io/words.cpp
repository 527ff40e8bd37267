#include "io/words.hpp"

#define XXH_INLINE_ALL  // one shared library fewer to load and to ship
#include <xxhash.h>

namespace sievekit::detail::inline io_layer {

u64 checksum(std::string_view bytes, u64 seed) {
  return XXH3_64bits_withSeed(bytes.empty() ? "" : bytes.data(), bytes.size(), seed);
}

struct RunningChecksum::State : XXH3_state_t {};

RunningChecksum::RunningChecksum() : state_(std::make_shared<State>()) { XXH3_64bits_reset(state_.get()); }

void RunningChecksum::add(std::string_view bytes) {
  XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
}

u64 RunningChecksum::value() const { return XXH3_64bits_digest(state_.get()); }

}  // namespace sievekit::detail::inline io_layer
