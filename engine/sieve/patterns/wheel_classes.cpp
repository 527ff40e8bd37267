#include "sieve/patterns/wheel_classes.hpp"

#include <bit>

namespace sievekit::detail::inline sieve_layer {

namespace {

std::vector<u32> descending(PrimeSet primes) {
  std::vector<u32> listed;
  for (u32 prime = 64; prime-- > 2;) {
    if ((primes >> prime & 1U) != 0) listed.push_back(prime);
  }
  return listed;
}

// For each residue that the prime spares: the class that has it, and is 0 modulo the wheel's other primes.
std::vector<u64> values_of(const Progression& shape, u32 prime, u64 wheel) {
  const u64 others = wheel / prime;
  const u64 inverse = inverse_mod(others, prime);
  const u64 crossed = shape.crossed_terms(prime);
  std::vector<u64> values;
  for (u64 residue = 0; residue < prime; ++residue) {
    if ((crossed >> residue & 1U) == 0) values.push_back(residue * inverse % prime * others);
  }
  return values;
}

}  // namespace

u64 product_of(PrimeSet primes) {
  u64 product = 1;
  for (; primes != 0; primes &= primes - 1) product = saturating_mul(product, std::countr_zero(primes));
  return product;
}

// From each prime on, this takes those that still fit, and keeps the choice with the most inner classes.
ClassSplit::ClassSplit(const Progression& shape, PrimeSet wheel_primes) {
  const std::vector<u32> primes = descending(wheel_primes);
  std::vector<u64> spared;
  spared.reserve(primes.size());
  for (const u32 prime : primes) spared.push_back(prime - std::popcount(shape.crossed_terms(prime)));
  for (size_t first = 0; first < primes.size(); ++first) {
    u64 classes = 1;
    PrimeSet taken = 0;
    for (size_t i = first; i < primes.size(); ++i) {
      if (classes * spared[i] > kMaxBatchStrips) continue;
      classes *= spared[i];
      taken |= PrimeSet{1} << primes[i];
    }
    outer *= spared[first];
    if (classes <= inner) continue;
    inner = classes;
    inner_primes = taken;
  }
  outer /= inner;
}

WheelClasses::WheelClasses(const Progression& shape, PrimeSet wheel_primes) : wheel_(product_of(wheel_primes)) {
  const ClassSplit split(shape, wheel_primes);
  outer_count_ = split.outer;
  for (const u32 prime : descending(wheel_primes & ~split.inner_primes))
    outer_values_.push_back(values_of(shape, prime, wheel_));
  for (const u32 prime : descending(split.inner_primes)) {
    std::vector<u64> sums;
    for (const u64 value : values_of(shape, prime, wheel_)) {
      for (const u64 so_far : inner_) sums.push_back((so_far + value) % wheel_);
    }
    inner_ = std::move(sums);
  }
}

u64 WheelClasses::outer(u64 number) const {
  u64 sum = 0;
  for (const std::vector<u64>& values : outer_values_) {
    sum += values[number % values.size()];
    sum -= sum >= wheel_ ? wheel_ : 0;
    number /= values.size();
  }
  return sum;
}

}  // namespace sievekit::detail::inline sieve_layer
