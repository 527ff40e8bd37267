#include "primes/prime_map.hpp"

#include "base/estimates.hpp"
#include "primes/formula/leaf_tables.hpp"
#include "primes/sieve_run.hpp"

namespace sievekit::detail::inline primes_layer {
namespace {

constexpr u64 kWordWidth = RankedBits::kWidth;

// For numbers below 7, where the bitmap lacks the primes.
constexpr std::array<u8, 7> kBitlessUpTo{0, 0, 1, 2, 2, 3, 3};
constexpr std::array<u8, 7> kNextPrime{2, 2, 3, 5, 5, 7, 7};
constexpr std::array<u8, 8> kPreviousPrime{0, 0, 0, 2, 3, 3, 5, 5};

u64 bitless_up_to(u64 n) { return kBitlessUpTo[std::min<u64>(n, kBitlessUpTo.size() - 1)]; }

size_t words_in(Range range) { return words_for(saturating_mul(30, Segment::bytes_for(range))); }

u64 bytes_of(Range range) { return words_in(range) * (sizeof(u64) + Counts::kBytesPerWord); }

}  // namespace

// The sieve gets as much again, and a little for a short range. Only the cheapest can make do with that.
bool PrimeMap::is_possible(Job& job, Range range) {
  const u64 bytes = Footprint{2 * bytes_of(range) + kMiB}.total(1);
  return takes_cheapest_sieve(job) && max_primes(range) <= kMax32 && job.allowance().fits(bytes);
}

PrimeMap::PrimeMap(Job& job, Range range) : counts_(job.kernels()) {
  SieveRun sieve(job, {.range = range, .memory = {bytes_of(range)}});
  const std::span words(words_.room(words_in(range)), words_in(range));
  std::ranges::fill(words.last(RankedBits::kWordsAtOnce), 0);
  segment_ = sieve.into_bitmap(reinterpret_cast<u8*>(words.data()));
  counts_.tally(words, segment_.origin());
}

u64 PrimeMap::count_up_to(u64 n) const {
  return counts_.up_to(n) + bitless_up_to(n) - bitless_up_to(saturating_sub(segment_.range().first, 1));
}

u64 PrimeMap::next(u64 n) const {
  if (n < kNextPrime.size()) return kNextPrime[n];
  const u64 offset = n - segment_.origin();
  size_t word = offset / kWordWidth;
  u64 bits = words_[word] & ~kBitsUpTo[offset % kWordWidth];
  while (bits == 0) bits = words_[++word];
  return number_at(word, std::countr_zero(bits));
}

u64 PrimeMap::prev(u64 n) const {
  if (n < kPreviousPrime.size()) return kPreviousPrime[n];
  const u64 offset = n - 1 - segment_.origin();
  size_t word = offset / kWordWidth;
  u64 bits = words_[word] & kBitsUpTo[offset % kWordWidth];
  while (bits == 0) bits = words_[--word];
  return number_at(word, bit_length(bits) - 1);
}

u64 PrimeMap::number_at(size_t word, int bit) const {
  return segment_.origin() + word * kWordWidth + number_at_bit(bit);
}

}  // namespace sievekit::detail::inline primes_layer
