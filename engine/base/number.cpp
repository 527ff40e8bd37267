// A recursive-descent reader with Python's precedence. Values are far wider than results, so that 2^128-1 can
// be spelt.
#include "base/number.hpp"

#include <algorithm>
#include <array>
#include <boost/multiprecision/cpp_int.hpp>
#include <cctype>
#include <string>

#include "base/errors.hpp"
#include "base/math.hpp"
#include "base/text.hpp"
#include "sievekit/options.hpp"

namespace sievekit::detail::inline base_layer {
namespace {

using Value = boost::multiprecision::int512_t;

class Expression {
 public:
  Expression(std::string_view text, bool is_size, unsigned bits)
      : text_(text), rest_(text), is_size_(is_size), bits_(bits) {}

  u128 value() {
    const Value result = shifted();
    if (!trim(rest_).empty()) unreadable();
    if (result < 0) refuse("is negative");
    if ((result >> bits_) != 0) too_large();
    return u128{static_cast<u64>(result >> 64)} << 64 | static_cast<u64>(result & kMax64);
  }

 private:
  static constexpr int kDeepest = 100;
  static constexpr unsigned kMaxBits = 250;  // so that a product of two values fits

  [[noreturn]] void refuse(const std::string& cause) const { reject("{} {}", quote(text_), cause); }
  [[noreturn]] void too_large() const {
    refuse(formatted("is too large: the limit is 2^{}-1 ({})", bits_, kMax128 >> (128 - bits_)));
  }
  [[noreturn]] void unreadable() const {
    refuse(is_size_ ? "is not a size; write it like 4096, 512K or 1.5G"
                    : "is not a number; write it like 1000000, 1e6, 10^6 or 2^20-1");
  }

  [[nodiscard]] char peek(size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }

  bool take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  bool symbol(std::string_view word) {
    while (is_space(peek())) rest_.remove_prefix(1);
    return take(word);
  }

  [[nodiscard]] Value bounded(const Value& value) const {
    if ((abs(value) >> kMaxBits) != 0) too_large();
    return value;
  }

  [[nodiscard]] Value times(const Value& a, const Value& b) const { return bounded(a * b); }

  [[nodiscard]] Value raised(const Value& base, Value exponent) const {
    if (exponent < 0) refuse("has a negative exponent");
    if (base >= -1 && base <= 1) exponent = std::min<Value>(exponent, 2 + exponent % 2);
    Value result = 1;
    for (; exponent > 0; --exponent) result = times(result, base);
    return result;
  }

  Value shifted() {
    Value value = sum();
    while (symbol("<<")) {
      const Value places = sum();
      value = value == 0 && places >= 0 ? value : times(value, raised(2, places));
    }
    return value;
  }

  Value sum() {
    Value value = product();
    for (;;) {
      if (symbol("+")) {
        value = bounded(value + product());
      } else if (symbol("-")) {
        value = bounded(value - product());
      } else {
        return value;
      }
    }
  }

  Value product() {
    Value value = power();
    while (symbol("*")) value = times(value, power());
    return value;
  }

  Value power() {
    if (++depth_ > kDeepest) refuse("is nested too deeply");
    Value value = 0;
    if (symbol("-")) {
      value = -power();
    } else if (symbol("+")) {
      value = power();
    } else {
      value = term();
      if (symbol("^") || symbol("**")) value = raised(value, power());
    }
    --depth_;
    return value;
  }

  Value term() {
    if (!symbol("(")) return take("0x") || take("0X") ? hexadecimal() : decimal();
    Value value = shifted();
    if (!symbol(")")) refuse("lacks a closing parenthesis");
    return value;
  }

  Value hexadecimal() {
    Value value = 0;
    for (const char c : digits(16))
      value = bounded(times(value, 16) + (is_digit(c) ? c - '0' : (c | ' ') - 'a' + 10));
    return value;
  }

  // A run of digits, without the _ and ' between them.
  std::string digits(int base) {
    const auto valid = [base](char c) {
      return base == 16 ? std::isxdigit(static_cast<unsigned char>(c)) != 0 : is_digit(c);
    };
    if (!valid(peek())) unreadable();
    std::string run;
    while (valid(peek())) {
      run += peek();
      rest_.remove_prefix((peek(1) == '_' || peek(1) == '\'') && valid(peek(2)) ? 2 : 1);
    }
    return run;
  }

