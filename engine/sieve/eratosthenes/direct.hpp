// Ordered segments straight from the planes: the eight planes of the wheel 30, a tile each, are sieved and
// transposed. Every segment stands alone, so lanes need no more coordination than a shared index.
#pragma once

#include "sieve/eratosthenes/plane_sieve.hpp"
#include "sieve/sieve.hpp"

namespace sievekit::detail {

class DirectSegments {
 public:
  DirectSegments(Job& job, u64 depth) : job_(job), primes_(job, Planes::of_primes(30), depth) {}

  static u64 most_rows(const Tuning& tuning) { return std::min<u64>(tuning.tile_rows(), kSegmentBytes); }
  static Footprint footprint(u64 depth) {
    return SievingPrimes::footprint(depth) + Footprint{0, 2 * kSegmentBytes};
  }

  class Lane {
   public:
    explicit Lane(const DirectSegments& shared) : shared_(shared), sieve_(shared.job_, shared.primes_) {}

    // The primes of a range of at most `most_rows` bitmap bytes. Above depth^2 that takes the primality test.
    Segment sieve(Range range);

   private:
    const DirectSegments& shared_;
    PlaneSieve sieve_;
    Buffer<u32> planes_;
    Buffer<u8> bitmap_;
  };

 private:
  Job& job_;
  SievingPrimes primes_;
};

std::unique_ptr<Sieve> open_direct(const Request& request, u64 depth);

}  // namespace sievekit::detail
