// Single numbers, and a caller's own function against the linear sieve that the caller would otherwise write.
#include <memory>
#include <random>

#include "sievekit/factors.hpp"
#include "sievekit/primes.hpp"
#include "suites.hpp"

namespace sievekit::bench {
namespace {

void textbook_totients(std::vector<std::uint32_t>& phi) {
  std::vector<std::uint32_t> found;
  std::ranges::fill(phi, 0);
  phi[1] = 1;
  for (std::uint32_t i = 2; i < phi.size(); ++i) {
    if (phi[i] == 0) {
      phi[i] = i - 1;
      found.push_back(i);
    }
    for (const std::uint32_t p : found) {
      if (u64{p} * i >= phi.size()) break;
      phi[u64{p} * i] = phi[i] * (i % p == 0 ? p : p - 1);
      if (i % p == 0) break;
    }
  }
}

std::uint32_t totient_at(u64 p, unsigned k) {
  u64 value = p - 1;
  while (--k != 0) value *= p;
  return static_cast<std::uint32_t>(value);
}

}  // namespace

void add_numbers() {
  std::mt19937_64 random(1);  // NOLINT(cert-*): repeatable on purpose
  std::vector<u64> any(200'000);
  std::vector<u64> products(2000);
  for (u64& n : any) n = random();
  for (u64& n : products) n = prev_prime(random() >> 32 | 1U << 31) * prev_prime(random() >> 32 | 1U << 31);
  add("numbers/is_prime of random numbers", any.size(),
      [=] { return static_cast<u64>(std::ranges::count_if(any, [](u64 n) { return is_prime(n); })); });
  const auto add_factoring = [](const char* name, const std::vector<u64>& numbers) {
    add(name, numbers.size(), [=] {
      u64 sum = 0;
      for (const u64 n : numbers) sum += factor(n).back();
      return sum;
    });
  };
  add_factoring("numbers/factor random numbers", {any.begin(), any.begin() + 20'000});
  add_factoring("numbers/factor products of two 32-bit primes", products);

  constexpr u64 kSize = 100'000'000;
  const auto table = std::make_shared<std::vector<std::uint32_t>>();
  add("numbers/phi by the textbook", kSize, [=] {
    table->resize(kSize);
    textbook_totients(*table);
    return u64{table->back()};
  });
  add("numbers/phi by fill_multiplicative", kSize, [=] {
    table->resize(kSize);
    fill_multiplicative([](u64 p, unsigned k) { return totient_at(p, k); }, 1, std::span(*table),
                        {.threads = 1});
    return u64{table->back()};
  });
}

}  // namespace sievekit::bench
