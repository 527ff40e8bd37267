// The linear recurrence in blocks, by Euler's rule, with a wheel of 30.
//
// A composite that is coprime to 30 is written once, as its least prime factor p times a cofactor m whose own
// least factor is p or more. Any other number is written once too, as a product of 2s, 3s and 5s times a number
// that is coprime to 30. The values and least factors of the coprime numbers are stored up to a seventh of the
// range's end, which is as far as a cofactor can go. Those above are made again where they are needed.
#pragma once

#include "kernels/common.hpp"
#include "kernels/sieve/wheel30.hpp"
#include "kernels/tables/functions.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"
#include "tables/method.hpp"

namespace sievekit::detail::inline tables_layer {

// Cell i stands for the i-th number that is coprime to 30, as a bit of a mod-30 bitmap does.
constexpr u64 cell_of(u64 coprime) { return coprime * 4 / 15; }

// A number's cell is at most one below that of the next coprime number.
constexpr u64 cells_below(u64 n) {
  const u64 cell = cell_of(n);
  return cell + (number_at_bit(cell) < n ? 1 : 0);
}
inline Range cells_of(Range numbers) {
  return numbers.empty() || numbers.last == 0
             ? Range::none()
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
  RecurrenceOf(std::span<const u32> primes, std::span<const u64> smooth, u64 stored_cells)
      : primes_(primes), smooth_(smooth), values_(stored_cells), least_(stored_cells) {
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
      fill(block, out, (*memory)[1].room(block.size() * 2 / 3 + 32));
      return std::span(out, block.size());
    };
  }

 private:
  // In place of a least factor. A composite cofactor is below 2^31, so its own is less than this.
  static constexpr u16 kPrime = 0xFFFF;

  // The numbers of a block that have one smooth part: it times each of some cells.
  struct Multiples {
    size_t index;  // into smooth_
    Range cells;
    const Value* values;  // those of the cells
  };

  // The smooth numbers below 64 make nine tenths of the writes. They go over a tile at a time, which stays in
  // L1.
  static constexpr size_t kTiledSmooth = 26;
  static constexpr u64 kTileValues = 24576 / sizeof(Value);

  // `scratch` takes the cells that are not stored. Only the smooth parts up to 6 need any, which makes under
  // 2/3 for each number.
  void fill(Range block, Value* out, Value* scratch) const {
    const auto multiples_of = [&](size_t index) {
      const Range cells = cofactor_cells(block, smooth_[index]);
      if (cells.empty() || cells.last < values_.size())
        return Multiples{index, cells, values_.data() + (cells.empty() ? 0 : cells.first)};
      make<false>(cells, scratch, nullptr);
      scratch += cells.size();
      return Multiples{index, cells, scratch - cells.size()};
    };
    const auto count = static_cast<size_t>(std::ranges::upper_bound(smooth_, block.last) - smooth_.begin());
    std::array<Multiples, kTiledSmooth> room;
    const std::span tiled = std::span(room).first(std::min(count, kTiledSmooth));
    for (size_t index = 0; index < tiled.size(); ++index) tiled[index] = multiples_of(index);

    const Partition tiles(block, kTileValues);
    for (u64 tile = 0; tile < tiles.count(); ++tile) {
      for (const Multiples& all : tiled) {
        const Range cells = cofactor_cells(tiles[tile], smooth_[all.index]);
        if (!cells.empty())
          write({all.index, cells, all.values + (cells.first - all.cells.first)}, block.first, out);
      }
    }
    for (size_t index = tiled.size(); index < count; ++index) {
      const Multiples multiples = multiples_of(index);
      if (!multiples.cells.empty()) write(multiples, block.first, out);
    }
  }

  static Range cofactor_cells(Range products, u64 factor) {
    return cells_of({ceil_div(products.first, factor), products.last / factor});
  }

