// The table kernels: one pair of entry points for each function and word size.
#pragma once

#include "kernels/common.hpp"
#include "kernels/tables/power_sieve.hpp"
#include "kernels/tables/rules.hpp"

namespace sievekit::detail::loops {

template <class Rule>
static void prepare_table(void* presieved) {
  Rule rule;
  PresievedPowers<Rule>::prepare(rule, static_cast<typename Rule::Cell*>(presieved));
}

template <class Rule>
SIEVEKIT_LOOP void sieve_cells(const typename Rule::Cell* presieved, u64 first,
                               std::span<typename Rule::Cell> cells, std::span<const u32> primes) {
  Rule rule;
  PowerSieve(rule, presieved, first, cells).run(primes);
}

// As a function of its own, the sieve keeps its registers, and is compiled once for the functions that share a
// rule.
template <class Set, class Rule, class Value>
SIEVEKIT_LOOP void sieve_table(void* presieved, void* scratch, u64 first, size_t size,
                               std::span<const u32> primes, void* values) {
  const auto sieve = [presieved]<class Own>(Own /*rule*/, u64 start, std::span<typename Own::Cell> cells,
                                            std::span<const u32> own_primes) {
    Set::template entry<sieve_cells<Own>, void>(static_cast<const typename Own::Cell*>(presieved), start, cells,
                                                own_primes);
  };
  Rule::tabulate(sieve, first, primes, static_cast<typename Rule::Cell*>(scratch),
                 {static_cast<Value*>(values), size});
}

template <class Set, class Functions>
static constexpr std::array<TableKernel, 0> kTableKernels{};

template <class Set, class... F>
static constexpr std::array kTableKernels<Set, functions::List<F...>>{TableKernel{
    prepare_table<RuleFor<F>>, Set::template entry<sieve_table<Set, RuleFor<F>, typename F::Value>>}...};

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

// The low halves add up to the wrapped sum less the high halves, so no word is widened.
SIEVEKIT_LOOP u64 sum_words(std::span<const u32> values) {
  constexpr size_t kPart = 1 << 16;  // so many halves cannot overflow a word
  u64 total = 0;
  for (size_t at = 0; at < values.size(); at += kPart) {
    u32 wrapped = 0;
    u32 high = 0;
    for (const u32 value : values.subspan(at, std::min(kPart, values.size() - at))) {
      wrapped += value;
      high += value >> 16;
    }
    const u32 low = wrapped - (high << 16);
    total += (u64{high} << 16) + low;
  }
  return total;
}

}  // namespace sievekit::detail::loops