  // 1,000,000 is a million; 1,5 and 0,500 may be decimal commas.
  std::string whole_part() {
    std::string run = digits(10);
    const bool may_group = run.size() <= 3 && run[0] != '0';
    while (take(",")) {
      const std::string group = digits(10);
      if (!may_group || group.size() != 3)
        refuse("is ambiguous: commas must stand between groups of three digits");
      run += group;
    }
    return run;
  }

  Value exponent() {
    if (!take("e") && !take("E")) return 0;
    const bool negative = !take("+") && take("-");
    const Value value = integer(digits(10));
    return negative ? -value : value;
  }

  // The power of 1000 or 1024 that a suffix stands for.
  int suffix() {
    if (is_size_) symbol("");
    const char letter = is_size_ || peek() == 'k' ? static_cast<char>(peek() & ~' ') : peek();
    const size_t power = std::string_view("KMGT").find(letter) + 1;
    if (power != 0) rest_.remove_prefix(1);
    if (is_size_ && !(power != 0 && (take("iB") || take("ib"))) && !take("B")) take("b");
    return static_cast<int>(power);
  }

  [[nodiscard]] Value integer(std::string_view run) const {
    Value value = 0;
    for (const char c : run) value = bounded(times(value, 10) + (c - '0'));
    return value;
  }

  Value decimal() {
    std::string run = peek() == '.' ? "" : whole_part();
    const std::string fraction = take(".") && (run.empty() || is_digit(peek())) ? digits(10) : "";
    const size_t unread = trim(rest_).size();
    Value scale = exponent() - static_cast<Value>(fraction.size());
    const int power = suffix();
    if (peek() == '.' || (fraction.size() == 3 && trim(rest_).size() == unread)) {
      refuse("is ambiguous: a dot is a decimal point; group digits with , or _");
    }
    run += fraction;
    for (; !run.empty() && run.back() == '0'; ++scale) run.pop_back();
    if (run.empty()) return 0;
    if (is_size_ && power != 0) {  // 0.1G is a size, though not a whole number of bytes
      const Value bytes = times(integer(run), raised(1024, power));
      return scale < 0 ? bytes / raised(10, -scale) : times(bytes, raised(10, scale));
    }
    scale += 3 * power;
    if (scale < 0) refuse("is not a whole number");
    return times(integer(run), raised(10, scale));
  }

  std::string_view text_;
  std::string_view rest_;
  bool is_size_;
  unsigned bits_;
  int depth_ = 0;
};

}  // namespace

u64 parse_number(std::string_view text) { return static_cast<u64>(Expression(text, false, 64).value()); }

u128 parse_wide_number(std::string_view text) { return Expression(text, false, 128).value(); }

u64 parse_size(std::string_view text) { return static_cast<u64>(Expression(text, true, 64).value()); }

u64 parse_duration(std::string_view text) {
  constexpr std::string_view kUnits = "smhd";
  constexpr std::array kSeconds{1.0, 60.0, 3600.0, 86400.0};
  double total = 0;
  for (std::string_view rest = trim(text); !rest.empty();) {
    const std::string digits(rest.substr(0, rest.find_first_not_of("0123456789.eE+")));
    char* end = nullptr;
    const double amount = std::strtod(digits.c_str(), &end);
    const size_t unit = digits.size() < rest.size() ? kUnits.find(rest[digits.size()])
                        : rest == trim(text)        ? 0
                                                    : kUnits.size();
    if (*end != 0 || !is_digit(rest.front()) || unit >= kUnits.size())
      reject("{} is not a time such as 90s, 10m, 1.5h or 1d", quote(text));
    total += amount * kSeconds.at(unit);
    rest = trim(rest.substr(std::min(digits.size() + 1, rest.size())));
  }
  if (total < 1) reject("{} is less than a second", quote(text));
  return saturating_cast(std::round(total));
}

std::vector<u64> parse_number_list(std::string_view text) {
  std::vector<u64> numbers;
  for (const std::string_view item : split(text, ',')) {
    if (trim(item).empty()) reject("the list {} has an empty item", quote(text));
    numbers.push_back(parse_number(item));
  }
  return numbers;
}

}  // namespace sievekit::detail::inline base_layer

std::string sievekit::to_string(const WideSum& value) {
  using detail::u64;
  detail::Value whole = value.high;
  for (const int shift : {64, 0})
    whole = whole * (detail::Value{1} << 64) + static_cast<u64>(value.low >> shift);
  return whole.str();
}
