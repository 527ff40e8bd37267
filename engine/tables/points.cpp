// A function or the factors of arbitrary numbers: from one table that spans them, or by factoring each.
#include <numeric>

#include "base/points.hpp"

#include "arithmetic/factor_each.hpp"
#include "io/rows/integer_spans.hpp"
#include "tables/dispatch.hpp"
#include "tables/functions.hpp"
#include "tables/run.hpp"

namespace sievekit {

using namespace detail;

namespace {

// Factoring a number takes as long as sieving about so many.
constexpr u64 kSievedPerFactored = 200;
// Listing the factors of a number in a table takes as long as finding so many values.
constexpr u64 kValuesPerList = 8;
// A table that is at most this many times as long as the numbers is kept whole, which spares sorting them.
constexpr u64 kMaxKeptPerNumber = 4;

// Numbers in no order miss the caches, and memory can answer about so many of those at once.
constexpr size_t kFetchedAhead = 64;

// Whether one table over the range beats factoring so many numbers. It must go through its sieving primes too.
bool are_close(Range range, u64 count) {
  return saturating_add(range.size(), isqrt(range.last)) / kSievedPerFactored < count;
}

std::span<const Point> points_in(std::span<const Point> points, Range range) {
  return {std::ranges::lower_bound(points, range.first, {}, &Point::n),
          std::ranges::upper_bound(points, range.last, {}, &Point::n)};
}

// For i below `count`, with point = point_at(i): sets out[point.place] to the table's value at point.n.
template <class PointAt>
void pick_values(Function function, const IntegerSpan& table, u64 first, size_t count, PointAt point_at,
                 const IntegerSpan& out) {
  const auto pick = [=]<class From, class To>(std::span<From> values, std::span<To> results) {
    for (size_t i = 0; i < count; ++i) {
      if (i + kFetchedAhead < count) __builtin_prefetch(&values[point_at(i + kFetchedAhead).n - first], 0, 1);
      const auto [n, place] = point_at(i);
      const From value = values[n - first];
      if (!fits_in<To>(value))
        convert(values.subspan(n - first, 1), results.subspan(place, 1), name_of(function), n);  // which throws
      results[place] =
          static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): a number, not a character
    }
  };
  std::visit(pick, table, out);
}

void fill_from_blocks(Job& job, const Function& function, std::span<const u64> numbers,
                      const IntegerSpan& out) {
  const std::vector<Point> points = sorted_points(numbers);
  TableRun(job, {{points.front().n, points.back().n}, {&function, 1}}).for_each([&](TableRun::Block& block) {
    const std::span<const Point> own = points_in(points, block.range());
    if (!own.empty())
      pick_values(
          function, block.values(0), block.range().first, own.size(), [&](size_t i) { return own[i]; }, out);
  });
}

void fill_from_table(Job& job, const Function& function, Range range, std::span<const u64> numbers,
                     const IntegerSpan& out) {
  Buffer<u128> memory;
  const IntegerSpan table = with_function(function, range.last, [&]<class F>(F) {
    return span_like(std::span<typename F::Value>(), range.size(), memory);
  });
  TableRun run(job, {range, {&function, 1}});
  run.for_each([&](TableRun::Block& block) {
    const Range own = block.range();
    convert(block.values(0), part_of(table, own.first - range.first, own.size()), name_of(function), own.first);
  });
  const Partition batches({0, numbers.size() - 1}, u64{1} << 16);
  execute_part(job, run.workers(), {"pick values", batches.count()}, [&](const Task& task) {
    const Range batch = batches[task.index];
    const auto point_at = [numbers, first = batch.first](size_t i) {
      return Point{numbers[first + i], first + i};
    };
    pick_values(function, table, range.first, batch.size(), point_at, out);
  });
}

// The factors come in the order of the numbers' sizes, and are then put in the caller's.
Factorisations factor_by_table(Range range, std::span<const u64> numbers, const Options& options) {
  struct Slot {
    FactorLists lists;
    std::span<const Point> points;
    Appender<u64> primes;
  };
  require_room_for_factors<u64>(numbers.size());
  Job job(options);
  const std::vector<Point> points = sorted_points(numbers);
  Factorisations found{std::vector<u64>(numbers.size() + 1), {}};
  const auto pick = [&](TableRun::Block& block, Slot& slot) {
    slot.points = points_in(points, block.range());
    slot.primes.clear();
    if (slot.points.empty()) return;
    const FactorBlock factors = block.factors(slot.lists);
    for (const auto [n, place] : slot.points) {
      const std::span<const u64> primes = factors[n - factors.first];
      found.offsets[place + 1] = primes.size();
      slot.primes.append(primes);
    }
  };
  constexpr u64 kLikelyFactors = 5;  // more than the mean of any 64-bit range
  std::vector<u64> ascending;
  reserve_pages(ascending, kLikelyFactors * numbers.size());
  TableRun(job, {range, {}, 0, 2 * kFactorListBytes}, "sieve").in_order<Slot>(pick, [&](const Slot& slot) {
    ascending.insert(ascending.end(), slot.primes.span().begin(), slot.primes.span().end());
  });
  std::partial_sum(found.offsets.begin(), found.offsets.end(), found.offsets.begin());
  if (std::ranges::is_sorted(numbers)) {
    found.primes = std::move(ascending);
    return found;
  }
  reserve_pages(found.primes, ascending.size());
  found.primes.resize(ascending.size());
  const u64* next = ascending.data();
  for (const Point& point : points) {
    for (u64 at = found.offsets[point.place]; at < found.offsets[point.place + 1]; ++at)
      found.primes[at] = *next++;
  }
  return found;
}

void fill_by_factoring(Job& job, Function function, std::span<const u64> numbers, const IntegerSpan& out) {
  constexpr u64 kBatch = 1024;
  const Partition batches({0, numbers.size() - 1}, kBatch);
  execute(
      job, job.plan("factoring each number", {"factor", batches.count(), numbers.size()}, {}, batches.count()),
      [&](const Task& task) {
        for (u64 i = batches[task.index].first; i <= batches[task.index].last; ++i) {
          with_function(function, kMax64, [&]<class F>(F) {
            typename F::Value value = value_from<F>(factorize(numbers[i]));
            convert(std::span<typename F::Value>(&value, 1), part_of(out, i, 1), name_of(function), numbers[i]);
          });
        }
      });
}

}  // namespace

void fill_table_at(Function function, std::span<const u64> numbers, IntegerSpan out, const Options& options) {
  require_one_size(numbers.size(), size_of(out));
  Job job(options);
  if (numbers.empty()) return;
  const auto [least, greatest] = extent_of(numbers);
  const Range range = table_range(least, greatest);
  if (!are_close(range, numbers.size())) return fill_by_factoring(job, function, numbers, out);
  const bool is_kept = range.size() / kMaxKeptPerNumber <= numbers.size() &&
                       job.allowance().fits(4 * range.size() * sizeof(u128));
  is_kept ? fill_from_table(job, function, range, numbers, out) : fill_from_blocks(job, function, numbers, out);
}

Factorisations factor_each(std::span<const u64> numbers, const Options& options) {
  if (numbers.empty()) return factor_one_by_one(numbers, options);
  const auto [least, greatest] = extent_of(numbers);
  const Range range{std::max<u64>(least, 1), greatest};
  return are_close(range, numbers.size() / kValuesPerList) ? factor_by_table(range, numbers, options)
                                                           : factor_one_by_one(numbers, options);
}

}  // namespace sievekit
