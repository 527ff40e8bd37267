// The matches of a pattern in order, from only the planes that can hold one.
#pragma once

#include "sieve/eratosthenes/plane_sieve.hpp"
#include "sieve/sieve.hpp"

namespace sievekit::detail {

// Cuts the first members' range into chunks that any lane can sieve. As with count_in_planes, the range must
// lie above the depth, and survivors are tested if the depth is short of the square root.
class PlaneLister {
 public:
  // One progression for each shape of the pattern; they differ only in their offsets.
  PlaneLister(const Request& request, std::span<const Progression> shapes, u64 depth);

  [[nodiscard]] Batch batch() const { return {chunks_.count(), lanes_}; }

  // Replaces `firsts` with the first members of one shape's matches in a chunk, ascending.
  void list(u64 chunk, size_t shape, unsigned lane, std::vector<u64>& firsts);

 private:
  struct Shape {
    Planes planes;
    SievingPrimes primes;
    PerLane<PlaneSieve> sieves;
  };

  Job& job_;
  Range terms_;
  u64 depth_;
  unsigned lanes_ = 1;
  Pieces chunks_{{1, 0}, 1};
  std::vector<std::unique_ptr<Shape>> shapes_;
  PerLane<Buffer<u32>> memory_;
};

}  // namespace sievekit::detail
