// Adds up the reciprocals of the twin primes, which tend to Brun's constant.
#include <iostream>
#include <sievekit/patterns.hpp>

int main() {
  try {
    double sum = 0;
    sievekit::for_each_match_block(sievekit::Pattern::tuplet(2), 0, 1'000'000'000, [&](auto members) {
      for (const auto prime : members) sum += 1 / static_cast<double>(prime);
    });
    std::cout << sum << '\n';
  } catch (const sievekit::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
