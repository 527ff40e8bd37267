// Answers for `bench` and `stress` to check against, by methods that use none of the engine's sieves or
// kernels. They do share its executor and its integer helpers.
#pragma once

#include "base/range.hpp"
#include "parallel/planned.hpp"

namespace sievekit::cli {

using detail::Range;
using detail::u32;
using detail::u64;

// The primes up to n, by Legendre's recurrence over the quotients n / k. O(n^(3/4)).
detail::Work<u64> plan_count_by_recurrence(detail::Job& job, u64 n);

// The sieve of Eratosthenes on a bit for each odd number.
class PlainSieve {
 public:
  using Poll = detail::FunctionRef<void()>;

  PlainSieve(detail::Job& job, u64 last);

  // With each worker sieving this many numbers at once.
  static detail::Footprint footprint(u64 last, u64 width);

  // Visits the primes of a range that ends by `last`, in order. `poll` may throw to end it.
  void visit(Range range, Poll poll, detail::FunctionRef<void(u64 prime)> visitor) const;

 private:
  std::vector<u32> odd_primes_;
};

detail::Work<u64> plan_plain_count(detail::Job& job, Range range);

// The sum of Euler's phi modulo 2^64, by dividing each number by its primes.
detail::Work<u64> plan_plain_totient_sum(detail::Job& job, Range range);

// The checksum of the primes up to `last` as lines of text.
detail::Work<u64> plan_checksum_of_lines(detail::Job& job, u64 last);

// Whether each value is the least that no move reaches, in the game whose moves take a square. By induction,
// only the right table passes.
bool obeys_square_moves(detail::Job& job, std::span<const u32> values);

}  // namespace sievekit::cli
