#include "primes/sums.hpp"

#include "base/errors.hpp"
#include "sievekit/info.hpp"

namespace sievekit::detail::inline primes_layer {
namespace {

// Chunks share out a range, so they visit its numbers even where a formula would be cheaper.
Options with_sieve(Options options) {
  if (options.algorithm == Options().algorithm) options.algorithm = "sieve";
  const auto is_chosen = [&](const Algorithm& formula) { return formula.name == options.algorithm; };
  if (std::ranges::any_of(formula_algorithms(), is_chosen))
    reject("the {} algorithm cannot be cut into chunks, for ranks or for a checkpoint; choose a sieve",
           options.algorithm);
  return options;
}

u128 double_word(std::span<const u64> words) { return u128{words[1]} << 64 | words[0]; }

}  // namespace

void append_sum(Words& words, const WideSum& sum) {
  words.insert(words.end(),
               {static_cast<u64>(sum.low), static_cast<u64>(sum.low >> 64), static_cast<u64>(sum.high)});
}

WideSum sum_in(std::span<const u64> words) { return {double_word(words), static_cast<i64>(words[2])}; }

void ColumnSums::merge(const ColumnSums& next) {
  for (size_t column = 0; column < totals_.size(); ++column) add(column, next.totals_[column]);
}

Words ColumnSums::words() const {
  Words words;
  for (const WideSum& total : totals_) append_sum(words, total);
  return words;
}

ColumnSums ColumnSums::from_words(std::span<const u64> words, size_t columns) {
  const bool is_of_version_1 = columns == 1 && words.size() == 2;  // it has one signed sum of two words
  if (is_of_version_1) return ColumnSums({static_cast<i128>(double_word(words))});
  if (words.size() != kWordsPerSum * columns) fail(ErrorKind::bad_data, "the journal holds a damaged total");
  ColumnSums sums = zeros(columns);
  for (size_t column = 0; column < columns; ++column)
    sums.add(column, sum_in(words.subspan(kWordsPerSum * column)));
  return sums;
}

Fold<ColumnSums> fold_of_sums(const std::string& name, WideRange range, Range widths, size_t columns,
                              const SumsPlanner& planner) {
  const Frame frame = Frame::of(range);
  const auto plan_chunk = [planner, frame](Range chunk, const Options& options) {
    return planner(frame.numbers(chunk), with_sieve(options));
  };
  const auto plan = [plan_chunk](Range chunk, const Options& options) {
    return plan_chunk(chunk, options).plan();
  };
  const auto summarise = [plan_chunk](Range chunk, const Options& options, WordsVisitor keep) {
    keep(plan_chunk(chunk, options).run().words());
  };
  const auto merge = [columns](const Ledger& ledger, const Options& /*options*/) {
    ColumnSums whole = ColumnSums::zeros(columns);
    ledger.read([&](std::span<const u64> words) { whole.merge(ColumnSums::from_words(words, columns)); });
    return whole;
  };
  return {{formatted("{} {}", name, frame.describe(range)), frame.offsets(range), widths, plan, summarise},
          merge};
}

}  // namespace sievekit::detail::inline primes_layer
