// Decimal lines with no division per number. Neighbours share all but their last four digits, so a line is
// one copy of the shared text and four digits from a table.
#pragma once

#include <array>
#include <charconv>

#include "kernels/common.hpp"

namespace sievekit::detail::loops {

inline constexpr auto kFourDigits = [] {
  std::array<u32, 10000> digits{};
  for (u32 n = 0; n < 10000; ++n) {
    digits[n] = 0x30303030U + (n / 1000 | n / 100 % 10 << 8 | n / 10 % 10 << 16 | n % 10 << 24);
  }
  return digits;
}();

// Writes the numbers that share the text's first `head` digits, kCopy bytes at a time.
template <size_t kCopy>
SIEVEKIT_LOOP void format_run(const u64*& number, const u64* end, std::array<char, 32> text, size_t head,
                              char*& out) {
  const u64 base = *number - *number % 10000;
#pragma GCC unroll 4
  for (; number != end; ++number, out += head + 5) {
    const u64 low = *number - base;
    if (low >= 10000) break;
    std::memcpy(out, text.data(), kCopy);
    std::memcpy(out + head, &kFourDigits[low], 4);
  }
}

// A set may have `format_vectors`: format_run for vectors, which returns false if it has written nothing.
template <class Set>
SIEVEKIT_LOOP char* format_lines(std::span<const u64> numbers, char* out) {
  const u64* number = numbers.data();
  const u64* const end = number + numbers.size();
  while (number != end) {
    std::array<char, 32> text{};
    const auto digits = static_cast<size_t>(std::to_chars(text.data(), &text[20], *number).ptr - text.data());
    text[digits] = '\n';
    if (digits <= 4) {
      std::memcpy(out, text.data(), 8);
      out += digits + 1;
      ++number;
      continue;
    }
    if constexpr (requires { Set::format_vectors; }) {
      if (Set::format_vectors(number, end, text, digits - 4, out)) continue;
    }
    if (digits < 16) {
      format_run<16>(number, end, text, digits - 4, out);
    } else {
      format_run<32>(number, end, text, digits - 4, out);
    }
  }
  return out;
}

}  // namespace sievekit::detail::loops
