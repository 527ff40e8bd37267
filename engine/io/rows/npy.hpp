// NumPy's .npy format, version 1.0: a text header, then the array as it lies in memory.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kernels/types.hpp"

namespace sievekit::detail::inline io_layer {

// This fits any shape, so a header can be written over its placeholder once the count is known.
inline constexpr size_t kNpyHeaderBytes = 128;
inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

// A little-endian integer type.
struct WordType {
  size_t bytes = sizeof(u64);
  bool is_signed = false;

  template <class T>
  static constexpr WordType of() {
    return {sizeof(T), static_cast<T>(-1) < T{1}};
  }
};

// One-dimensional without columns.
std::string npy_header(WordType word, u64 rows, std::optional<u64> columns);

struct NpyArray {
  u64 offset = 0;
  u64 rows = 0;
  size_t item_bytes = 0;
  char kind = 'u';  // u, i or f, as in NumPy
};

inline constexpr size_t kMaxNpyHeaderBytes = 4096;

// For rows of so many little-endian numbers, in versions 1 to 3. Throws ErrorKind::bad_data, naming the file,
// for any other.
NpyArray read_npy_header(std::string_view bytes, const std::string& name, size_t columns);

}  // namespace sievekit::detail::inline io_layer
