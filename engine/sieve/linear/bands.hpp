// What the segmented and blocked linear sieves share: the table of primes, grown a band at a time. With
// the primes up to L known, all blocks up to L * (the least prime) are independent, and go to the workers.
#pragma once

#include "sieve/linear/products.hpp"
#include "sieve/registry.hpp"

namespace sievekit::detail {

// How a variant writes one block.
struct LinearMethod {
  const char* name;
  u32 least_prime;  // 2, or the first prime off the wheel
  u64 scratch_per_byte;
  u64 slowdown;  // against the blocked sieve of Eratosthenes
  Segment (*sieve)(const Job& job, const Products& products, Range range, Buffer<u8>& scratch,
                   Buffer<u8>& bits);

  // The table's primes are 32-bit.
  [[nodiscard]] constexpr u64 limit() const { return least_prime * (u64{1} << 32) - 1; }
};

extern const LinearMethod kLinearBits;

// Rejects a range that ends above the limit, and names the algorithm to use instead.
void check_linear_limit(const char* name, u64 limit, u64 last);

// Adds a block's writes to the count that tests ask for.
void count_writes(const Job& job, std::span<const ProductRun> runs);

// The first phases of a stage, which fill a table of primes up to `last`.
class Bands {
 public:
  static std::vector<Phase> phases(const LinearMethod& method, u64 last, const Tuning& tuning,
                                   unsigned workers);

  Bands(Job& job, const LinearMethod& method, u64 last, unsigned workers)
      : job_(job), method_(method), last_(last), workers_(workers), table_(last), memory_(workers) {}

  void run(const Task& task);
  [[nodiscard]] const PrimeTable& table() const { return table_; }

  // Sieves a block in a worker's memory.
  Segment sieve(const Products& products, Range block, unsigned worker);

 private:
  struct Memory {
    Buffer<u8> scratch;
    Buffer<u8> bits;
  };

  Job& job_;
  const LinearMethod& method_;
  u64 last_;
  unsigned workers_;
  PrimeTable table_;
  Range band_{1, 0};  // the one that is being added
  std::optional<Products> products_;
  PerWorker<Memory> memory_;
};

SievePlan plan_linear(const LinearMethod& method, const Query& query, const Resources& machine);
std::unique_ptr<Sieve> open_linear(const LinearMethod& method, Job& job, const SieveStage& stage);

template <const LinearMethod& kMethod>
constexpr Variant linear_variant(const char* name, const char* summary) {
  return {name, summary, true,
          [](const Query& query, const Resources& machine) { return plan_linear(kMethod, query, machine); },
          [](Job& job, const Query& /*query*/, const SieveStage& stage) {
            return open_linear(kMethod, job, stage);
          }};
}

}  // namespace sievekit::detail
