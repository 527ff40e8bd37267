// The segmented sieve of every table. Each number of a block has a cell. Every prime is applied to the cells of
// its multiples, and then each higher power raises the prime's exponent in the cells of its own. So no multiple
// is divided.
//
// The smallest primes are pre-sieved, the next primes and the small powers go a tile at a time, which stays in
// L1, and the others go over the whole block. What a cell holds is up to the Rule (see rules.hpp), which has:
//
//   kStride                    1, or 2 if only odd numbers have cells
//   kMaxExponent               beyond which a power changes nothing
//   kPresieveLimit             the last prime to pre-sieve
//   kMaxPresievedPower         higher powers of those have too few multiples to be worth a longer period
//   kMaxPeriod                 the most cells in the period of a pre-sieve buffer, so that all stay in L2
//   kBlank                     a cell that no prime has reached
//   term(p), apply             a prime's effect on a cell; with several buffers, a cell must also be a term
//   step(p, k, p^k), raise     the effect of going from p^(k - 1) to p^k
#pragma once

#include <bit>
#include <cstring>

#include "kernels/common.hpp"
#include "kernels/tables/frequent_powers.hpp"
#include "kernels/tables/presieved_powers.hpp"

namespace sievekit::detail {

// The rules' sizes are those that were quickest on Zen 3. A tile leaves the primes some room in an L1 of 32
// KiB.
inline constexpr size_t kTileBytes = 30720;
// A multiple that misses goes to one of these, so that no branch is needed. With only one, each miss would wait
// for the last.
inline constexpr size_t kSpareCells = 32;

// Tiles are whole cache lines, so that no store of the pre-sieve lies across two.
template <class Cell>
inline constexpr size_t kLineCells = 64 / sizeof(Cell);

// The array that a block of so many cells needs. Its tiles are of one size, so the last may run over.
template <class Cell>
constexpr size_t room_for(size_t cells) {
  const size_t tiles = cells / (kTileBytes / sizeof(Cell)) + 1;
  return cells + tiles * kLineCells<Cell> + kSpareCells;
}

template <class Rule>
class PowerSieve {
 public:
  using Cell = typename Rule::Cell;
  using Presieve = PresievedPowers<Rule>;

  // `presieved` has been filled by Presieve::prepare. The cells stand for first, first + kStride, and so on.
  PowerSieve(Rule& rule, const Cell* presieved, u64 first, std::span<Cell> cells)
      : rule_(rule), presieved_(presieved), first_(first), size_(cells.size()), cells_(cells.data()) {}

  // Applies the pre-sieved primes and those of these, which ascend, that are above them.
  void run(std::span<const u32> primes) {
    if (size_ == 0) return;
    primes = {std::ranges::upper_bound(primes, Rule::kPresieveLimit), primes.end()};
    const auto for_tiles =
        static_cast<size_t>(std::ranges::upper_bound(primes, kMaxTilePrime) - primes.begin());
    const size_t tile_primes = std::min(for_tiles, kBatch);
    Batch batch;
    sieve_tiles(primes.first(tile_primes), batch);
    for (const PresievedPower& own : Presieve::powers()) raise_powers(own.prime, own.exponent, own.power);
    raise_squares(batch);

    for (size_t done = tile_primes; done < primes.size(); done += kBatch) {
      locate(primes.subspan(done, std::min(kBatch, primes.size() - done)), size_, batch);
      if (batch.primes.front() < size_) {
        apply(batch, size_);
      } else {
        apply_once(batch);
      }
      raise_squares(batch);
    }
  }

 private:
  using Frequent = FrequentPowers<Rule>;

  static constexpr size_t kTileCells = kTileBytes / sizeof(Cell);
  // With fewer, a prime's turn in each tile costs more than its misses in the whole block.
  static constexpr size_t kMinMultiplesInTile = 4;
  static constexpr size_t kBatch = 1024;  // primes whose first multiples are found together, and stay in L1
  static constexpr size_t kMaxTilePrime = kTileCells / kMinMultiplesInTile;

