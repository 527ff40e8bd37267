// The tier for sieving primes longer than a stretch, up to 2^32.
//
// They are never stored. For each window they are sieved afresh, the lanes sharing them out, so neither memory
// nor set-up grows with the threads. Each prime's hits go to a bin for their block; when the bins are nearly
// full, every block is brought into L2 once to take its hits from all lanes. The two steps alternate, so no
// locks are needed.
#pragma once

#include <mutex>

#include "sieve/eratosthenes/direct.hpp"

namespace sievekit::detail {

// Rows `rows` of every plane of a wheel, as one array.
struct PlaneWindow {
  const Planes* planes;
  Range rows;
  u32* words;
  size_t spacing;  // words from one plane to the next

  [[nodiscard]] u32* plane(size_t index) const { return words + index * spacing; }
};

class LargePrimes {
 public:
  // For windows of up to `most_rows` rows whose numbers have square roots up to `root`.
  LargePrimes(Job& job, const Planes& planes, u64 most_rows, u64 root, unsigned lanes);

  static u64 bytes(const Tuning& tuning, const Planes& planes, u64 most_rows, unsigned lanes);

  // Hits are 32-bit, which limits a window.
  static u64 most_rows(const Tuning& tuning, u32 wheel);

  // Strikes the multiples of the primes above the tuning's plane limit, up to `root`, which is below the
  // window. Reports `work` as it goes.
  void strike(const PlaneWindow& window, u64 root, u64 work);

 private:
  struct Lane {
    explicit Lane(const LargePrimes& owner);
    DirectSegments::Lane sieve;
    Segment segment;  // the primes taken, of which `waiting` and the runs from `run` on are still to do
    size_t run = 0;
    Buffer<u64> primes;
    std::span<const u64> waiting;
    Buffer<u32> hits;
    Buffer<u32> store;
    std::vector<u32*> cursors;
    std::vector<u32> counts;
    std::vector<u32*> bins;
  };

  [[nodiscard]] u64 key(u64 bin) const;
  Range take_primes();
  bool fill(Lane& lane);
  static void strike_now(const void* self, const u32* stage);
  [[nodiscard]] std::span<u32> block(u64 bin) const;
  void empty(Range bins);

  Job& job_;
  const Planes& planes_;
  unsigned lanes_;
  u32 block_shift_;
  u32 bin_size_;
  u64 bins_;
  std::vector<u32> rank_;
  std::vector<u32> half_;
  DirectSegments segments_;
  PerLane<Lane> memory_;
  PlaneWindow window_{};
  std::mutex mutex_;
  Range untaken_{1, 0};
};

}  // namespace sievekit::detail
