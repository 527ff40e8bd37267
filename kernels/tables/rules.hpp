// What PowerSieve keeps in a cell for each function, and how the values follow from that. Sieving to the square
// root leaves each number with at most one prime factor unfound, and the rules differ in how much they must
// know of it.
//
// Beside what power_sieve.hpp lists, each rule has:
//
//   kBlockBytes                                 for each number of a block, which should stay in L2
//   scratch_cells(size)                         the room that a block needs
//   tabulate(sieve, first, primes, scratch, out) writes the values from `first` on, by calls of sieve(rule,
//   first, cells, primes)
#pragma once

#include <limits>
#include <type_traits>

#include "kernels/tables/functions.hpp"
#include "kernels/tables/logarithms.hpp"
#include "kernels/tables/power_sieve.hpp"

namespace sievekit::detail {

// Modulo the word size, by Newton's iteration from five right bits.
template <class Word>
constexpr Word odd_inverse(Word odd) {
  Word inverse = 3 * odd ^ 2U;

#pragma GCC unroll 5
  for (size_t bits = 5; bits < 8 * sizeof(Word); bits *= 2) inverse *= 2 - odd * inverse;
  return inverse;
}

// The odd numbers from `first` to `last`.
constexpr size_t odd_count(u64 first, u64 last) { return first > last ? 0 : last / 2 + last % 2 - first / 2; }

// For the rules that need at most a cell for each number.
template <class CellType>
struct OneArray {
  using Cell = CellType;
  static constexpr size_t kBlockBytes = sizeof(Cell);
  static constexpr size_t scratch_cells(size_t size) { return room_for<Cell>(size); }
};

// Finds every factor. A cell gathers the value and the inverse, modulo the word size, of the odd part of what
// has been found. One multiplication then gives the cofactor, which is 1 or a prime.
template <class F>
struct CofactorRule {
  using Word = typename F::Word;
  using Value = typename F::Value;
  struct Cell {
    Value value;
    Word inverse;
  };
  // The value has the old power's as a factor, so a shift and a multiplication divide that out exactly.
  struct Step {
    u32 shift;
    Cell term;
  };

  static constexpr u64 kStride = 1;
  static constexpr u32 kMaxExponent = 64;
  static constexpr bool kIsMultiplicative = std::is_base_of_v<functions::Multiplicative<Value>, F>;
  // Both halves of such a cell take the same multiplication, so it vectorises. Other cells are only copied,
  // from one buffer.
  static constexpr bool kIsTwoProducts = kIsMultiplicative && sizeof(Cell) == 2 * sizeof(u32);
  static constexpr u32 kPresieveLimit = kIsTwoProducts ? 17 : 7;
  static constexpr u32 kMaxPresievedPower = kIsTwoProducts ? 49 : 16;
  static constexpr u32 kMaxPeriod = kIsTwoProducts ? 2500 : 16 * 9 * 5 * 7;
  static constexpr Cell kBlank{F::kAtOne, 1};

  static Cell term(u32 prime) { return {F::at(prime, 1, prime), odd_inverse<Word>((prime - 1) | 1U)}; }
  static Cell apply(const Cell& cell, const Cell& term) {
    return {F::join(cell.value, term.value), cell.inverse * term.inverse};
  }

  // Two narrow halves take one vector multiplication.
  static void apply_to(Cell& cell, const Cell& term) {
    if constexpr (kIsTwoProducts) {
      using U64x2 = u64 __attribute__((vector_size(16)));
      const auto widen = [](const Cell& pair) {
        return reinterpret_cast<loops::U32x4>(U64x2{std::bit_cast<u64>(pair), 0});
      };
      cell = std::bit_cast<Cell>(reinterpret_cast<U64x2>(widen(cell) * widen(term))[0]);
    } else {
      cell = apply(cell, term);
    }
  }

  static Step step(u32 prime, u32 exponent, u64 power) {
    Step step{0, term(prime)};
    if constexpr (kIsMultiplicative) {
      const Value old = F::at(prime, exponent - 1, static_cast<Word>(power / prime));
      step.shift = static_cast<u32>(std::countr_zero(static_cast<u64>(old)));
      step.term.value =
          odd_inverse<Value>(old >> step.shift) * F::at(prime, exponent, static_cast<Word>(power));
    }
    return step;
  }
  static Cell raise(const Cell& cell, const Step& step) {
    return apply({cell.value >> step.shift, cell.inverse}, step.term);
  }

  // Half of a cell: a prime's term costs so much that larger blocks gain more than their misses in L2 lose.
  static constexpr size_t kBlockBytes = sizeof(Word);
  static constexpr size_t scratch_cells(size_t size) { return room_for<Cell>(size); }

