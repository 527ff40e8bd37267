// Numbers as words, for output and for messages.
#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/types.hpp"

namespace sievekit::detail::inline base_layer {

inline constexpr size_t kMaxDigits = 40;  // of a signed 128-bit number

// These write a few characters, or the digits of a number, and return their end.
inline char* put(char* out, std::string_view text) {
  for (const char c : text) *out++ = c;
  return out;
}
inline char* put(char* out, u64 number) { return std::to_chars(out, out + 20, number).ptr; }

char* put_wide(char* out, u128 number);
template <std::same_as<u128> Wide>  // so that a narrower integer is not ambiguous
char* put(char* out, Wide number) {
  return number <= kMax64 ? put(out, static_cast<u64>(number)) : put_wide(out, number);
}

// Reads the digits at the front of the text, and removes them. Nothing if there are none, or they pass 128
// bits.
std::optional<u128> take_whole_number(std::string_view& text, unsigned base = 10);

// "512 KiB", "1.5 GiB". Rounds up, so that a minimum named in a message is enough.
std::string size_text(u64 bytes);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

std::string lower_case(std::string_view text);  // of ASCII letters only
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace sievekit::detail::inline base_layer
