// What the segmented and blocked linear sieves share: the table of primes, grown a generation at a time. With
// the primes up to L known, all blocks up to L * (the least prime) are independent, and go to the lanes.
#pragma once

#include "sieve/linear/products.hpp"
#include "sieve/sieve.hpp"

namespace sievekit::detail {

// How a variant writes one block.
struct LinearMethod {
  const char* name;
  u32 least_prime;  // 2, or the first prime off the wheel
  u64 scratch_per_byte;
  u64 slowdown;
  Segment (*sieve)(const Job& job, const Products& products, Range range, Buffer<u8>& scratch,
                   Buffer<u8>& bits);

  // The table's primes are 32-bit.
  [[nodiscard]] constexpr u64 limit() const { return least_prime * (u64{1} << 32) - 1; }
};

extern const LinearMethod kLinearBlocked;

// Rejects a range that ends above the limit, and names the algorithm to use instead.
void check_linear_limit(const char* name, u64 limit, u64 last);

// Adds a block's writes to the count that tests ask for.
void count_writes(const Job& job, std::span<const ProductRun> runs);

// Fills the table up to `last`.
void grow_table(Job& job, unsigned lanes, const LinearMethod& method, PrimeTable& table, u64 last);

std::unique_ptr<Sieve> open_linear(const Request& request, const LinearMethod& method);

}  // namespace sievekit::detail