  template <class Sieve>
  static void tabulate(const Sieve& sieve, u64 first, std::span<const u32> primes, Cell* scratch,
                       std::span<Value> values) {
    sieve(CofactorRule(), first, {scratch, values.size()}, primes);
    Value* __restrict const out = values.data();
    auto n = static_cast<Word>(first);
    for (size_t i = 0; i < values.size(); ++i, ++n) {
      const Word cofactor = (n >> twos(n)) * scratch[i].inverse;
      out[i] = F::join(scratch[i].value, at_prime_or_one(cofactor));
    }
  }

 private:
  // By a mask, since a branch here could not be predicted.
  template <class T>
  static T choose(bool condition, T if_so, T if_not) {
    const T mask = T{0} - (condition ? 1 : 0);
    return (if_so & mask) | (if_not & ~mask);
  }

  static Value at_prime_or_one(Word n) { return choose(n == 1, F::kAtOne, F::at(n, 1, n)); }

  static u32 twos(u64 n) { return static_cast<u32>(__builtin_ctzll(n)); }
  // As the exponent of a float, which vectorises.
  static u32 twos(u32 n) {
    const auto lowest_bit = static_cast<float>(static_cast<i32>(n & (0 - n)));
    return (std::bit_cast<u32>(lowest_bit) >> 23 & 255U) - 127;
  }
};

// A byte holds the total of the logarithms, whose low bit is then the parity of the factors found.
struct ParityRule : OneArray<u8> {
  static constexpr u32 kPresieveLimit = 113;
  static constexpr u32 kMaxPresievedPower = 81;
  static constexpr u32 kMaxPeriod = 13000;
  static constexpr Cell kBlank = 0;
  static constexpr Cell kHasSquare = 0x80;

  static Cell term(u32 prime) { return logarithms::of(static_cast<float>(prime), 1); }
  static Cell apply(Cell cell, Cell term) { return static_cast<Cell>(cell + term); }

  // Turns each cell into 1 or -1 by the parity of all the factors, or into 0.
  static void make_signs(u64 first, u64 stride, std::span<Cell> cells) {
    for (size_t i = 0; i < cells.size();) {
      const auto [end, least_whole] = logarithms::octave_from(i, first, stride, cells.size());
      for (; i < end; ++i) {
        const auto total = static_cast<i8>(cells[i]);
        const auto is_odd = static_cast<i8>((total & 1) ^ (total < static_cast<i8>(least_whole) ? 1 : 0));
        cells[i] = static_cast<Cell>(total < 0 ? i8{0} : static_cast<i8>(1 - 2 * is_odd));
      }
    }
  }
};

struct LiouvilleRule : ParityRule {
  static constexpr u64 kStride = 1;
  static constexpr u32 kMaxExponent = 64;

  static Cell step(u32 prime, u32 exponent, u64 power) {
    const u64 lower = power / prime;
    return static_cast<Cell>(logarithms::of(static_cast<float>(power), exponent) -
                             logarithms::of(static_cast<float>(lower), exponent - 1));
  }
  static Cell raise(Cell cell, Cell step) { return apply(cell, step); }

  template <class Sieve>
  static void tabulate(const Sieve& sieve, u64 first, std::span<const u32> primes, Cell* scratch,
                       std::span<i8> values) {
    sieve(LiouvilleRule(), first, {scratch, values.size()}, primes);
    make_signs(first, kStride, {scratch, values.size()});
    std::memcpy(values.data(), scratch, values.size());
  }
};

// Only odd numbers are sieved: those of the block, and the halves of its even ones. mu(2m) is -mu(m) for an odd
// m, and a multiple of 4 needs no cell.
struct MoebiusRule : ParityRule {
  static constexpr u64 kStride = 2;
  static constexpr u32 kMaxExponent = 2;
  static_assert(kMaxPeriod >= 9 * 25 * 49 && kMaxPresievedPower < 11 * 11,
                "the marks of squares would cancel if they came from two buffers");

  static Cell step(u32 /*prime*/, u32 /*exponent*/, u64 /*power*/) { return kHasSquare; }
  static Cell raise(Cell cell, Cell step) { return cell | step; }

  template <class Sieve>
  static void tabulate(const Sieve& sieve, u64 first, std::span<const u32> primes, Cell* scratch,
                       std::span<i8> values) {
    const u64 last = first + (values.size() - 1);
    const u64 first_half = first / 2 + first % 2;
    const std::span odds(scratch, odd_count(first, last));
    const std::span halves(scratch + odds.size(), odd_count(first_half, last / 2));
    for (const auto& [start, cells] : {std::pair(first | 1U, odds), std::pair(first_half | 1U, halves)}) {
      sieve(MoebiusRule(), start, cells, primes);
      make_signs(start, kStride, cells);
    }
    interleave(first, odds.data(), halves.data(), values);
  }

