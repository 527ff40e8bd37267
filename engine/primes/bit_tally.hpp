// Counts the primes of bitmaps by residue class, without listing them.
//
// Bytes of a mod-30 bitmap that lie a period apart stand for the same eight classes. So the tally has a small
// counter for each bit of one period, and adds whole vectors of bits to those.
#pragma once

#include "base/array.hpp"
#include "sieve/segment.hpp"

namespace sievekit::detail::inline primes_layer {

class BitTally {
 public:
  // Takes a count of primes whose offsets are congruent to `member`, which is below the modulus.
  using Visitor = FunctionRef<void(u64 member, u64 count)>;

  // The memory of one tally, or 0 if it is quicker to list the primes of the range.
  static u64 bytes(u64 modulus, Range range);

  BitTally(const Kernels& kernels, u64 modulus);

  // The visitor gets the counts before they can overflow. `flush` gives it those that remain.
  void add(const Segment& segment, Visitor visit);
  void flush(Visitor visit);

 private:
  const Kernels& kernels_;
  u64 modulus_;
  u64 period_;          // in bytes
  Array<u8> counters_;  // by bit, and then by byte of the period
  u64 most_ = 0;        // no counter is above this
};

}  // namespace sievekit::detail::inline primes_layer
