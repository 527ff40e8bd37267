#include "primes/formula/hard_primes.hpp"

namespace sievekit::detail::inline primes_layer {
namespace {

// Up to here a prime has a multiple in every 32 bytes, so a pass of vectors is quicker than a store for each.
constexpr u32 kMaxPatternPrime = 256;

}  // namespace

Array<HardPrime> HardPrime::all_for(const LeafTables& tables) {
  const Divisors primes = tables.primes_in({kLastPeriodicPrime + 1, last_hard_prime(tables.x, tables.y, 0)});
  Array<HardPrime> all;
  all.reserve(primes.count);
  for (const u32 prime : std::span(primes.values, primes.count)) all.emplace_back(tables.x, tables.y, prime);
  return all;
}

HardPrime::HardPrime(u64 x, u64 y, u32 prime)
    : prime_(prime),
      dividend_(x / prime),
      factors_{std::max<u64>(prime, y / prime) + 1, last_hard_factor(x, y, prime)} {
  if (prime <= kMaxPatternPrime) pattern_.assign(prime + sizeof(u64) * RankedBits::kWordsAtOnce, 0xFF);
  for (size_t j = 0; j < 8; ++j) {
    const u32 multiple = prime * kResidues30[j];
    turn_.offsets[j] = multiple / 30;
    turn_.residues[j] = static_cast<u8>(multiple % 30);
    turn_.masks[j] = static_cast<u8>(~kMask30[multiple % 30]);
    for (size_t byte = turn_.offsets[j]; byte < pattern_.size(); byte += prime)
      pattern_[byte] &= turn_.masks[j];
  }
}

void HardPrime::cross_off(const Kernels& kernels, const MarginedBits& bits) const {
  if (pattern_.empty()) return cross_off_each(bits, [](i64, u32, bool) {});
  kernels.and_repeating(bits.words, pattern_.data(), prime_, static_cast<u32>(bits.first_byte % prime_));
}

}  // namespace sievekit::detail::inline primes_layer