 private:
  static void interleave(u64 first, const u8* __restrict odds, const u8* __restrict halves,
                         std::span<i8> values) {
    size_t done = 0;
    const auto write_one = [&] {
      const u64 residue = (first + done) % 4;
      values[done++] = static_cast<i8>(residue == 0 ? 0 : residue == 2 ? -*halves++ : *odds++);
    };
    while (done < values.size() && (first + done) % 4 != 0) write_one();

    const size_t fours = (values.size() - done) / 4;
    i8* __restrict const out = values.data() + done;
    for (size_t i = 0; i < fours; ++i) {
      out[4 * i] = 0;
      out[4 * i + 1] = static_cast<i8>(odds[2 * i]);
      out[4 * i + 2] = static_cast<i8>(-halves[i]);
      out[4 * i + 3] = static_cast<i8>(odds[2 * i + 1]);
    }
    done += 4 * fours;
    odds += 2 * fours;
    halves += fours;
    while (done < values.size()) write_one();
  }
};

// For omega and, with repeats, bigomega. The high byte has the total of the logarithms, and the low byte the
// count.
template <bool kCountsRepeats>
struct CountRule : OneArray<u16> {
  static constexpr u64 kStride = 1;
  static constexpr u32 kMaxExponent = 64;
  static constexpr u32 kPresieveLimit = 47;
  static constexpr u32 kMaxPresievedPower = 81;
  static constexpr u32 kMaxPeriod = 64 * 81;
  static constexpr Cell kBlank = 0;

  static Cell term(u32 prime) { return static_cast<Cell>(ParityRule::term(prime) << 8 | 1); }
  static Cell apply(Cell cell, Cell term) { return static_cast<Cell>(cell + term); }
  static Cell step(u32 prime, u32 exponent, u64 power) {
    return static_cast<Cell>(LiouvilleRule::step(prime, exponent, power) << 8 | (kCountsRepeats ? 1 : 0));
  }
  static Cell raise(Cell cell, Cell step) { return apply(cell, step); }

  template <class Sieve>
  static void tabulate(const Sieve& sieve, u64 first, std::span<const u32> primes, Cell* scratch,
                       std::span<u8> values) {
    sieve(CountRule(), first, {scratch, values.size()}, primes);
    u8* __restrict const out = values.data();
    for (size_t i = 0; i < values.size();) {
      const auto [end, least_whole] = logarithms::octave_from(i, first, kStride, values.size());
      for (; i < end; ++i)
        out[i] = static_cast<u8>(scratch[i] + (static_cast<u8>(scratch[i] >> 8) < least_whole ? 1 : 0));
    }
  }
};

// Needs no unfound factor, since a number with no factor found is its own least. Only odd numbers need cells.
template <class Word>
struct LeastRule : OneArray<std::conditional_t<sizeof(Word) == 4, u16, u32>> {
  using Cell = typename LeastRule::OneArray::Cell;
  static constexpr u64 kStride = 2;
  static constexpr u32 kMaxExponent = 1;
  static constexpr u32 kPresieveLimit = 61;
  static constexpr u32 kMaxPresievedPower = 1;
  static constexpr u32 kMaxPeriod = 5000;
  static constexpr Cell kBlank = std::numeric_limits<Cell>::max();  // which is no prime

  static Cell term(u32 prime) { return static_cast<Cell>(prime); }
  static Cell apply(Cell cell, Cell term) { return std::min(cell, term); }

  template <class Sieve>
  static void tabulate(const Sieve& sieve, u64 first, std::span<const u32> primes, Cell* scratch,
                       std::span<Word> values) {
    const std::span cells(scratch, odd_count(first, first + (values.size() - 1)));
    sieve(LeastRule(), first | 1U, cells, primes);
    if (first % 2 == 0) values.front() = 2;
    const std::span<Word> from_odd = values.subspan(1 - first % 2);
    Word* __restrict const out = from_odd.data();
    auto n = static_cast<Word>(first | 1U);
    for (size_t i = 0; i < from_odd.size() / 2; ++i, n += 2) {
      out[2 * i] = cells[i] == kBlank ? n : cells[i];
      out[2 * i + 1] = 2;
    }
    if (from_odd.size() % 2 == 1) out[from_odd.size() - 1] = cells.back() == kBlank ? n : cells.back();
  }
};

template <class F>
CofactorRule<F> rule_for(F /*any*/);
template <class Word>
LeastRule<Word> rule_for(functions::Spf<Word> /*spf*/);
template <class Word>
MoebiusRule rule_for(functions::Mu<Word> /*mu*/);
template <class Word>
LiouvilleRule rule_for(functions::Liouville<Word> /*liouville*/);
template <class Word>
CountRule<false> rule_for(functions::Omega<Word> /*omega*/);
template <class Word>
CountRule<true> rule_for(functions::BigOmega<Word> /*bigomega*/);

template <class F>
using RuleFor = decltype(rule_for(F{}));

}  // namespace sievekit::detail
