// The cofactors of the blocked linear sieve. A number is *rough* if the wheel leaves it. The table has all
// rough numbers above 1 up to an end, in order, each in four bytes with its least prime factor (see
// rough_entry). A bitmap with counts leads from a number to its entry.
//
// A rough composite is p * m in just one way with p its least prime factor, and m is then a rough number whose
// own least factor is p or more. The table's least factors are found by that same rule, a band at a time: with
// the table complete up to L, all blocks up to L times the least rough prime are independent.
#pragma once

#include "base/array.hpp"
#include "parallel/executor.hpp"
#include "sieve/linear/wheel.hpp"

namespace sievekit::detail::inline sieve_layer {

class RoughTable {
 public:
  // For sieving up to `last`.
  static u64 end_for(u64 wheel_limit, u64 last);
  static u64 bytes(u64 wheel_limit, u64 last);
  static std::vector<Phase> phases(u64 wheel_limit, u64 last, const Tuning& tuning);

  RoughTable(const Job& job, const Wheel& wheel, u64 last);

  // Runs a task of those phases.
  void build(const Task& task);

  // The rough primes up to the square root of `last`.
  [[nodiscard]] std::span<const Cofactor> primes() const { return primes_; }

  // Visits, for each of these primes, the run of entries whose products with it lie in the range.
  void for_each_run(std::span<const Cofactor> primes, Range range,
                    FunctionRef<void(std::span<const ProductRun>)> visit) const;

 private:
  void find_rough_numbers(u64 part);
  void make_entries(u64 part);
  void write_least_factors(Range range);
  void list_primes(Range band);

  const Job& job_;
  const Wheel& wheel_;
  u64 root_;
  Partition parts_;
  std::vector<Range> bands_;
  Array<u32> starts_;  // the first entry of each part, and the end
  Buffer<RankedWord> words_;
  Buffer<u32> entries_;
  Array<Cofactor> primes_;
};

}  // namespace sievekit::detail::inline sieve_layer
