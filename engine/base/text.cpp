#include "base/text.hpp"

#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "base/formatted.hpp"
#include "base/math.hpp"
#include "sievekit/options.hpp"

namespace sievekit {
namespace detail::inline base_layer {

char* put_wide(char* out, u128 number) {
  constexpr u64 kEighteenDigits = 1'000'000'000'000'000'000;
  if (number <= kMax64) return put(out, static_cast<u64>(number));
  const u128 head = number / kEighteenDigits;
  char* const last_of_head = put_wide(out, head) - 1;
  const char digit = *last_of_head;
  char* const end =
      put(last_of_head,
          kEighteenDigits + static_cast<u64>(number - head * kEighteenDigits));  // the 1 keeps the zeros
  *last_of_head = digit;
  return end;
}

// std::from_chars has no 128 bits in every library, so it takes as many digits at a time as a word always
// holds.
std::optional<u128> take_whole_number(std::string_view& text, unsigned base) {
  const size_t step = base == 10 ? 19 : 15;
  u128 number = 0;
  bool fits = true;
  const size_t size = text.size();
  for (size_t taken = step; taken == step; text.remove_prefix(taken)) {
    u64 part = 0;
    const char* const end =
        std::from_chars(text.data(), text.data() + std::min(step, text.size()), part, static_cast<int>(base))
            .ptr;
    taken = static_cast<size_t>(end - text.data());
    u64 scale = 1;
    for (size_t digit = 0; digit < taken && number != 0; ++digit) scale *= base;
    fits = fits && !__builtin_mul_overflow(number, u128{scale}, &number) &&
           !__builtin_add_overflow(number, u128{part}, &number);
  }
  return fits && text.size() != size ? std::optional(number) : std::nullopt;
}

std::string size_text(u64 bytes) {
  constexpr std::array kUnits{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  size_t unit = 0;
  while (unit + 1 < kUnits.size() && bytes >> (10 * (unit + 1)) != 0) ++unit;
  const u128 scale = u128{1} << (10 * unit);
  const auto tenths = static_cast<u64>((u128{bytes} * 10 + scale - 1) / scale);
  if (tenths >= 100 || tenths % 10 == 0) return formatted("{} {}", ceil_div(tenths, 10), kUnits[unit]);
  return formatted("{}.{} {}", tenths / 10, tenths % 10, kUnits[unit]);
}

std::string lower_case(std::string_view text) {
  return boost::to_lower_copy(std::string(text), std::locale::classic());
}

std::string_view trim(std::string_view text) {
  return boost::trim_copy_if(text, [](char c) { return is_space(c); });
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  return boost::split(parts, text, [separator](char c) { return c == separator; });
}

}  // namespace detail::inline base_layer

std::string to_string(uint128 value) { return detail::formatted("{}", value); }

std::string to_string(int128 value) { return detail::formatted("{}", value); }

}  // namespace sievekit
