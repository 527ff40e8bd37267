// Reading bytes a word at a time.
#pragma once

#include <cstring>

#include "kernels/types.hpp"

namespace sievekit::detail::inline base_layer {

// The eight bytes from here on, which need not be aligned.
inline u64 word_at(const void* bytes) {
  u64 word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

}  // namespace sievekit::detail::inline base_layer
