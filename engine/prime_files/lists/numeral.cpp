#include "prime_files/lists/numeral.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

constexpr std::string_view kDigits = "0123456789";

constexpr Numeral kTooLarge{Numeral::Kind::doubtful, 0, "is above 2^128-1"};
constexpr Numeral kNotWhole{
    Numeral::Kind::doubtful, 0,
    "is not a plain whole number: it may have been rounded, or the dot may group digits"};

constexpr Numeral kNotAscii{Numeral::Kind::doubtful, 0, "has full-width digits; write it in ASCII"};

// U+FF10 to U+FF19, in UTF-8.
bool begins_with_full_width_digit(std::string_view text) {
  const std::string_view first = text.substr(0, 3);
  return first >= "\xEF\xBC\x90" && first <= "\xEF\xBC\x99";
}

// Removes the digits at the front of the text, and returns them.
std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of(kDigits));
  text.remove_prefix(digits.size());
  return digits;
}

bool take_one_of(std::string_view& text, std::string_view characters) {
  if (text.empty() || characters.find(text.front()) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

bool is_type_suffix(std::string_view text) {
  constexpr std::array<std::string_view, 14> kSuffixes{"u",   "l",   "ll",  "ul",   "ull", "n",   "u8",
                                                       "u16", "u32", "u64", "u128", "i32", "i64", "usize"};
  take_one_of(text, "_");
  return std::ranges::count(kSuffixes, lower_case(text)) != 0;
}

// The digits of a number that has marks between its groups of three.
std::optional<std::string> ungrouped(std::string_view text) {
  std::string digits(take_digits(text));
  if (digits.size() > 3 || text.empty()) return std::nullopt;
  while (take_one_of(text, ",'_ ")) {
    while (take_one_of(text, " ")) {  // a no-break space has become several spaces
    }
    const std::string_view group = take_digits(text);
    if (group.size() != 3) return std::nullopt;
    digits += group;
  }
  return text.empty() ? std::optional(digits) : std::nullopt;
}

// A float is believed if it shows every digit of a whole number below 2^53, where no double has been rounded.
Numeral read_float(std::string_view text) {
  const std::string_view whole_part = take_digits(text);
  const std::string_view fraction = take_one_of(text, ".,") ? take_digits(text) : "";
  std::string_view power = "0";
  bool is_negative_power = false;
  if (take_one_of(text, "eE")) {
    is_negative_power = !take_one_of(text, "+") && take_one_of(text, "-");
    power = take_digits(text);
  }
  if (!text.empty() || power.empty()) return {};

  const Numeral exponent = read_numeral(power);
  if (is_negative_power || !exponent.is_whole() || exponent.value > fraction.size()) return kNotWhole;
  if (fraction.find_first_not_of('0', static_cast<size_t>(exponent.value)) != std::string_view::npos)
    return kNotWhole;
  const Numeral number =
      read_numeral(std::string(whole_part).append(fraction.substr(0, static_cast<size_t>(exponent.value))));
  return number.is_whole() && number.value < u64{1} << 53 ? number : kNotWhole;
}

}  // namespace

Numeral read_numeral(std::string_view text) {
  const bool is_hexadecimal = text.size() > 2 && text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
  const std::string_view digits_on = text.substr(is_hexadecimal ? 2 : 0);
  std::string_view rest = digits_on;
  const std::optional<u128> value = take_whole_number(rest, is_hexadecimal ? 16 : 10);
  if (rest.size() == digits_on.size()) return begins_with_full_width_digit(text) ? kNotAscii : Numeral{};
  if (rest.empty()) return value ? Numeral{Numeral::Kind::whole, *value} : kTooLarge;
  if (is_type_suffix(rest)) return value ? Numeral{Numeral::Kind::typed, *value} : kTooLarge;
  if (const auto digits = ungrouped(text)) return read_numeral(*digits);
  return read_float(text);
}

bool may_be_digit_group(std::string_view text, std::string_view before) {
  if (text.size() != 3 || text[0] != '0' || before.empty() || before.size() > 3) return false;
  const bool is_padded = before.size() == 3 && before[0] == '0';
  return !is_padded && std::ranges::all_of(text, is_digit) && std::ranges::all_of(before, is_digit);
}

std::string numeral_fault(std::string_view text) {
  return formatted("{} {}", quote(text), read_numeral(text).fault);
}

}  // namespace sievekit::detail::inline prime_files_layer
