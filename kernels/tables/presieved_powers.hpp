// The pre-sieve of the tables. What the smallest prime powers do to the cells repeats, so it is kept in
// buffers, a few primes to each, which vectors combine. power_sieve.hpp says what a Rule is.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "kernels/types.hpp"

namespace sievekit::detail {

struct PresievedPower {
  u32 prime;
  u32 exponent;
  u32 power;
  u32 buffer;
};

template <size_t kCapacity>
struct PresievePlan {
  std::array<PresievedPower, kCapacity> powers{};
  size_t power_count = 0;
  std::array<u32, kCapacity> periods{};
  size_t buffer_count = 0;
};

// A buffer takes the next primes for as long as its period allows.
template <class Rule>
constexpr auto plan_presieve() {
  PresievePlan<Rule::kPresieveLimit> plan;
  for (u32 n = Rule::kStride == 2 ? 3 : 2; n <= Rule::kPresieveLimit; ++n) {
    bool is_prime = true;
    for (u32 divisor = 2; divisor < n; ++divisor) is_prime = is_prime && n % divisor != 0;
    if (!is_prime) continue;

    PresievedPower own{n, 1, n, 0};
    for (; own.exponent < Rule::kMaxExponent && own.power * n <= Rule::kMaxPresievedPower; ++own.exponent)
      own.power *= n;
    if (plan.buffer_count == 0 || plan.periods[plan.buffer_count - 1] * own.power > Rule::kMaxPeriod)
      plan.periods[plan.buffer_count++] = 1;
    own.buffer = static_cast<u32>(plan.buffer_count - 1);
    plan.periods[own.buffer] *= own.power;
    plan.powers[plan.power_count++] = own;
  }
  return plan;
}

template <class Rule>
class PresievedPowers {
 public:
  using Cell = typename Rule::Cell;

  static constexpr std::span<const PresievedPower> powers() { return {kPlan.powers.data(), kPlan.power_count}; }
  static constexpr size_t cell_count() { return start_of(kPlan.buffer_count); }

  // Cell i of a buffer stands for the number i or, with the stride 2, for 2i + 1.
  static void prepare(Rule& rule, Cell* buffers) {
    std::fill_n(buffers, cell_count(), Rule::kBlank);
    for (const PresievedPower& own : powers()) {
      const std::span buffer(buffers + start_of(own.buffer), buffers + start_of(own.buffer + 1));
      const auto first_multiple = [](u32 power) { return Rule::kStride == 2 ? power / 2 : 0; };
      for (size_t i = first_multiple(own.prime); i < buffer.size(); i += own.prime)
        buffer[i] = rule.apply(buffer[i], Rule::term(own.prime));
      if constexpr (Rule::kMaxExponent > 1) {
        for (u32 exponent = 2, power = own.prime * own.prime; exponent <= own.exponent;
             ++exponent, power *= own.prime) {
          const auto step = Rule::step(own.prime, exponent, power);
          for (size_t i = first_multiple(power); i < buffer.size(); i += power)
            buffer[i] = rule.raise(buffer[i], step);
        }
      }
    }
  }

  // Overwrites the cells, of which the first stands for the number `first`.
  static void lay(const Cell* buffers, u64 first, std::span<Cell> cells) {
    if constexpr (kPlan.buffer_count == 0) {
      std::ranges::fill(cells, Rule::kBlank);
    } else {
      lay(buffers, first / Rule::kStride, cells, std::make_index_sequence<kPlan.buffer_count>());
    }
  }

 private:
  static constexpr auto kPlan = plan_presieve<Rule>();
  // Each buffer goes on for so many cells after its period, so that a run of them can be read from any phase.
  static constexpr size_t kRunCells = 2048 / sizeof(Cell);

  static constexpr size_t start_of(size_t buffer) {
    size_t start = 0;
    for (size_t before = 0; before < buffer; ++before) start += kPlan.periods[before] + kRunCells;
    return start;
  }

  template <size_t kBuffer>
  static const Cell* run_at(const Cell* buffers, u64 index) {
    constexpr size_t kStart = start_of(kBuffer);
    constexpr u64 kPeriod = kPlan.periods[kBuffer];
    return buffers + kStart + index % kPeriod;
  }

  template <class... Others>
  static void combine(Cell* __restrict out, size_t count, const Cell* first, const Others*... others) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) {
      Cell cell = first[i];
      ((cell = Rule::apply(cell, others[i])), ...);
      out[i] = cell;
    }
  }

  template <size_t... kBuffers>
  static void lay(const Cell* buffers, u64 index, std::span<Cell> cells,
                  std::index_sequence<kBuffers...> /*all*/) {
    for (size_t done = 0; done < cells.size(); done += kRunCells)
      combine(&cells[done], std::min(kRunCells, cells.size() - done),
              run_at<kBuffers>(buffers, index + done)...);
  }
};

}  // namespace sievekit::detail
