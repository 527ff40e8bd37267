// Factorisations in bulk, and the functions that follow from them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>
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
SIEVEKIT_API void for_each_factor_block(std::uint64_t start, std::uint64_t stop, const FactorVisitor& visit,
                                        const Options& options = {});

/// Visits the blocks in no order, from many threads at once.
SIEVEKIT_API void for_each_factor_block_unordered(std::uint64_t start, std::uint64_t stop,
                                                  const FactorVisitor& visit, const Options& options = {});

/// As text ("360: 2 2 2 3 3 5"), csv or json.
SIEVEKIT_API void write_factors(std::uint64_t start, std::uint64_t stop, const Output& output,
                                const Options& options = {});

namespace detail {

SIEVEKIT_API std::uint64_t last_of(std::uint64_t start, std::size_t count);

/// Some numbers, and in ascending order all the primes up to their square root that divide any of them.
struct SieveBlock {
  std::uint64_t first;
  std::size_t size;
  std::span<const std::uint32_t> primes;
  void* scratch;  ///< Eight bytes for each number.
};

/// Visits the blocks in no order, from many threads at once: as SieveBlocks if the algorithm sieves.
SIEVEKIT_API void for_each_sieve_block(std::uint64_t start, std::uint64_t stop,
                                       const std::function<void(const SieveBlock&)>& sieve,
                                       const FactorVisitor& factored, const Options& options);

/// Applies each prime power to the numbers that it divides exactly, and multiplies them up in `found`.
template <class Word, class T, class AtPrimePower, class Combine>
void fold_prime(const SieveBlock& block, Word prime, T* out, Word* found, const AtPrimePower& at,
                const Combine& combine) {
  const std::size_t size = block.size;
  const auto before = static_cast<Word>(block.first - 1);
  const auto first_multiple = [&](Word n) {
    return static_cast<std::size_t>(std::min<std::uint64_t>(n - 1 - before % n, size));
  };
  std::size_t i = first_multiple(prime);
  unsigned exponent = 1;
  for (Word power = prime, higher = 0; i < size; power = higher, ++exponent) {
    const std::size_t first_higher =
        __builtin_mul_overflow(power, prime, &higher) ? size : first_multiple(higher);
    const auto step = static_cast<std::size_t>(std::min<std::uint64_t>(power, size));
    const auto gap = static_cast<std::size_t>(std::min<std::uint64_t>(higher, size));
    if (i != first_higher || i + step < size) {  // `at` is asked only about powers that occur
      const auto value = static_cast<T>(at(std::uint64_t{prime}, exponent));
      const auto apply = [&](std::size_t from, std::size_t end, std::size_t stride) {
        for (; from < end; from += stride) {
          out[from] = static_cast<T>(combine(out[from], value));
          found[from] *= power;
        }
        return from;
      };
      if (prime <= 7 && first_higher < size) {  // the runs between the higher powers are too short
        for (Word column = 0; column < prime; ++column, i += step)
          apply(i == first_higher ? size : i, size, gap);
      } else {
        for (std::size_t hole = first_higher; i < size; hole += gap)
          i = apply(i, std::min(hole, size), step) + step;
      }
    }
    i = first_higher;
  }
}

/// The primes are applied in ascending order. What they leave of a number is 1 or its last prime.
template <class Word, class T, class AtPrimePower, class Combine>
void fold_block(const SieveBlock& block, T* out, const AtPrimePower& at, const T& identity,
                const Combine& combine) {
  auto* const found = static_cast<Word*>(block.scratch);
  std::fill_n(out, block.size, identity);
  std::fill_n(found, block.size, 1);
  for (const Word prime : block.primes) fold_prime(block, prime, out, found, at, combine);

  constexpr std::size_t kBatch = 1024;
  std::uint16_t places[kBatch];  // NOLINT(*-c-arrays)
  for (std::size_t first = 0; first < block.size; first += kBatch) {
    const std::size_t size = std::min(kBatch, block.size - first);
    Word* const rest = found + first;
    std::size_t count = 0;
    for (std::size_t i = 0; i < size; ++i) {
      const std::uint64_t n = block.first + first + i;
      if constexpr (std::is_same_v<Word, std::uint32_t>) {  // exact, and quicker than an integer division
        rest[i] = static_cast<Word>(
            static_cast<std::int64_t>(static_cast<double>(static_cast<std::int64_t>(n)) / rest[i]));
      } else {
        rest[i] = n / rest[i];
      }
      places[count] = static_cast<std::uint16_t>(i);
      count += rest[i] != 1 ? 1 : 0;
    }
    for (const std::size_t i : std::span(places, count))
      out[first + i] = static_cast<T>(combine(out[first + i], static_cast<T>(at(std::uint64_t{rest[i]}, 1U))));
  }
}

template <class T, class AtPrimePower, class Combine>
void fill_folded(const AtPrimePower& at, std::uint64_t start, std::span<T> out, const Options& options,
                 const T& identity, const Combine& combine) {
  if (out.empty()) return;
  const auto sieve = [&](const SieveBlock& block) {
    T* const values = &out[block.first - start];
    if (block.first + (block.size - 1) <= UINT32_MAX)
      return fold_block<std::uint32_t>(block, values, at, identity, combine);
    fold_block<std::uint64_t>(block, values, at, identity, combine);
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

}  // namespace detail

/// Sets out[i] to the product of at(p, k) over the prime powers p^k that exactly divide start + i, in T's own
/// arithmetic. `at` is called from many threads at once.
template <class T, class AtPrimePower>
void fill_multiplicative(const AtPrimePower& at, std::uint64_t start, std::span<T> out,
                         const Options& options = {}) {
  detail::fill_folded(at, start, out, options, T(1), std::multiplies<>());
}

/// The same with the sum.
template <class T, class AtPrimePower>
void fill_additive(const AtPrimePower& at, std::uint64_t start, std::span<T> out, const Options& options = {}) {
  detail::fill_folded(at, start, out, options, T(0), std::plus<>());
}

/// Least prime factors up to a limit below 2^32, a byte a number, which factor any n within it in O(log n).
class SIEVEKIT_API LeastFactorTable {
 public:
  explicit LeastFactorTable(std::uint64_t limit, const Options& options = {});

  [[nodiscard]] std::uint64_t limit() const { return limit_; }

  /// For n from 1 to the limit. 1 has the least factor 1, and no factors.
  [[nodiscard]] std::uint64_t least_factor(std::uint64_t n) const;
  [[nodiscard]] std::vector<std::uint64_t> factor(std::uint64_t n) const;

 private:
  std::uint64_t limit_;
  std::vector<std::uint16_t> odd_;  // for 2i + 1; 0 where that is its own least factor
};

}  // namespace sievekit
