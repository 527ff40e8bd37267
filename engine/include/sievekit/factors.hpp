// Factorisations in bulk, and the functions that follow from them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "sievekit/output.hpp"

namespace sievekit {

/// The factorisations of first, first + 1, ... Valid only during the visit.
struct FactorBlock {
  std::uint64_t first;
  std::span<const std::uint32_t> ends;  ///< Where each number's factors end in `primes`.
  std::span<const std::uint64_t> primes;

  [[nodiscard]] std::size_t size() const { return ends.size(); }

  /// The prime factors of first + i, ascending and with repeats.
  [[nodiscard]] std::span<const std::uint64_t> operator[](std::size_t i) const {
    const std::size_t begin = i == 0 ? 0 : ends[i - 1];
    return primes.subspan(begin, ends[i] - begin);
  }
};

using FactorVisitor = std::function<void(const FactorBlock&)>;

/// Factors in parallel, and visits the blocks in order on the calling thread.
SIEVEKIT_API void for_each_factor_block(checked::Whole start, checked::Limit stop, const FactorVisitor& visit,
                                        const Options& options = {});

/// Visits the blocks in no order, from many threads at once.
SIEVEKIT_API void for_each_factor_block_unordered(checked::Whole start, checked::Limit stop,
                                                  const FactorVisitor& visit, const Options& options = {});

/// As text ("360: 2 2 2 3 3 5"), csv or json.
SIEVEKIT_API void write_factors(checked::Whole start, checked::Limit stop, const Output& output,
                                const Options& options = {});
SIEVEKIT_API Planned<void> plan_write_factors(checked::Whole start, checked::Limit stop, const Output& output,
                                              const Options& options = {});

namespace detail::inline tables_layer {

SIEVEKIT_API std::uint64_t last_of(std::uint64_t start, std::size_t count);

/// Some numbers, and in ascending order all the primes up to a limit that divide any of them. The limit is at
/// least their square root.
struct SieveBlock {
  std::uint64_t first;
  std::size_t size;
  std::span<const std::uint32_t> primes;
  const std::uint32_t* largest32;  ///< One of these two has the largest prime factor of each number.
  const std::uint64_t* largest64;
};

/// Visits the blocks in no order, from many threads at once: as SieveBlocks if the algorithm sieves.
SIEVEKIT_API void for_each_sieve_block(std::uint64_t start, std::uint64_t stop,
                                       const std::function<void(const SieveBlock&)>& sieve,
                                       const FactorVisitor& factored, const Options& options);

/// Applies each power of a prime to the numbers from `first` on that it divides exactly.
template <class T, class AtPrimePower, class Combine>
void fold_prime(std::uint64_t first, std::span<T> out, std::uint64_t prime, const AtPrimePower& at,
                const Combine& combine) {
  const std::uint64_t size = out.size();
  const auto first_multiple = [&](std::uint64_t n) { return std::min(n - 1 - (first - 1) % n, size); };
  std::uint64_t i = first_multiple(prime);
  unsigned exponent = 1;
  for (std::uint64_t power = prime, higher = 0; i < size; power = higher, ++exponent) {
    const std::uint64_t first_higher =
        __builtin_mul_overflow(power, prime, &higher) ? size : first_multiple(higher);
    const std::uint64_t step = std::min(power, size);
    const std::uint64_t gap = std::min(higher, size);
    if (i != first_higher || i + step < size) {  // `at` is asked only about powers that occur
      const auto value = static_cast<T>(at(prime, exponent));
      const auto apply = [&](std::uint64_t from, std::uint64_t end, std::uint64_t stride) {
#pragma GCC unroll 4
        for (; from < end; from += stride) out[from] = static_cast<T>(combine(out[from], value));
        return from;
      };
      if (prime <= 7 && first_higher < size) {  // the runs between the higher powers are too short
        for (std::uint64_t column = 0; column < prime; ++column, i += step)
          apply(i == first_higher ? size : i, size, gap);
      } else {
        for (std::uint64_t hole = first_higher; i < size; hole += gap)
          i = apply(i, std::min(hole, size), step) + step;
      }
    }
    i = first_higher;
  }
}

/// The primes are applied in ascending order: the small ones a tile at a time, which stays in L1, and then the
/// others.
template <class T, class AtPrimePower, class Combine>
void fold_primes(std::uint64_t start, std::span<T> out, std::span<const std::uint32_t> primes,
                 const AtPrimePower& at, const T& identity, const Combine& combine) {
  constexpr std::size_t kTile = std::clamp<std::size_t>(24576 / sizeof(T), 1024, 8192);
  const auto small = primes.first(std::min<std::size_t>(primes.size(), 25));
  for (std::size_t first = 0; first < out.size(); first += kTile) {
    const std::span<T> tile = out.subspan(first, std::min(kTile, out.size() - first));
    std::ranges::fill(tile, identity);
    for (const std::uint64_t prime : small) fold_prime(start + first, tile, prime, at, combine);
  }
  for (const std::uint64_t prime : primes.subspan(small.size())) fold_prime(start, out, prime, at, combine);
}

/// Each number's largest prime comes last, if it is beyond all the block's primes.
template <class Word, class T, class AtPrimePower, class Combine>
void fold_block(const SieveBlock& block, const Word* largest, std::span<T> out, const AtPrimePower& at,
                const T& identity, const Combine& combine) {
  fold_primes(block.first, out, block.primes, at, identity, combine);

  const Word limit = block.primes.back();
  std::array<std::uint32_t, 1024> places;  // listed first, since a branch on each number could not be predicted
  for (std::size_t first = 0; first < out.size(); first += places.size()) {
    std::size_t count = 0;
#pragma GCC unroll 4
    for (std::size_t i = first, end = std::min(first + places.size(), out.size()); i < end; ++i) {
      places[count] = static_cast<std::uint32_t>(i);
      count += largest[i] > limit ? 1 : 0;
    }
#pragma GCC unroll 4
    for (const std::size_t i : std::span(places).first(count))
      out[i] = static_cast<T>(combine(out[i], static_cast<T>(at(std::uint64_t{largest[i]}, 1U))));
  }
}

template <class T, class AtPrimePower, class Combine>
void fill_folded(const AtPrimePower& at, std::uint64_t start, std::span<T> out, const Options& options,
                 const T& identity, const Combine& combine) {
  if (out.empty()) return;
  const auto sieve = [&](const SieveBlock& block) {
    const std::span<T> values = out.subspan(block.first - start, block.size);
    if (block.largest32 != nullptr) return fold_block(block, block.largest32, values, at, identity, combine);
    fold_block(block, block.largest64, values, at, identity, combine);
  };
  const auto visit = [&](const FactorBlock& block) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      const auto primes = block[i];
      T value = identity;
      for (std::size_t begin = 0, end = 0; begin < primes.size(); begin = end) {
        while (end < primes.size() && primes[end] == primes[begin]) ++end;
        value = static_cast<T>(
            combine(value, static_cast<T>(at(primes[begin], static_cast<unsigned>(end - begin)))));
      }
      out[block.first - start + i] = value;
    }
  };
  for_each_sieve_block(start, last_of(start, out.size()), sieve, visit, options);
}

}  // namespace detail::inline tables_layer

