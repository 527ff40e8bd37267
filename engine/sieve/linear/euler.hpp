// Euler's linear sieve as textbooks give it, after Gries and Misra (1978): each composite is flagged once, as
// its least prime factor p times i. O(n) time, a byte a number.
#pragma once

#include "sieve/classic.hpp"

namespace sievekit::detail::inline sieve_layer {

// Calls on_prime(p) for each prime and on_product(i, p, p divides i) for each composite. T must hold n + 1.
template <class T, class OnPrime, class OnProduct>
void euler_sieve(Job& job, u64 n, std::vector<T>& primes, const OnPrime& on_prime,
                 const OnProduct& on_product) {
  std::vector<char> flags(n + 1);
  in_classic_steps(job, n, [&](u64 first, u64 last) {
    const u64 limit = n;
    char* const composite = flags.data();
    for (auto i = static_cast<T>(first); i <= last; ++i) {
      if (composite[i] == 0) {
        primes.push_back(i);
        on_prime(i);
      }
      for (const T p : primes) {
        const u64 product = u64{p} * i;  // below 2 * n: the previous prime, over half of p, did not pass n
        if (product > limit) break;
        const bool divides = i % p == 0;
        composite[product] = 1;
        on_product(i, p, divides);
        if (divides) break;
      }
    }
  });
}

}  // namespace sievekit::detail::inline sieve_layer
