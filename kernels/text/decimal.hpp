// Decimal lines with no division per number. Neighbours share all but their last four digits, so a line is
// one copy of the shared text and four digits from a table.
#pragma once

#include <array>
#include <bit>
#include <charconv>

#include "kernels/common.hpp"

namespace sievekit::detail::loops {

// A line is a shared head, a tail of this many digits, and a newline.
inline constexpr size_t kTailDigits = 4;
inline constexpr u32 kTailModulus = 10000;
inline constexpr size_t kTailBytes = kTailDigits + 1;
inline constexpr size_t kMaxLineBytes = 21;

// Text goes out faster than the hardware sees it coming, so vector loops fetch this far ahead.
inline constexpr size_t kPrefetchBytes = 1024;

// For n below 10000, n / 100 is n * ceil(2^19 / 100) >> 19. For n below 100, n / 10 is n * ceil(2^16 / 10)
// >> 16.
inline constexpr i16 kOverHundred = (1 << 19) / 100 + 1;
inline constexpr int kOverHundredExtraShift = 19 - 16;
inline constexpr i16 kOverTen = (1 << 16) / 10 + 1;
// 256 n less this times its tens has the tens in the low byte and the units in the high one.
inline constexpr i16 kMoveTensDown = 10 * 256 - 1;

// How many of some ascending numbers have the head of `base`.
template <size_t kCount>
SIEVEKIT_LOOP size_t count_with_head(const u64* numbers, u64 base) {
  size_t count = 0;
  for (size_t i = 0; i < kCount; ++i) count += numbers[i] - base < kTailModulus ? 1 : 0;
  return count;
}

inline constexpr auto kFourDigits = [] {
  std::array<u32, 10000> digits{};
  for (u32 n = 0; n < 10000; ++n) {
    digits[n] = 0x30303030U + (n / 1000 | n / 100 % 10 << 8 | n / 10 % 10 << 16 | n % 10 << 24);
  }
  return digits;
}();

// The text of a number below 1e8, with leading zeros. Its first digit is the low byte.
inline u64 eight_digits(u32 n) {
  return kFourDigits[n / kTailModulus] | u64{kFourDigits[n % kTailModulus]} << 32;
}

// For a number with no neighbours, such as a factor. It does not branch on the length of a short one, which no
// processor predicts. Up to seven bytes beyond the returned end are overwritten.
inline char* put_decimal(char* out, u64 n) {
  constexpr u64 kGroup = 100'000'000;
  constexpr u64 kZeros = 0x3030303030303030;
  const auto put_leading = [&](u64 group) {
    constexpr u64 kKeepLastDigit = u64{1} << 56;
    const u64 text = eight_digits(static_cast<u32>(group));
    const int zeros = std::countr_zero((text ^ kZeros) | kKeepLastDigit) / 8;
    const u64 trimmed = text >> 8 * zeros;
    std::memcpy(out, &trimmed, 8);
    out += 8 - zeros;
  };
  const auto put_full = [&](u64 group) {
    const u64 text = eight_digits(static_cast<u32>(group));
    std::memcpy(out, &text, 8);
    out += 8;
  };
  if (n < kGroup) {
    put_leading(n);
    return out;
  }
  const u64 high = n / kGroup;
  if (high < kGroup) {
    put_leading(high);
  } else {
    put_leading(high / kGroup);
    put_full(high % kGroup);
  }
  put_full(n % kGroup);
  return out;
}

// Writes the numbers that share the text's first `head` digits, kCopy bytes at a time.
template <size_t kCopy>
SIEVEKIT_LOOP void format_run(const u64*& number, const u64* end, std::array<char, 32> text, size_t head,
                              char*& out) {
  const u64 base = *number - *number % kTailModulus;
#pragma GCC unroll 4
  for (; number != end; ++number, out += head + kTailBytes) {
    const u64 low = *number - base;
    if (low >= kTailModulus) break;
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
    if (digits <= kTailDigits) {
      std::memcpy(out, text.data(), 8);
      out += digits + 1;
      ++number;
      continue;
    }
    if constexpr (requires { Set::format_vectors; }) {
      if (Set::format_vectors(number, end, text, digits - kTailDigits, out)) continue;
    }
    if (digits < 16) {
      format_run<16>(number, end, text, digits - kTailDigits, out);
    } else {
      format_run<32>(number, end, text, digits - kTailDigits, out);
    }
  }
  return out;
}

}  // namespace sievekit::detail::loops