/// Sets out[i] to the product of at(p, k) over the prime powers p^k that exactly divide start + i, in T's own
/// arithmetic. `at` is called from many threads at once.
template <class T, class AtPrimePower>
void fill_multiplicative(const AtPrimePower& at, checked::Whole start, std::span<T> out,
                         const Options& options = {}) {
  detail::fill_folded(at, start, out, options, T(1), std::multiplies<>());
}

/// The same with the sum.
template <class T, class AtPrimePower>
void fill_additive(const AtPrimePower& at, checked::Whole start, std::span<T> out,
                   const Options& options = {}) {
  detail::fill_folded(at, start, out, options, T(0), std::plus<>());
}

/// Least prime factors up to a limit below 2^32, a byte a number, which factor any n within it in O(log n).
class SIEVEKIT_API LeastFactorTable {
 public:
  explicit LeastFactorTable(checked::Limit limit, const Options& options = {});

  [[nodiscard]] std::uint64_t limit() const { return limit_; }

  /// For n from 1 to the limit. 1 has the least factor 1, and no factors.
  [[nodiscard]] std::uint64_t least_factor(checked::Whole n) const;
  [[nodiscard]] std::vector<std::uint64_t> factor(checked::Whole n) const;

 private:
  std::uint64_t limit_;
  std::vector<std::uint16_t> odd_;  // for 2i + 1; 0 where that is its own least factor
};

}  // namespace sievekit
