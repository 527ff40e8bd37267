#pragma once

#include <array>
#include <span>

#include "kernels/types.hpp"

namespace sievekit::detail::inline arithmetic_layer {

// Prime factors, ascending and with repeats.
template <class Word>
class BasicFactors {
 public:
  void add(Word prime) {
    size_t at = count_++;
    for (; at > 0 && primes_[at - 1] > prime; --at) primes_[at] = primes_[at - 1];
    primes_[at] = prime;
  }

  [[nodiscard]] std::span<const Word> span() const { return {primes_.data(), count_}; }

  // Calls visit(p, k, p^k) for each prime that divides the number exactly k times.
  template <class Visit>
  void for_each_power(const Visit& visit) const {
    for (size_t at = 0; at < count_;) {
      const Word prime = primes_[at];
      u32 exponent = 0;
      Word power = 1;
      for (; at < count_ && primes_[at] == prime; ++at, ++exponent) power *= prime;
      visit(prime, exponent, power);
    }
  }

 private:
  std::array<Word, 8 * sizeof(Word)> primes_;
  size_t count_ = 0;
};

using Factors = BasicFactors<u64>;

// 0 and 1 have none.
Factors factorize(u64 n);
BasicFactors<u128> factorize_wide(u128 n);

}  // namespace sievekit::detail::inline arithmetic_layer