  struct Batch {
    std::span<const u32> primes;
    std::array<u32, kBatch> next;
    std::array<u32, kBatch> certain;  // the multiples that a part of the block has; it may have one more
    std::array<decltype(Rule::term(2)), kBatch> terms;
    std::array<u8, kBatch> may_have_square;
  };

  // The cell of a multiple of n, which lies `offset` numbers after the first. With the stride 2, that may be an
  // even one.
  template <class Word>
  static Word cell_at(Word offset, Word n) {
    if constexpr (Rule::kStride == 1) return offset;
    return offset / 2 + offset % 2 * (n / 2 + 1);
  }

  [[nodiscard]] u64 first_multiple(u64 n) const { return cell_at(n - 1 - (first_ - 1) % n, n); }

  void sieve_tiles(std::span<const u32> primes, Batch& batch) {
    const size_t tiles = (size_ - 1) / kTileCells + 1;
    const size_t lines = (size_ - 1) / kLineCells<Cell> + 1;
    const size_t tile_lines = (lines - 1) / tiles + 1;
    const size_t tile_cells = tile_lines * kLineCells<Cell>;
    locate(primes, tile_cells, batch);
    Frequent frequent = frequent_powers(primes);
    for (size_t start = 0; start < size_; start += tile_cells) {
      Presieve::lay(presieved_, first_ + Rule::kStride * start, {cells_ + start, tile_cells});
      apply(batch, start + tile_cells);  // its spare cells are those that the next tile overwrites
      frequent.raise(rule_, cells_, start + tile_cells);
    }
  }

  // Those of the pre-sieved primes, and of these.
  [[nodiscard]] Frequent frequent_powers(std::span<const u32> primes) const {
    Frequent frequent;
    if constexpr (Rule::kMaxExponent > 1) {
      static_assert(kMaxTilePrime * kMaxTilePrime > Frequent::kMaxPower, "a prime must go before its powers");
      const auto add_above = [&](u32 prime, u32 exponent, u32 power) {
        while (++exponent <= Rule::kMaxExponent && (power *= prime) <= Frequent::kMaxPower)
          frequent.add(prime, exponent, power, first_multiple(power));
      };
      for (const PresievedPower& own : Presieve::powers()) add_above(own.prime, own.exponent, own.power);
      for (const u32 prime : primes) {
        if (prime * prime > Frequent::kMaxPower) break;
        add_above(prime, 1, prime);
      }
    }
    return frequent;
  }

  void locate(std::span<const u32> primes, size_t part_cells, Batch& batch) const {
    batch.primes = primes;
    for (size_t i = 0; i < primes.size(); ++i) batch.terms[i] = Rule::term(primes[i]);
    const bool fits_doubles = !primes.empty() && primes.front() > first_ >> 48 && primes.back() >> 30 == 0;
    if (fits_doubles) return locate_by_doubles(part_cells, batch);
    for (size_t i = 0; i < primes.size(); ++i) {
      batch.next[i] = static_cast<u32>(first_multiple(primes[i]));
      batch.certain[i] = static_cast<u32>(part_cells) / primes[i];
      batch.may_have_square[i] = 1;
    }
  }

