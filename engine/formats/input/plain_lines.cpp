#include "formats/input/plain_lines.hpp"

#include <charconv>

namespace sievekit::detail {
namespace {

constexpr u64 kEachByte = 0x0101010101010101;

u64 word_at(const char* bytes) {
  u64 word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// The value of eight digits from 0 to 9, the first in the lowest byte: pairs, then fours, then all.
u64 value_of(u64 digits) {
  digits = (digits * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
  digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
  return (digits * (u64{10000} << 32 | 1)) >> 32;
}

// Neighbours mostly have one length, and share all but their last eight digits. This takes the lines that are
// like the one before `at` in both, so it need convert only those eight, all at once.
const char* take_similar(const char* at, const char* end, size_t digits, u64& previous, u64*& out) {
  const size_t line = digits + 1;
  const size_t head = digits - std::min<size_t>(digits, 8);
  if (head > 12) return at;
  const auto low_bytes = [](size_t count) { return count >= 8 ? kMax64 : (u64{1} << 8 * count) - 1; };
  const u64 mask = low_bytes(head);
  const u64 second_mask = low_bytes(saturating_sub(head, 8));
  const size_t shift = 8 * (8 - (digits - head));  // a short number's digits move up, and zeros come in
  if (end - at < 24) return at;
  const u64 shared = word_at(at - line);
  const u64 second_shared = word_at(at - line + 8);
  const u64 base = previous - previous % 100'000'000;
  u64 last = previous;
  for (; end - at >= 24; at += line) {
    const u64 low = (word_at(at + head) ^ '0' * kEachByte) << shift;
    const u64 faults = ((word_at(at) ^ shared) & mask) | ((word_at(at + 8) ^ second_shared) & second_mask) |
                       ((low | (low + 6 * kEachByte)) & 0xF0 * kEachByte) | static_cast<u8>(at[digits] ^ '\n');
    const u64 number = base + value_of(low);  // past 2^64 it wraps, and so fails to ascend
    if (faults != 0 || number <= last) break;
    *out++ = last = number;
  }
  previous = last;
  return at;
}

}  // namespace

size_t parse_plain_lines(std::string_view text, u64 previous, Appender<u64>& numbers) {
  const char* at = text.data();
  const char* const end = at + text.size();
  u64* out = numbers.room(text.size() / 2);
  for (;;) {
    u64 number = 0;
    const auto [stop, error] = std::from_chars(at, end, number);
    if (error != std::errc{} || stop == end || *stop != '\n' || number <= previous) break;
    *out++ = previous = number;
    at = take_similar(stop + 1, end, static_cast<size_t>(stop - at), previous, out);
  }
  numbers.keep(out);
  return static_cast<size_t>(at - text.data());
}

}  // namespace sievekit::detail
