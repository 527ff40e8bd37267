// The terms of a summatory function, each of which needs a quotient v / n. Vectors divide in doubles, several
// at a time. v is below kMaxQuotientDividend, and half is added to it, so that no quotient comes near enough to
// a whole number for rounding to matter.
#pragma once

#include "kernels/common.hpp"

namespace sievekit::detail::loops {

// Adding this rounds to a whole number, which then fills the low bits.
inline constexpr double kRounder = 0x1.8p52;
inline constexpr i32 kQuotientBatch = 256;

SIEVEKIT_LOOP i64 sum_at_quotients(const i32* sums, u64 origin, u64 v, u64 first_index, size_t count) {
  const double dividend = static_cast<double>(v) + 0.5;
  const auto shift = static_cast<double>(origin);
  std::array<i32, kQuotientBatch> places;
  i64 total = 0;
  for (size_t done = 0; done < count; done += kQuotientBatch) {
    const auto size = static_cast<i32>(std::min<size_t>(kQuotientBatch, count - done));
    const u64 index = first_index + done;
    const auto is_odd = static_cast<i32>(index % 2);
    const auto base = static_cast<double>(static_cast<i64>(3 * index + 1));
    for (i32 i = 0; i < size; ++i)
      places[i] = static_cast<i32>(dividend / (base + (3 * i + ((i + is_odd) & 1))) - shift);
    asm volatile("" ::: "memory");  // or the loops are fused, and neither vectorises
#pragma GCC unroll 4
    for (i32 i = 0; i < size; ++i) {
      i64 sum = sums[places[i]];
      pin(sum);  // gathers are slower
      total += sum;
    }
  }
  return total;
}

// Up to q there are floor((q + 5) / 6) + floor((q + 1) / 6) numbers that are coprime to 6.
SIEVEKIT_LOOP i64 sum_coprime_counts(const i32* sums, u64 first, size_t count, u64 v) {
  const double sixth = (static_cast<double>(v) + 0.5) / 6;
  u64 total = 0;
  for (size_t done = 0; done < count; done += kQuotientBatch) {
    const auto size = static_cast<i32>(std::min<size_t>(kQuotientBatch, count - done));
    const auto base = static_cast<double>(static_cast<i64>(first + done));
    const i32* const own = sums + done;
    for (i32 i = 0; i < size; ++i) {
      const double turns = sixth / (base + i);
      const double ones = turns + (5.0 / 6 - 0.5) + kRounder - kRounder;
      const double fives = turns + (1.0 / 6 - 0.5) + kRounder - kRounder;
      const double term = (ones + fives) * (own[i + 1] - own[i]);
      total += std::bit_cast<u64>(term + kRounder);
    }
  }
  return static_cast<i64>(total - count * std::bit_cast<u64>(kRounder));
}

// Raised by 1, eight values are bytes from 0 to 2, and one multiplication gives all their partial sums.
SIEVEKIT_LOOP void running_sums(std::span<const i8> values, i32* sums) {
  using Bytes = i8 __attribute__((vector_size(8)));
  using Words = i32 __attribute__((vector_size(32)));
  constexpr u64 kEveryByte = 0x0101010101010101;
  constexpr Words kCounts{1, 2, 3, 4, 5, 6, 7, 8};
  i32 total = sums[0];
  size_t i = 0;
  for (; i + 8 <= values.size(); i += 8) {
    u64 eight = 0;
    std::memcpy(&eight, &values[i], sizeof eight);
    const u64 raised = ((eight & 3 * kEveryByte) + kEveryByte) & 3 * kEveryByte;
    const u64 partial_sums = raised * kEveryByte;
    const Words own = __builtin_convertvector(std::bit_cast<Bytes>(partial_sums), Words) - kCounts + total;
    std::memcpy(sums + i + 1, &own, sizeof own);
    total += static_cast<i32>(partial_sums >> 56) - 8;
  }
  for (; i < values.size(); ++i) sums[i + 1] = sums[i] + values[i];
}

}  // namespace sievekit::detail::loops
