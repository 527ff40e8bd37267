#include "base/text.hpp"

#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "base/formatted.hpp"
#include "base/math.hpp"
#include "sievekit/options.hpp"

namespace sievekit {
namespace detail {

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

}  // namespace detail

std::string to_string(uint128 value) { return detail::formatted("{}", value); }

std::string to_string(int128 value) { return detail::formatted("{}", value); }

}  // namespace sievekit
