// NumPy's .npy format, version 1.0: a text header, then the array as it lies in memory.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include "kernels/types.hpp"

namespace sievekit::detail {

// This fits any shape, so a header can be written over its placeholder once the count is known.
inline constexpr size_t kNpyHeaderBytes = 128;
inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

template <class T>
std::string npy_type() {
  return {sizeof(T) == 1 ? '|' : '<', std::is_signed_v<T> ? 'i' : 'u', static_cast<char>('0' + sizeof(T))};
}

// One-dimensional if there is one column.
std::string npy_header(std::string_view type, u64 rows, size_t columns = 1);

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

}  // namespace sievekit::detail
