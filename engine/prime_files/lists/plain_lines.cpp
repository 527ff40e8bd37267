#include "prime_files/lists/plain_lines.hpp"

#include <charconv>

#include "base/word_at.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

constexpr u64 kEachByte = 0x0101010101010101;

// A line has at most 20 digits and two bytes of ending, and is read in words of eight bytes.
constexpr size_t kMaxLineDigits = 20;
constexpr i64 kBytesRead = kMaxLineDigits + 8;

u64 low_bytes(size_t count) { return count >= 8 ? kMax64 : (u64{1} << 8 * count) - 1; }

// The value of eight digits from 0 to 9, the first in the lowest byte: pairs, then fours, then all.
u64 value_of(u64 digits) {
  digits = (digits * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
  digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
  return (digits * (u64{10000} << 32 | 1)) >> 32;
}

// Not 0 if any byte is above 9.
u64 non_digits(u64 digits) { return (digits | (digits + 6 * kEachByte)) & 0xF0 * kEachByte; }

// Neighbours mostly have one length, and share all but their last eight digits. This takes the lines that are
// like the one before `at` in both, and in their ending, so it need convert only those eight, all at once.
const char* take_similar(const char* at, const char* end, size_t digits, size_t ending, u64& previous,
                         u64*& out) {
  if (digits > kMaxLineDigits || end - at < kBytesRead) return at;
  const size_t line = digits + ending;
  const size_t head = saturating_sub(digits, 8);
  const size_t shift = 8 * (8 - (digits - head));  // a short number's digits move up, and zeros come in
  const u64 head_mask = low_bytes(head);
  const u64 second_head_mask = low_bytes(saturating_sub(head, 8));
  const u64 ending_mask = low_bytes(ending);
  const u64 model_head = word_at(at - line);
  const u64 model_second_head = word_at(at - line + 8);
  const u64 model_ending = word_at(at - ending);
  const u64 base = previous - previous % 100'000'000;

  u64 last = previous;
  u64* next = out;
  for (; end - at >= kBytesRead; at += line) {
    const u64 low_digits = (word_at(at + head) ^ '0' * kEachByte) << shift;
    const u64 faults = ((word_at(at) ^ model_head) & head_mask) |
                       ((word_at(at + 8) ^ model_second_head) & second_head_mask) |
                       ((word_at(at + digits) ^ model_ending) & ending_mask) | non_digits(low_digits);
    const u64 number = base + value_of(low_digits);  // past 2^64 it wraps, and so fails to ascend
    if (faults != 0 || number <= last) break;
    *next++ = number;
    last = number;
  }
  previous = last;
  out = next;
  return at;
}

// 1 for LF, 2 for CRLF, and 0 for anything else.
size_t line_ending_at(std::string_view rest) {
  return rest.starts_with('\n') ? 1 : rest.starts_with("\r\n") ? 2 : 0;
}

}  // namespace

size_t parse_plain_lines(std::string_view text, u64 previous, Appender<u64>& numbers) {
  const char* at = text.data();
  const char* const end = at + text.size();
  u64* out = numbers.room(text.size() / 2);
  for (;;) {
    u64 number = 0;
    const auto [stop, error] = std::from_chars(at, end, number);
    const size_t ending = line_ending_at({stop, end});
    if (error != std::errc{} || ending == 0 || number <= previous) break;
    *out++ = number;
    previous = number;
    at = take_similar(stop + ending, end, static_cast<size_t>(stop - at), ending, previous, out);
  }
  numbers.keep(out);
  return static_cast<size_t>(at - text.data());
}

}  // namespace sievekit::detail::inline prime_files_layer
