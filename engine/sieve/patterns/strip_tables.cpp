#include "sieve/patterns/strip_tables.hpp"

#include "base/estimates.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"

namespace sievekit::detail::inline sieve_layer {

namespace {

// A batch and a strip each add a phase below the prime, and a strip is read from there.
constexpr u64 buffer_bytes(u64 prime) { return 2 * prime + sizeof(Strip); }

}  // namespace

std::vector<u32> search_primes(const SearchLayout& layout, u64 modulus) {
  std::vector<u32> primes;
  for (const u32 prime : small_primes({3, layout.sieving_limit})) {
    const bool is_in_wheel = prime < 64 && (layout.wheel_primes >> prime & 1U) != 0;
    if (!is_in_wheel && modulus % prime != 0) primes.push_back(prime);
  }
  assert(!primes.empty());
  primes.resize(round_up(primes.size(), kStripGroup), primes.back());
  return primes;
}

// The mean of the primes up to a limit is less than half of it.
u64 StripTables::bytes(u64 sieving_limit) {
  constexpr u64 kWordsPerPrime = 8;
  const u64 per_prime =
      buffer_bytes(sieving_limit / 2) + kMaxBatchStrips * sizeof(u16) + kWordsPerPrime * sizeof(u32);
  return (small_primes({0, sieving_limit}).size() + kStripGroup) * per_prime;
}

StripTables::StripTables(const Kernels& kernels, const Progression& shape, const SearchLayout& layout)
    : kernels_(kernels),
      shape_(shape),
      classes_(shape, layout.wheel_primes),
      primes_(search_primes(layout, shape.modulus)) {
  const u64 wheel = product_of(layout.wheel_primes);
  u64 table_bytes = 0;
  for (const u32 prime : primes_) table_bytes += buffer_bytes(prime);
  table_.reserve(table_bytes);
  for (const u32 prime : primes_) {
    const u64 rows_per_number = inverse_mod(wheel % prime * (shape.modulus % prime), prime);
    add_buffer(prime, rows_per_number);

    const u64 per_row = inverse_mod(8, prime);
    const u64 first_row = (shape.first_modulo(prime) * rows_per_number + prime - 1) % prime;
    before_zero_.push_back(static_cast<u32>(first_row * per_row % prime));
    u64 per_terms = shape.modulus % prime * rows_per_number * per_row % prime;
    for (Array<u32>& steps : per_terms_) {
      steps.push_back(static_cast<u32>(per_terms));
      per_terms = (per_terms << kPartBits) % prime;
    }
    per_strip_.push_back(sizeof(Strip) % prime);
  }

  const std::span<const u64> inner = classes_.inner();
  const Array<u32> zeros(primes_.size());
  Phases phases;
  strip_phases_.resize(inner.size() * primes_.size());
  for (size_t strip = 0; strip < inner.size(); ++strip) {
    add_terms(zeros, inner[strip], phases);
    for (size_t first = 0; first < primes_.size(); first += kStripGroup)
      std::copy_n(&phases.values[first], kStripGroup,
                  &strip_phases_[first * inner.size() + strip * kStripGroup]);
  }
}

void StripTables::add_buffer(u32 prime, u64 rows_per_number) {
  starts_.push_back(static_cast<u32>(table_.size()));
  table_.resize(table_.size() + buffer_bytes(prime), 0xFF);
  u8* const bytes = &table_[starts_.back()];
  for (size_t member = 0; member < shape_.offsets.size(); ++member) {
    const u64 first_bit = (prime - shape_.offset_modulo(member, prime)) * rows_per_number % prime;
    for (u64 bit = first_bit; bit < 8 * buffer_bytes(prime); bit += prime)
      bytes[bit / 8] &= static_cast<u8>(~(1U << bit % 8));
  }
}

void StripTables::add_times(const Array<u32>& steps, u64 times, const Array<u32>& base, Array<u32>& sum) const {
  assert(times >> kPartBits == 0);
  sum.resize(primes_.size());
  kernels_.shift_residue({primes_, steps.data()}, base.data(), static_cast<u32>(times), sum.data());
}

void StripTables::add_terms(const Array<u32>& base, u64 terms, Phases& sum) const {
  constexpr u64 kPartMask = (u64{1} << kPartBits) - 1;
  add_times(per_terms_[0], terms & kPartMask, base, sum.values);
  add_times(per_terms_[1], terms >> kPartBits & kPartMask, sum.values, sum.spare);
  add_times(per_terms_[2], terms >> 2 * kPartBits, sum.spare, sum.values);
}

void StripTables::find_phases(u64 term, Phases& phases) const {
  phases.values.resize(primes_.size());
  for (size_t i = 0; i < primes_.size(); ++i)
    phases.values[i] = static_cast<u32>((before_zero_[i] + term % primes_[i] * per_terms_[0][i]) % primes_[i]);
}

StripBatch StripTables::batch(const Phases& start, u64 distance, u64 strip, Phases& room) const {
  add_terms(start.values, distance, room);
  if (strip != 0) {
    add_times(per_strip_, strip, room.values, room.spare);
    room.values.swap(room.spare);
  }
  return {.table = table_.data(),
          .starts = starts_.data(),
          .phases = room.values.data(),
          .strip_phases = strip_phases_.data(),
          .groups = primes_.size() / kStripGroup,
          .strips = classes_.inner().size()};
}

}  // namespace sievekit::detail::inline sieve_layer
