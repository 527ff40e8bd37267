// Running totals from one pass: the value from a range's start to each positive multiple of a step in it, and
// to its stop.
#pragma once

#include "sievekit/output.hpp"
#include "sievekit/tables.hpp"

namespace sievekit {

/// Which totals of the primes, or of a pattern's matches, to find.
struct RunningTotals {
  enum class Kind { count, sum };

  uint128 start = 0;
  uint128 stop = 0;
  std::uint64_t step = 1;
  Kind kind = Kind::count;
  Pattern pattern{};

  /// If given, each residue class of the first member has its own total, from its first match on.
  std::optional<std::uint64_t> modulus{};
};

/// Takes the total up to x. The residue is 0 without a modulus. Calls come in order, on the calling thread.
using TotalVisitor = std::function<void(uint128 x, std::uint64_t residue, const WideSum& total)>;

SIEVEKIT_API void for_each_running_total(const RunningTotals& totals, const TotalVisitor& visit,
                                         const Options& options = {});

/// As rows X TOTAL or X RESIDUE TOTAL, in any format that a table can have.
SIEVEKIT_API void write_running_totals(const RunningTotals& totals, const Output& output,
                                       const Options& options = {});
SIEVEKIT_API Planned<void> plan_write_running_totals(const RunningTotals& totals, const Output& output,
                                                     const Options& options = {});

/// The same for the sums of arithmetic functions, with a column for each.
struct RunningTableSums {
  std::vector<Function> functions;
  std::uint64_t start = 1;
  std::uint64_t stop = 0;
  std::uint64_t step = 1;
};

using TableSumVisitor = std::function<void(std::uint64_t x, std::span<const int128> sums)>;

SIEVEKIT_API void for_each_running_total(const RunningTableSums& sums, const TableSumVisitor& visit,
                                         const Options& options = {});
SIEVEKIT_API void write_running_totals(const RunningTableSums& sums, const Output& output,
                                       const Options& options = {});
SIEVEKIT_API Planned<void> plan_write_running_totals(const RunningTableSums& sums, const Output& output,
                                                     const Options& options = {});

}  // namespace sievekit
