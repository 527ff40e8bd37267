// Let t be the most that a move takes, and let G(n + p) = G(n) from e to the table's end.
//
// In a subtraction game a value depends only on the t before it, so t matching values repeat for ever.
// In an octal game, Guy and Smith's theorem asks for matches up to n = 2e + p + t - 1. Its proof shortens the
// larger part of a split by p and needs a heap to be left, so e must count as at least 1.
//
// The least period divides every other and has the same preperiod, so the first p that is proved is the least.
#include "games/period.hpp"

namespace sievekit::detail {

std::optional<Period> prove_period(const RuleData& rule, std::span<const u32> table, u64 most_take) {
  const size_t size = table.size();
  const u64 take = rule.largest_take(most_take);
  if (take >= size) return std::nullopt;
  const auto back = [&](size_t i) { return table[size - 1 - i]; };
  const size_t most_period = rule.is_subtraction() ? std::min(size - take, size - 1) : size / 2;

  // The Z algorithm on the reversed table: matched[p] is how many values at the end equal those p before them.
  std::vector<u32> matched(std::min(most_period + 1, size));
  size_t from = 0;
  size_t reach = 0;
  for (size_t p = 1; p < matched.size(); ++p) {
    size_t length = p < reach ? std::min<size_t>(matched[p - from], reach - p) : 0;
    while (p + length < size && back(length) == back(p + length)) ++length;
    matched[p] = static_cast<u32>(length);
    if (p + length > reach) {
      from = p;
      reach = p + length;
    }
    const u64 preperiod = size - p - length;
    if (rule.is_subtraction() ? length >= take : size >= 2 * std::max<u64>(preperiod, 1) + 2 * p + take)
      return Period{preperiod, p};
  }
  return std::nullopt;
}

}  // namespace sievekit::detail
