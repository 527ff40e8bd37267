// The sieving primes, prepared for one set of planes. They are built once, and then read by every worker.
//
// In plane r, a prime p crosses off the rows congruent to zero + r * step modulo p. Here step = -1 / wheel, and
// zero = step * (residue + offset) / modulus.
#pragma once

#include <memory>

#include "base/array.hpp"
#include "parallel/job.hpp"
#include "sieve/eratosthenes/planes.hpp"
#include "sieve/segment.hpp"

namespace sievekit::detail::inline sieve_layer {

// The primes below 2^16, sieved when they are first wanted. They are the sieving primes of all 32-bit numbers.
inline constexpr u64 kSmallPrimesEnd = 65535;
std::span<const u16> small_primes(Range range = {0, kSmallPrimesEnd});

using StoredPrimes = UnwrittenArray<u32>;

// For limits below 2^32.
StoredPrimes primes_up_to(Job& job, u64 limit, unsigned workers);

// Sieves a range afresh, for primes that are too many to store.
class PlaneSieve;
void visit_primes(Job& job, PlaneSieve& sieve, Range range, NumbersVisitor visit);

struct SievingPrimes {
  struct Request {
    u64 presieve_limit;
    u64 limit;
    Progression progression{};
    u32 wheel_primes = 3;  // these two are as in Blocking
    u32 wheel = 30;
    u64 last_first = kMax64;  // no match begins later

    // Whether the process keeps these primes for all its jobs.
    [[nodiscard]] bool is_shared() const;
  };

  // Prepares the primes up to the limit at least.
  static std::shared_ptr<const SievingPrimes> prepare(Job& job, const Request& request, unsigned workers);

  // This leaves the arrays of the crossing primes to `fill_crossing`, which workers may call for different runs
  // of them at once.
  SievingPrimes(const Request& request, StoredPrimes primes);
  SievingPrimes(const SievingPrimes&) = delete;
  SievingPrimes& operator=(const SievingPrimes&) = delete;

  void fill_crossing(size_t begin, size_t end);

  [[nodiscard]] std::span<const u32> within(Range range) const;

  // For the kernels: some of the crossing primes, from number `first` on.
  [[nodiscard]] ResidueSteps steps(size_t first, size_t count) const {
    return {crossing.subspan(first, count), step.data() + first};
  }
  [[nodiscard]] const u32* zeros(size_t first) const { return zero.size() == 0 ? nullptr : &zero[first]; }

  Planes planes;
  StoredPrimes all;  // from 2

  // The smallest primes, a few to a pre-sieve buffer. Bit 0 of a buffer belongs at row zero + r * step.
  struct BufferStart {
    u32 zero;
    u32 step;
  };
  Array<u8> presieve_table;
  std::vector<PresieveBuffer> buffers;
  std::vector<BufferStart> buffer_starts;

  // The others, once for each tabled member that needs them, in arrays for the vector kernels. A progression
  // that starts at zero needs no zeros.
  std::span<const u32> crossing;
  Buffer<u32> zero;
  Buffer<u32> step;

 private:
  void add_buffer(std::span<const u32> group);

  std::span<const u32> distinct_;  // the crossing primes, once each
  Array<size_t> needed_;           // by each member, of those
  Buffer<u32> repeated_;
};

}  // namespace sievekit::detail::inline sieve_layer
