// The table kernels: one pair of entry points for each function and word size.
#pragma once

#include "kernels/common.hpp"
#include "kernels/tables/power_sieve.hpp"
#include "kernels/tables/rules.hpp"

namespace sievekit::detail::loops {

template <class F>
static void prepare_table(void* presieved) {
  RuleFor<F> rule;
  PowerSieve<RuleFor<F>>::prepare(rule, static_cast<typename RuleFor<F>::Cell*>(presieved));
}

template <class F>
SIEVEKIT_LOOP void sieve_table(void* presieved, void* scratch, u64 first, size_t size,
                               std::span<const u32> primes, void* values) {
  using Cell = typename RuleFor<F>::Cell;
  RuleFor<F> rule;
  PowerSieve sieve(rule, static_cast<Cell*>(presieved), static_cast<Cell*>(scratch), first, size);
  rule.finish(first, sieve.run(primes), static_cast<typename F::Value*>(values));
}

template <class Set, class Functions>
static constexpr std::array<TableKernel, 0> kTableKernels{};

template <class Set, class... F>
static constexpr std::array kTableKernels<Set, functions::List<F...>>{
    TableKernel{prepare_table<F>, Set::template entry<sieve_table<F>>}...};

// Narrow sums vectorise best, and 512 values cannot overflow 16 bits.
SIEVEKIT_LOOP i64 sum_bytes(std::span<const i8> values) {
  constexpr size_t kPart = 512;
  i64 total = 0;
  for (size_t at = 0; at < values.size(); at += kPart) {
    std::int16_t sum = 0;
    for (const i8 value : values.subspan(at, std::min(kPart, values.size() - at)))
      sum = static_cast<std::int16_t>(sum + value);
    total += sum;
  }
  return total;
}

SIEVEKIT_LOOP u64 sum_words(std::span<const u32> values) {
  u64 total = 0;
  for (const u32 value : values) total += value;
  return total;
}

}  // namespace sievekit::detail::loops
