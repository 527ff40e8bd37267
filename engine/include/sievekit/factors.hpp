// Factorisations in bulk, and the functions that follow from them.
#pragma once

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

template <class T, class AtPrimePower, class Combine>
void fill_folded(const AtPrimePower& at, std::uint64_t start, std::span<T> out, const Options& options,
                 const T& identity, const Combine& combine) {
  if (out.empty()) return;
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
  for_each_factor_block_unordered(start, last_of(start, out.size()), visit, options);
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
