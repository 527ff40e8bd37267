// The linear recurrence in blocks, by Euler's rule, with a wheel of 30.
//
// A composite that is coprime to 30 is written once, as its least prime factor p times a cofactor m whose own
// least factor is p or more. Any other number is written once too, as a product of 2s, 3s and 5s times a number
// that is coprime to 30. The values and least factors of the coprime numbers are stored up to a seventh of the
// range's end, which is as far as a cofactor can go. Those above are made again where they are needed.
#pragma once

#include "kernels/sieve/wheel30.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"
#include "tables/method.hpp"

namespace sievekit::detail {

// Cell i stands for the i-th number that is coprime to 30, as a bit of a mod-30 bitmap does.
constexpr u64 cell_of(u64 coprime) { return coprime * 4 / 15; }
constexpr u64 number_in(u64 cell) { return cell / 8 * 30 + kResidues30[cell % 8]; }

inline u64 cells_below(u64 n) {
  return n / 30 * 8 + static_cast<u64>(std::ranges::lower_bound(kResidues30, n % 30) - kResidues30.begin());
}
inline Range cells_of(Range numbers) {
  return numbers.empty() || numbers.last == 0
             ? Range{1, 0}
             : Range{cells_below(numbers.first), cells_below(numbers.last + 1) - 1};
}

class Recurrence {
 public:
  Recurrence() = default;
  Recurrence(const Recurrence&) = delete;
  Recurrence& operator=(const Recurrence&) = delete;
  virtual ~Recurrence() = default;

  // Stores these cells. Those up to a seventh of their end must be stored already.
  virtual void store(Range cells) = 0;
  [[nodiscard]] virtual Column column() const = 0;
};

template <class F>
class RecurrenceOf final : public Recurrence {
 public:
  using Word = typename F::Word;
  using Value = typename F::Value;

  // `primes` run from 7 to the square root of the range's end, and `smooth` are the products of 2s, 3s and 5s.
  RecurrenceOf(const Job& job, std::span<const u32> primes, std::span<const u64> smooth, u64 stored_cells)
      : job_(job), primes_(primes), smooth_(smooth), values_(stored_cells), least_(stored_cells) {
    for (const u64 number : smooth) of_smooth_.push_back(value_from<F>(factorize(number)));
  }

  void store(Range cells) override {
    const size_t size = static_cast<u32>(cells.size());
    Buffer<Value> values(size + 1);
    Buffer<u16> least(size + 1);
    std::fill_n(least.data(), size, kPrime);
    make<true>(cells, values.data(), least.data());
    std::copy_n(values.data(), size, &values_[cells.first]);
    std::copy_n(least.data(), size, &least_[cells.first]);
  }

  [[nodiscard]] Column column() const override {
    return [this, memory = std::make_shared<std::array<Buffer<Value>, 2>>()](Range block) {
      Value* const out = (*memory)[0].room(block.size());
      fill(block, out, (*memory)[1].room(block.size() / 3 + 10));
      return std::span(out, block.size());
    };
  }

 private:
  // In place of a least factor. A composite cofactor is below 2^31, so its own is less than this.
  static constexpr u16 kPrime = 0xFFFF;

  void fill(Range block, Value* out, Value* scratch) const {
    for (size_t index = 0; index < smooth_.size() && smooth_[index] <= block.last; ++index) {
      const u64 factor = smooth_[index];
      const Range cells = cells_of({ceil_div(block.first, factor), block.last / factor});
      if (cells.empty()) continue;
      const Value* from = scratch;
      if (cells.last < values_.size()) {
        from = &values_[cells.first];
      } else {
        make<false>(cells, scratch, nullptr);
      }
      const Value own = of_smooth_[index];
      for_each_product(
          cells, [&](u64 m) { return factor * m - block.first; }, 30 * factor,
          [&](size_t cell, size_t place) { out[place] = join(own, from[cell]); });
      if (factor != 1)
        job_.count_writes(cells.size() - (cells.first == 0 && factor <= 5 && factor != 4 ? 1 : 0));
    }
  }