  // This vectorises, as integer divisions do not. The primes are below 2^30, and the quotients below 2^48.
  void locate_by_doubles(size_t part_cells, Batch& batch) const {
    constexpr double kRounder = 0x1.8p52;  // adding it rounds to a whole number, which then fills the low bits
    const auto first = static_cast<double>(first_);
    const auto low_word = static_cast<u32>(first_);
    const auto width = static_cast<double>(Rule::kStride * size_);
    const double part = static_cast<double>(part_cells) + 0.5;
    const u32* __restrict const primes = batch.primes.data();
    for (size_t i = 0, count = batch.primes.size(); i < count; ++i) {
      const auto prime = static_cast<i32>(primes[i]);
      const double reciprocal = 1.0 / prime;
      const double nearest = first * reciprocal + kRounder;
      const auto to_nearest =
          static_cast<i32>(static_cast<u32>(std::bit_cast<u64>(nearest)) * primes[i] - low_word);
      batch.next[i] = cell_at(static_cast<u32>(to_nearest + (to_nearest >> 31 & prime)), primes[i]);
      batch.certain[i] = static_cast<u32>(static_cast<i32>(part * reciprocal));
      if constexpr (Rule::kMaxExponent == 1) continue;

      // These two count multiples of the prime, from the nearest one.
      const double quotient = nearest - kRounder;
      const auto past_square =
          static_cast<i32>(quotient - (quotient * reciprocal + kRounder - kRounder) * prime);
      const i32 to_square = (past_square > 0 ? prime : 0) - past_square;
      batch.may_have_square[i] = to_square <= static_cast<i32>(width * reciprocal + 2) ? 1 : 0;
    }
  }

  template <class Term>
  void apply_to(Cell& cell, const Term& term) {
    if constexpr (requires { Rule::apply_to(cell, term); }) {
      Rule::apply_to(cell, term);
    } else {
      cell = rule_.apply(cell, term);
    }
  }

  // Applies the primes to their multiples below the cell `end`.
  void apply(Batch& batch, size_t end) {
    Cell* __restrict const cells = cells_;
    const std::span<const u32> primes = batch.primes;
    for (size_t i = 0; i < primes.size(); ++i) {
      const size_t prime = primes[i];
      const auto term = batch.terms[i];
      size_t multiple = batch.next[i];
#pragma GCC unroll 4
      for (u32 left = batch.certain[i]; left != 0; --left) {
        apply_to(cells[multiple], term);
        multiple += prime;
        loops::pin(multiple);  // or g++ gathers the cells into vectors
      }
      const size_t inside = 0 - static_cast<size_t>(multiple < end);
      const size_t last = std::min(multiple, end + i % kSpareCells);
      apply_to(cells[last], term);
      batch.next[i] = static_cast<u32>(multiple + (prime & inside));
    }
  }

  // For primes that have at most one multiple in the block. Most miss it, so the others are listed first.
  void apply_once(const Batch& batch) {
    std::array<u16, kBatch> hitting;
    size_t count = 0;
    for (size_t i = 0; i < batch.primes.size(); ++i) {
      hitting[count] = static_cast<u16>(i);
      count += batch.next[i] < size_ ? 1 : 0;
    }
    for (const size_t i : std::span(hitting).first(count)) apply_to(cells_[batch.next[i]], batch.terms[i]);
  }

  void raise_squares(const Batch& batch) {
    if constexpr (Rule::kMaxExponent == 1) return;
    const u8* const flags = batch.may_have_square.data();
    const u8* const end = flags + batch.primes.size();
    for (const u8* flag = flags; (flag = static_cast<const u8*>(std::memchr(flag, 1, end - flag))) != nullptr;
         ++flag) {
      const u32 prime = batch.primes[flag - flags];
      raise_powers(prime, 1, prime);
    }
  }

  // Applies the powers above `power`, which is prime^exponent, save for the frequent ones.
  void raise_powers(u32 prime, u32 exponent, u64 power) {
    if constexpr (Rule::kMaxExponent > 1) {
      while (++exponent <= Rule::kMaxExponent && !__builtin_mul_overflow(power, prime, &power)) {
        if (power <= Frequent::kMaxPower) continue;
        const u64 first = first_multiple(power);
        if (first >= size_) return;
        const auto step = Rule::step(prime, exponent, power);
        const size_t stride = std::min<u64>(power, size_);
        raise_multiples(rule_, step, {cells_, size_}, first, stride);
      }
    }
  }

  Rule& rule_;
  const Cell* presieved_;
  u64 first_;
  size_t size_;
  Cell* cells_;
};

}  // namespace sievekit::detail
