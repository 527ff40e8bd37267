// Every variant of the registry by size and threads, and the ways of taking its primes.
#include "sieve/registry.hpp"
#include "sievekit/iterator.hpp"
#include "sievekit/primes.hpp"
#include "suites.hpp"

namespace sievekit::bench {

void add_sieves() {
  for (const Variant& variant : variants()) {
    for (const unsigned threads : variant.reach == Reach::classic ? std::vector{1U} : thread_counts()) {
      const Options options{.threads = threads, .algorithm = variant.name};
      for (int exponent = 6; exponent <= (variant.reach >= Reach::planes ? 10 : 9); ++exponent) {
        const u64 stop = power_of_ten(exponent);
        add("count/" + options.algorithm + "/" + label(exponent, threads), stop,
            [=] { return sievekit::count_primes(0, stop, options); });
      }
      for (int exponent = 12; exponent <= 18 && variant.reach >= Reach::planes; exponent += 2) {
        const u64 start = power_of_ten(exponent);
        add("window/" + options.algorithm + "/" + label(exponent, threads), power_of_ten(9),
            [=] { return sievekit::count_primes(start, start + power_of_ten(9), options); });
      }
    }
  }
  for (const unsigned threads : thread_counts()) {
    add("iterate/sievekit/" + label(10, threads), power_of_ten(10), [threads] {
      u64 sum = 0;
      for (const u64 prime : PrimeRange(0, power_of_ten(10), {.threads = threads})) sum += prime;
      return sum;
    });
    add("vector/sievekit/2e9/threads:" + std::to_string(threads), 2 * power_of_ten(9),
        [threads] { return primes(0, 2 * power_of_ten(9), {.threads = threads}).back(); });
  }
}

}  // namespace sievekit::bench
