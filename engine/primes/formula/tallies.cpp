#include "primes/formula/tallies.hpp"

namespace sievekit::detail {
namespace {

// For each byte of a word and each value of it: the number of its bits << 16, and the sum of their offsets.
constexpr auto kByteTallies = [] {
  std::array<std::array<u32, 256>, 8> table{};
  for (u32 byte = 0; byte < 8; ++byte) {
    for (u32 bits = 1; bits < 256; ++bits)
      table[byte][bits] =
          table[byte][bits & (bits - 1)] + (1U << 16) + 30 * byte + kResidues30[std::countr_zero(bits)];
  }
  return table;
}();

// The count of a word's numbers, and the sum of their offsets from the bitmap's origin.
std::pair<u64, u64> tally_word(u64 bits, u64 word) {
  u64 sum = 0;
  for (size_t byte = 0; byte < 8; ++byte) sum += kByteTallies[byte][bits >> 8 * byte & 255];
  return {sum >> 16, (sum & 0xFFFF) + (sum >> 16) * word * RankedBits::kWidth};
}

}  // namespace

void Sums::tally(std::span<const u64> words, u64 origin) {
  counts_.tally(words, origin);
  u64* const before = before_.room(words.size());
  u64 offsets = 0;
  for (size_t word = 0; word < words.size(); ++word) {
    before[word] = offsets;
    offsets += tally_word(words[word], word).second;
  }
  total_ = u128{origin} * counts_.total() + offsets;
}

u128 Sums::up_to(u64 n) const {
  const RankedBits& bits = counts_.bits();
  const u64 word = (n - bits.origin) / RankedBits::kWidth;
  const auto [count, offsets] =
      tally_word(bits.words[word] & kBitsUpTo[(n - bits.origin) % RankedBits::kWidth], word);
  return u128{bits.origin} * (bits.before[word] + count) + before_[word] + offsets;
}

u128 Sums::up_to(u64 n, u64 period) const {
  const u128 periods = n / period;
  return periods * total_ + periods * (periods - 1) / 2 * period * counts_.total() +
         periods * period * counts_.up_to(n % period) + up_to(n % period);
}

Part<u128> Sums::leaves(u64 n, Divisors divisors, const i16* least, u32 prime) const {
  Part<u128> part;
  for (size_t i = 0; i < divisors.count; ++i) {
    if (least != nullptr && static_cast<u32>(std::abs(least[i])) <= prime) continue;
    const u128 divisor = divisors.values[i];
    part.add({up_to(n / divisors.values[i]), 1}, least != nullptr && least[i] < 0 ? 0 - divisor : divisor);
  }
  return part;
}

}  // namespace sievekit::detail
