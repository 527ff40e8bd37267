// The summary of counts, of sums and of the sums of tables: a total for each column.
#pragma once

#include "base/frame.hpp"
#include "chunks/fold.hpp"

namespace sievekit::detail::inline primes_layer {

class ColumnSums {
 public:
  explicit ColumnSums(std::vector<WideSum> totals) : totals_(std::move(totals)) {}
  static ColumnSums zeros(size_t columns) { return ColumnSums(std::vector<WideSum>(columns)); }

  [[nodiscard]] const std::vector<WideSum>& totals() const { return totals_; }
  void add(size_t column, const WideSum& amount) { totals_[column] += amount; }
  void merge(const ColumnSums& next);

  [[nodiscard]] Words words() const;
  static ColumnSums from_words(std::span<const u64> words, size_t columns);

 private:
  std::vector<WideSum> totals_;
};

// A total as three words, lowest first.
inline constexpr size_t kWordsPerSum = 3;
void append_sum(Words& words, const WideSum& sum);
WideSum sum_in(std::span<const u64> words);

// The fold of totals over a range, from the planner of those over a part of it.
using SumsPlanner = std::function<Planned<ColumnSums>(WideRange part, const Options& options)>;
Fold<ColumnSums> fold_of_sums(const std::string& name, WideRange range, Range widths, size_t columns,
                              const SumsPlanner& planner);

}  // namespace sievekit::detail::inline primes_layer
