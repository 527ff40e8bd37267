// Counts the primes of bitmaps by residue class, without listing them.
//
// Bytes of a mod-30 bitmap that lie a period apart stand for the same eight classes. So the tally has a small
// counter for each bit of one period, and adds whole vectors of bits to those. The period is cut into stripes,
// each with a lock, so that all the workers can share a long one.
#pragma once

#include <mutex>

#include "base/array.hpp"
#include "kernels/kernels.hpp"
#include "sieve/segment.hpp"

namespace sievekit::detail::inline primes_layer {

class BitTally {
 public:
  // Takes a count of primes whose offsets are congruent to `member`, which is below the modulus.
  using Visitor = FunctionRef<void(u64 member, u64 count)>;

  // The memory of one tally, or 0 if it is quicker to list the primes of the range.
  static u64 bytes(u64 modulus, Range range);

  BitTally(const Kernels& kernels, u64 modulus);

  // The visitor gets the counts before they can overflow.
  void add(const Segment& segment, Visitor visit);

  // Gives the visitor the counts that remain in a stripe.
  [[nodiscard]] u64 stripes() const { return stripes_.size(); }
  void flush(u64 stripe, Visitor visit);

 private:
  struct alignas(64) Stripe {
    std::mutex mutex;
    u8 most = 0;  // no counter is above this
  };

  // By bit, and then by byte of the stripe.
  u8* counters_of(u64 stripe) { return &counters_[8 * stripe * bytes_.width()]; }

  const Kernels& kernels_;
  u64 modulus_;
  u64 period_;       // in bytes
  Partition bytes_;  // of each stripe
  std::vector<Stripe> stripes_;
  Array<u8> counters_;
};

}  // namespace sievekit::detail::inline primes_layer
