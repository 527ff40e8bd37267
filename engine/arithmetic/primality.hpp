// Primality for the engine's own use, in either width.
#pragma once

#include <optional>

#include "base/range.hpp"
#include "kernels/kernels.hpp"

namespace sievekit::detail::inline arithmetic_layer {

inline size_t keep_primes(const Kernels& kernels, std::span<u64> candidates) {
  return kernels.keep_primes(candidates);
}
inline size_t keep_primes(const Kernels& kernels, std::span<u128> candidates) {
  return kernels.keep_wide_primes(candidates);
}

inline size_t keep_probable_primes(const Kernels& kernels, std::span<u64> candidates) {
  return kernels.keep_probable_primes(candidates);
}

inline size_t keep_probable_primes(const Kernels& kernels, std::span<u128> candidates) {
  return kernels.keep_wide_probable_primes(candidates);
}

// The least and the greatest prime of a range, by testing its numbers one after another.
std::optional<u128> first_prime_in(WideRange range);
std::optional<u128> last_prime_in(WideRange range);

// One of three names for a method, by the test that its largest number takes (see kernels/primality/tests.hpp).
struct NamesByTest {
  const char* below_two_words;
  const char* with_thirteen_bases;
  const char* with_baillie_psw;

  [[nodiscard]] const char* for_numbers_up_to(u128 largest) const {
    return largest <= kMax64          ? below_two_words
           : largest < kFirstUnproved ? with_thirteen_bases
                                      : with_baillie_psw;
  }
};

}  // namespace sievekit::detail::inline arithmetic_layer
