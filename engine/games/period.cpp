// Let t be the most that a move takes, and let G(n + p) = G(n) from e to the table's end.
//
// In a subtraction game a value depends only on the t before it, so t matching values repeat for ever.
// In an octal game, Guy and Smith's theorem asks for matches up to n = 2e + p + t - 1. Its proof shortens the
// larger part of a split by p and needs a heap to be left, so e must count as at least 1.
//
// The least period divides every other and has the same preperiod, so the first p that is proved is the least.
#include "games/period.hpp"

namespace sievekit::detail::inline games_layer {

namespace {

// The least shift up to `most` at which the last `length` values occur again, or 0. It compares rolling hashes,
// and so takes linear time and no memory.
template <class Value>
size_t least_repeat(std::span<const Value> table, size_t length, size_t most) {
  constexpr u64 kBase = 0x9E3779B97F4A7C15;
  const auto end = table.rbegin();
  u64 wanted = 0;
  u64 weight = 1;
  for (size_t i = 0; i < length; ++i, weight *= kBase) wanted = wanted * kBase + end[static_cast<i64>(i)];
  u64 hash = wanted;
  for (i64 shift = 1, size = static_cast<i64>(length); shift <= static_cast<i64>(most); ++shift) {
    hash = hash * kBase + (end[shift + size - 1] - weight * end[shift - 1]);
    if (hash == wanted && std::equal(end, end + size, end + shift)) return static_cast<size_t>(shift);
  }
  return 0;
}

}  // namespace

std::optional<Period> prove_period(const RuleData& rule, const ValueTable& table, u64 most_take) {
  const size_t size = table.size();
  const u64 take = rule.largest_take(most_take);
  if (saturating_add(take, rule.is_subtraction() ? 0 : 1) >= size) return std::nullopt;
  const size_t length = rule.is_subtraction() ? take : ceil_div(size + take, 2);
  const size_t most = rule.is_subtraction() ? size - std::max<u64>(take, 1) : (size - take - 2) / 2;
  return table.visit([&]<class T>(const T* values) -> std::optional<Period> {
    const size_t period = least_repeat(std::span(values, size), length, most);
    if (period == 0) return std::nullopt;
    size_t start = size - period - length;
    while (start > 0 && values[start - 1] == values[start - 1 + period]) --start;
    return Period{start, period};
  });
}

}  // namespace sievekit::detail::inline games_layer
