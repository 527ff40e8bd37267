// How linear-segmented does without an array for the whole range.
//
// Every composite is m * P in exactly one way with P its largest prime factor. Few cofactors m can occur up to
// n, since m * gpf(m) <= n, and for each of them the P that land in a block are a run of the ordered primes.
// So any block can be sieved by itself, each composite once, from the primes up to n / 2.
#pragma once

#include "base/array.hpp"
#include "kernels/sieve/prime_rank.hpp"
#include "sieve/segment.hpp"

namespace sievekit::detail::inline sieve_layer {

// The primes so far, as a bitmap, as a list, and with counts that lead from one to the other.
class PrimeTable {
 public:
  explicit PrimeTable(u64 capacity);
  static u64 bytes(u64 capacity);

  [[nodiscard]] std::span<const u32> primes() const { return {primes_.data(), count_}; }

  // The table grows in three steps. Workers store the segments of the range above the limit, which start at
  // whole words; one of them raises the limit; and workers list the primes of the new part.
  void store(const Segment& segment);
  void raise_limit(u64 limit);
  void list(const Kernels& kernels, Range range);

  // How many primes there are up to n, which is at most the limit.
  [[nodiscard]] u32 rank(u64 n) const { return prime_rank(words_.data(), n); }

  // A copy of part of the bitmap.
  Segment copy(Range range, u8* bits) const;

 private:
  friend class Products;

  Buffer<RankedWord> words_;
  Buffer<u32> primes_;
  u64 limit_ = 0;
  size_t count_ = 0;
  u32 seam_ = 0;  // new bits of the word that the table ends in, which workers are still reading
};

class Products {
 public:
  // For the composites up to n. The table must reach the root of n.
  Products(const PrimeTable& table, u64 n);
  static u64 bytes(u64 n);

  // Visits runs that hold each composite of the range once. The table must reach range.last / 2.
  void for_each_run(const Kernels& kernels, Range range,
                    FunctionRef<void(std::span<const ProductRun>)> visit) const;

 private:
  void add_multiples(u64 m, size_t first_prime, u64 n);

  const PrimeTable& table_;
  Array<Cofactor> cofactors_;
};

}  // namespace sievekit::detail::inline sieve_layer
