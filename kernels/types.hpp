// The integer names used inside the project. The public headers spell theirs out.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sievekit::detail {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
__extension__ using u128 = unsigned __int128;
__extension__ using i128 = __int128;
using std::size_t;

inline constexpr u32 kMax32 = ~u32{0};
inline constexpr u64 kMax64 = ~u64{0};
inline constexpr u128 kMax128 = ~u128{0};

// <bit> has nothing for 128 bits. These take either width, and a number that is not 0.
template <class Word>
constexpr int trailing_zeros(Word n) {
  const auto low = static_cast<u64>(n);
  return sizeof n == 8 || low != 0 ? __builtin_ctzll(low)
                                   : 64 + __builtin_ctzll(static_cast<u64>(u128{n} >> 64));
}

template <class Word>
constexpr int bit_length(Word n) {
  const auto high = static_cast<u64>(u128{n} >> 64);
  return high != 0 ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll(static_cast<u64>(n));
}

}  // namespace sievekit::detail
