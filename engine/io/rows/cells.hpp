// One integer as the text of a cell.
#pragma once

#include "base/text.hpp"
#include "kernels/text/decimal.hpp"

namespace sievekit::detail::inline io_layer {

// It needs room for kMaxDigits, however short the number is.
template <class Integer>
char* put_cell(char* out, Integer value) {
  if constexpr (std::is_same_v<Integer, u128>) {
    return value <= kMax64 ? loops::put_decimal(out, static_cast<u64>(value)) : put_wide(out, value);
  } else if constexpr (sizeof(Integer) > sizeof(u64)) {
    return put(out, value);
  } else if constexpr (std::is_signed_v<Integer>) {
    const bool is_negative = value < 0;
    const auto bits = static_cast<u64>(i64{value});
    *out = '-';  // a digit overwrites it, which spares a branch
    return loops::put_decimal(out + (is_negative ? 1 : 0), is_negative ? 0 - bits : bits);
  } else {
    return loops::put_decimal(out, value);
  }
}

}  // namespace sievekit::detail::inline io_layer
