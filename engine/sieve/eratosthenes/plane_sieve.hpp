// The kernel of the tuned path, "sieve this arithmetic progression": one lane's means to sieve any stretch of
// any plane. Tile by tile in L1, the tiny primes' patterns are laid down and the middle primes struck; the
// primes longer than a tile then strike each block in L2, and those longer than a block the whole stretch in
// L3.
#pragma once

#include "base/buffer.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"

namespace sievekit::detail {

// The 32-bit words that a plane of so many rows takes, in whole steps.
constexpr size_t plane_words(u64 rows) { return round_up(rows, u64{8} * kPlaneStep) / 32; }

class PlaneSieve {
 public:
  PlaneSieve(const Job& job, const SievingPrimes& primes);

  // Chooses the rows, at most a stretch of them. Primes above the root of `largest`, the largest number that
  // matters there, sit out. The planes of one choice share its set-up.
  void seek(Range rows, u64 largest);

  // Overwrites plane_words(rows) words. A set bit is a struck term; the bits past the rows are arbitrary.
  void sieve(u32 plane_class, u32* plane);

 private:
  [[nodiscard]] size_t strides_up_to(u64 limit) const;

  // Puts these strides' first hits at the front of `next_`.
  void aim(u32 plane_class, size_t first, size_t count);
  void strike(u32* plane, u32 bits, size_t first, size_t end);

  const Kernels& kernels_;
  const Tuning& tuning_;
  const SievingPrimes& primes_;
  Range rows_{1, 0};
  size_t active_ = 0;
  size_t in_tile_ = 0;
  size_t in_block_ = 0;
  std::vector<Periodic> patterns_;
  std::vector<u32> pattern_rows_;
  Buffer<u32> base_;  // each stride's first hit in class 0
  Buffer<u32> next_;
};

// How many lanes these terms are worth, where survivors are or are not to be tested.
u64 plane_tasks(const Tuning& tuning, const Planes& planes, Range terms, bool testing);

// How many bits from span.begin up to span.end are clear.
u64 count_survivors(const Kernels& kernels, const u32* plane, Planes::Span span);

}  // namespace sievekit::detail
