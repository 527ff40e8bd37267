#include "primes/formula/tallies.hpp"

namespace sievekit::detail::inline primes_layer {

void Sums::tally(std::span<const u64> words, u64 origin) {
  bits_ = {words.data(), nullptr, origin};
  Running* const before = before_.room(words.size());
  Running running;
  std::array<WordTally, 256> tallies;
  for (size_t first = 0; first < words.size(); first += tallies.size()) {
    const size_t count = std::min(tallies.size(), words.size() - first);
    kernels_.tally_words(words.subspan(first, count), tallies.data());
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) {
      before[first + i] = running;
      running = running.with(first + i, tallies[i]);
    }
  }
  all_ = running;
}

Sums::Running Sums::running_up_to(u64 n) const {
  const u64 word = (n - bits_.origin) / RankedBits::kWidth;
  const u64 offset = (n - bits_.origin) % RankedBits::kWidth;
  return before_[word].with(word, tally_of(bits_.words[word] & kBitsUpTo[offset]));
}

u128 Sums::weigh(std::span<const u64> words, u64 origin, u64 n) {
  const u64 whole = (n - origin) / RankedBits::kWidth;
  Running running;
  for (u64 word = 0; word < whole; ++word) running = running.with(word, tally_of(words[word]));
  running = running.with(whole, tally_of(words[whole] & kBitsUpTo[(n - origin) % RankedBits::kWidth]));
  return u128{origin} * running.count + running.offsets;
}

u128 Sums::up_to(u64 n, u64 period) const {
  const u128 periods = n / period;
  const Running rest = running_up_to(n % period);
  const u128 of_whole_periods = periods * total() + periods * (periods - 1) / 2 * period * all_.count;
  return of_whole_periods + periods * period * rest.count + rest.offsets;
}

// A divisor is below 2^28 and a count below 2^26, so the weighted counts of a batch fit 63 bits.
Part<u128> Sums::leaves(u64 n, Divisors divisors, const i16* least, u32 prime) const {
  std::array<u32, Divisors::kBatch> indices;
  std::array<u64, Divisors::kBatch> words;
  std::array<WordTally, Divisors::kBatch> tallies;
  Part<u128> part;
  for (size_t first = 0; first < divisors.count; first += Divisors::kBatch) {
    const Divisors batch = divisors.batch_from(first);
    const size_t padded = round_up(batch.count, 8);
    std::fill_n(&words[padded - 8], 8, 0);
    kernels_.find_leaves(bits_, n, batch, indices.data(), words.data());
    kernels_.tally_words({words.data(), padded}, tallies.data());

    i64 weights = 0;
    i64 counts = 0;
    i128 offsets = 0;
    for (size_t i = 0; i < batch.count; ++i) {
      i64 weight = batch.values[i];
      if (least != nullptr) weight *= i64{least[first + i] > i64{prime}} - i64{least[first + i] < -i64{prime}};
      const Running leaf = before_[indices[i]].with(indices[i], tallies[i]);
      weights += weight;
      counts += weight * static_cast<i64>(leaf.count);
      offsets += i128{weight} * static_cast<i64>(leaf.offsets);
    }
    part.total += static_cast<u128>(i128{counts} * bits_.origin + offsets);
    part.weight += static_cast<u128>(weights);
  }
  return part;
}

}  // namespace sievekit::detail::inline primes_layer
