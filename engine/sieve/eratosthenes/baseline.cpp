// The sieve of Eratosthenes as textbooks give it. O(n log log n) time, a byte a number.
#include "sieve/classic.hpp"

namespace sievekit::detail::inline sieve_layer {
namespace {

struct Eratosthenes {
  template <class T>
  static void run(Job& job, u64 n, std::vector<T>& primes) {
    std::vector<char> flags(n + 1);
    in_classic_steps(job, n, [n, composite = flags.data(), &primes](u64 first, u64 last) {
      const u64 limit = n;
      char* const flag = composite;
      for (u64 i = first; i <= last; ++i) {
        if (flag[i] != 0) continue;
        primes.push_back(static_cast<T>(i));
        for (u64 j = 2 * i; j <= limit; j += i) flag[j] = 1;
      }
    });
  }
};

}  // namespace

const Variant kEratosthenesBaseline = classic_variant<PrimeArray<Eratosthenes>>(
    "eratosthenes-baseline", "the classic program: a byte a number, one thread");

}  // namespace sievekit::detail::inline sieve_layer