  // All the primes of a are less than those of b.
  static Value join(Value a, Value b) {
    if constexpr (std::is_same_v<F, functions::Spf<Word>>) return a == 1 ? b : a;
    return F::join(a, b);
  }

  // Calls visit(cell from 0, place(its number)). The places of every eighth cell lie `step` apart.
  template <class Place, class Visit>
  static void for_each_product(Range cells, const Place& place, u64 step, const Visit& visit) {
    const size_t count = cells.size();
    std::array<size_t, 8> places;
    for (size_t i = 0; i < 8; ++i) places[i] = place(number_in(cells.first + i));
    size_t cell = 0;
    size_t offset = 0;
    for (; cell + 8 <= count; cell += 8, offset += step) {
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; ++i) visit(cell + i, offset + places[i]);
    }
    for (size_t i = 0; cell + i < count; ++i) visit(cell + i, offset + places[i]);
  }

  // Writes the values of some cells, and with kLeast their least factors. Both arrays have one spare cell,
  // which takes the products of the cofactors that Euler's rule passes over, so that no branch is needed.
  template <bool kLeast>
  void make(Range cells, Value* out, u16* least) const {
    const size_t spare = cells.size();
    for_each_product(
        cells, [](u64 n) { return n; }, 30,
        [&](size_t cell, size_t n) { out[cell] = F::at(static_cast<Word>(n), 1, static_cast<Word>(n)); });
    if (cells.first == 0) out[0] = F::kAtOne;
    const Range numbers{number_in(cells.first), number_in(cells.last)};
    const bool counts = job_.counts_writes();
    for (const u64 prime : primes_) {
      if (prime * prime > numbers.last) break;
      const Range cofactors =
          cells_of({std::max(prime + 1, ceil_div(numbers.first, prime)), numbers.last / prime});
      write_powers<kLeast>(prime, numbers, out, least);
      if (cofactors.empty()) continue;
      const Value own = F::at(static_cast<Word>(prime), 1, static_cast<Word>(prime));
      const Value* const values = &values_[cofactors.first];
      const u16* const factors = &least_[cofactors.first];
      const auto threshold = static_cast<u16>(std::min<u64>(prime, kPrime - 1));
      for_each_product(
          cofactors, [&](u64 m) { return cell_of(prime * m) - cells.first; }, 8 * prime,
          [&](size_t cell, size_t place) {
            const size_t kept = 0 - static_cast<size_t>(factors[cell] > threshold);
            place = (place & kept) | (spare & ~kept);
            out[place] = join(own, values[cell]);
            if constexpr (kLeast) least[place] = threshold;
          });
      if (counts)
        job_.count_writes(static_cast<u64>(std::count_if(factors, factors + cofactors.size(),
                                                         [&](u16 factor) { return factor > threshold; })));
    }
  }

  // The multiples of p^2, whose cofactor of p is not coprime to it.
  template <bool kLeast>
  void write_powers(u64 prime, Range numbers, Value* out, u16* least) const {
    u32 exponent = 2;
    for (u64 power = prime * prime; power <= numbers.last; power *= prime, ++exponent) {
      const Range rests = cells_of({ceil_div(numbers.first, power), numbers.last / power});
      if (rests.empty()) continue;
      const Value own = F::at(static_cast<Word>(prime), exponent, static_cast<Word>(power));
      for (u64 cell = rests.first; cell <= rests.last; ++cell) {
        const u64 rest = number_in(cell);
        if (rest != 1 && (least_[cell] == kPrime ? rest : least_[cell]) <= prime) continue;
        const size_t place = cell_of(power * rest) - cell_of(numbers.first);
        out[place] = join(own, values_[cell]);
        if constexpr (kLeast) least[place] = static_cast<u16>(prime);
        job_.count_writes(1);
      }
    }
  }

  const Job& job_;
  std::span<const u32> primes_;
  std::span<const u64> smooth_;
  std::vector<Value> of_smooth_;
  Buffer<Value> values_;
  Buffer<u16> least_;
};

}  // namespace sievekit::detail
