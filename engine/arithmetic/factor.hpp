#pragma once

#include <array>
#include <span>

#include "kernels/types.hpp"

namespace sievekit::detail {

// Prime factors, ascending and with repeats.
class Factors {
 public:
  void add(u64 prime) {
    size_t at = count_++;
    for (; at > 0 && primes_[at - 1] > prime; --at) primes_[at] = primes_[at - 1];
    primes_[at] = prime;
  }

  [[nodiscard]] std::span<const u64> span() const { return {primes_.data(), count_}; }

  // Calls visit(p, k, p^k) for each prime that divides the number exactly k times.
  template <class Visit>
  void for_each_power(const Visit& visit) const {
    for (size_t at = 0; at < count_;) {
      const u64 prime = primes_[at];
      u32 exponent = 0;
      u64 power = 1;
      for (; at < count_ && primes_[at] == prime; ++at, ++exponent) power *= prime;
      visit(prime, exponent, power);
    }
  }

 private:
  std::array<u64, 64> primes_;
  size_t count_ = 0;
};

// 0 and 1 have none.
Factors factorize(u64 n);

}  // namespace sievekit::detail