  // out[0] stands for the number `first`.
  void write(const Multiples& multiples, u64 first, Value* __restrict out) const {
    const u64 factor = smooth_[multiples.index];
    const Value own = of_smooth_[multiples.index];
    const Value* const values = multiples.values;
    const size_t count = multiples.cells.size();
    for_each_product(
        multiples.cells, [&](u64 m) { return factor * m - first; }, 30 * factor,
        [&](size_t cell, size_t place) {
          if (cell % 8 == 0) __builtin_prefetch(values + cell + count, 0, 2);  // for the next tile
          out[place] = join(own, values[cell]);
        });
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
    for (size_t i = 0; i < 8; ++i) places[i] = place(number_at_bit(cells.first + i));
    size_t cell = 0;
    size_t offset = 0;
    for (; cell + 8 <= count; cell += 8, offset += step) {
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; ++i) visit(cell + i, offset + places[i]);
    }
    for (size_t i = 0; cell + i < count; ++i) visit(cell + i, offset + places[i]);
  }

  // Writes the values of some cells, and with kWithFactors their least factors. Both arrays have one spare
  // cell, which takes the products of the cofactors that Euler's rule passes over, so that no branch is needed.
  template <bool kWithFactors>
  void make(Range cells, Value* out, u16* least) const {
    for_each_product(
        cells, [](u64 n) { return n; }, 30,
        [&](size_t cell, size_t n) { out[cell] = F::at(static_cast<Word>(n), 1, static_cast<Word>(n)); });
    if (cells.first == 0) out[0] = F::kAtOne;

    const Range numbers{number_at_bit(cells.first), number_at_bit(cells.last)};
    for (const u64 prime : primes_) {
      if (prime * prime > numbers.last) break;
      write_powers<kWithFactors>(prime, numbers, out, least);
      write_products<kWithFactors>(prime, numbers, out, least);
    }
  }

  // Writes the products among these numbers of a prime and the cofactors whose least factor is greater.
  template <bool kWithFactors>
  void write_products(u64 prime, Range numbers, Value* out, u16* least) const {
    const Range cofactors =
        cells_of({std::max(prime + 1, ceil_div(numbers.first, prime)), numbers.last / prime});
    if (cofactors.empty()) return;
    const Value own = F::at(static_cast<Word>(prime), 1, static_cast<Word>(prime));
    const Value* const values = &values_[cofactors.first];
    const u16* const factors = &least_[cofactors.first];
    const auto threshold = static_cast<u16>(std::min<u64>(prime, kPrime - 1));
    const u64 first_cell = cell_of(numbers.first);
    const size_t spare = cell_of(numbers.last) - first_cell + 1;
    for_each_product(
        cofactors, [&](u64 m) { return cell_of(prime * m) - first_cell; }, 8 * prime,
        [&](size_t cell, size_t place) {
          loops::pin(place);  // or the choice becomes a branch, which could not be predicted
          place = factors[cell] > threshold ? place : spare;
          loops::pin(place);
          out[place] = join(own, values[cell]);
          if constexpr (kWithFactors) least[place] = threshold;
        });
  }

  // The multiples of p^2, whose cofactor of p is not coprime to it.
  template <bool kWithFactors>
  void write_powers(u64 prime, Range numbers, Value* out, u16* least) const {
    u32 exponent = 2;
    for (u64 power = prime * prime; power <= numbers.last; power *= prime, ++exponent) {
      const u64 last_rest = numbers.last / power;
      if (last_rest * power < numbers.first) return;
      const Range rests = cells_of({ceil_div(numbers.first, power), last_rest});
      if (rests.empty()) continue;
      const Value own = F::at(static_cast<Word>(prime), exponent, static_cast<Word>(power));
      for (u64 cell = rests.first; cell <= rests.last; ++cell) {
        const u64 rest = number_at_bit(cell);
        if (rest != 1 && (least_[cell] == kPrime ? rest : least_[cell]) <= prime) continue;
        const size_t place = cell_of(power * rest) - cell_of(numbers.first);
        out[place] = join(own, values_[cell]);
        if constexpr (kWithFactors) least[place] = static_cast<u16>(prime);
      }
    }
  }

  std::span<const u32> primes_;
  std::span<const u64> smooth_;
  std::vector<Value> of_smooth_;
  Buffer<Value> values_;
  Buffer<u16> least_;
};

}  // namespace sievekit::detail::inline tables_layer
