// libprimesieve on the same jobs, where it is installed.
#include "suites.hpp"

#ifdef SIEVEKIT_HAVE_PRIMESIEVE
#include <primesieve.hpp>
#endif

namespace sievekit::bench {

void add_rival() {
#ifdef SIEVEKIT_HAVE_PRIMESIEVE
  for (const unsigned threads : thread_counts()) {
    const auto add_count = [threads](const std::string& name, u64 start, u64 width) {
      add(name, width, [=] {
        primesieve::set_num_threads(static_cast<int>(threads));
        return primesieve::count_primes(start, start + width);
      });
    };
    for (int exponent = 6; exponent <= 10; ++exponent)
      add_count("count/primesieve/" + label(exponent, threads), 0, power_of_ten(exponent));
    for (int exponent = 12; exponent <= 18; exponent += 2) {
      add_count("window/primesieve/" + label(exponent, threads), power_of_ten(exponent), power_of_ten(9));
    }
  }
  add("iterate/primesieve/" + label(10, 1), power_of_ten(10), [stop = power_of_ten(10)] {
    primesieve::iterator cursor(0, stop);
    u64 sum = 0;
    for (u64 prime = cursor.next_prime(); prime <= stop; prime = cursor.next_prime()) sum += prime;
    return sum;
  });
  add("vector/primesieve/2e9/threads:1", 2 * power_of_ten(9), [] {
    std::vector<u64> primes;
    primesieve::generate_primes(2 * power_of_ten(9), &primes);
    return primes.back();
  });
#endif
}

}  // namespace sievekit::bench
