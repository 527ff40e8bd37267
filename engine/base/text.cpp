#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/math.hpp"
#include "sievekit/options.hpp"

namespace sievekit {
namespace detail {
namespace {

char* write_unsigned(char* out, u128 value) {
  constexpr u64 kLowDigits = 19;
  constexpr u64 kLowLimit = 10'000'000'000'000'000'000U;
  if (value <= kMax64) return std::to_chars(out, out + 20, static_cast<u64>(value)).ptr;
  out = write_unsigned(out, value / kLowLimit);
  auto low = static_cast<u64>(value % kLowLimit);
  for (size_t i = kLowDigits; i-- > 0; low /= 10) out[i] = static_cast<char>('0' + low % 10);
  return out + kLowDigits;
}

}  // namespace

char* write_decimal(char* out, i128 value) {
  if (value >= 0) return write_unsigned(out, static_cast<u128>(value));
  *out = '-';
  return write_unsigned(out + 1, 0 - static_cast<u128>(value));
}

std::string size_text(u64 bytes) {
  constexpr std::array kUnits{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  size_t unit = 0;
  while (unit + 1 < kUnits.size() && bytes >> (10 * (unit + 1)) != 0) ++unit;
  const u128 scale = u128{1} << (10 * unit);
  const auto tenths = static_cast<u64>((u128{bytes} * 10 + scale - 1) / scale);
  const bool whole = tenths >= 100 || tenths % 10 == 0;
  const std::string number =
      whole ? std::to_string(ceil_div(tenths, 10)) : formatted("{}.{}", tenths / 10, tenths % 10);
  return formatted("{} {}", number, kUnits[unit]);
}

std::string padded(std::string text, size_t width) {
  text.resize(std::max(width, text.size() + 1), ' ');
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c | ' ') : c;
  return lower;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t at = 0; at <= text.size();) {
    const size_t end = std::min(text.find(separator, at), text.size());
    parts.push_back(text.substr(at, end - at));
    at = end + 1;
  }
  return parts;
}

}  // namespace detail

std::string to_string(uint128 value) {
  std::array<char, detail::kMaxDigits> text{};
  return {text.data(), detail::write_unsigned(text.data(), value)};
}

std::string to_string(int128 value) {
  std::array<char, detail::kMaxDigits> text{};
  return {text.data(), detail::write_decimal(text.data(), value)};
}

}  // namespace sievekit
