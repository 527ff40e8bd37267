#include "sieve/linear/products.hpp"

#include <array>
#include <bit>
#include <numeric>

#include "base/array.hpp"
#include "base/estimates.hpp"

namespace sievekit::detail::inline sieve_layer {

constexpr u64 kWordWidth = RankedWord::kWidth;

PrimeTable::PrimeTable(u64 capacity)
    : words_(capacity / kWordWidth + 1), primes_(max_primes({0, capacity}) + kOverrun) {
  words_[0] = {0, 3};
}

u64 PrimeTable::bytes(u64 capacity) {
  return allocated_size(sizeof(RankedWord) * (capacity / kWordWidth + 1)) +
         allocated_size(4 * (max_primes({0, capacity}) + kOverrun));
}

Segment PrimeTable::copy(Range range, u8* bits) const {
  const u64 first = range.first / 30;
  for (u64 byte = first; byte <= range.last / 30; ++byte)
    bits[byte - first] = static_cast<u8>(words_[byte / 4].bits >> (byte % 4 * 8));
  return {range, bits};
}

void PrimeTable::store(const Segment& segment) {
  const u64 first_word = ceil_div(segment.range().first, kWordWidth);
  for (u64 word = first_word; word <= segment.range().last / kWordWidth; ++word) words_[word].bits = 0;
  u64 byte = segment.range().first / 30;
  for (const u32 bits : segment.bits()) {
    (byte / 4 < first_word ? seam_ : words_[byte / 4].bits) |= bits << (byte % 4 * 8);
    ++byte;
  }
}

void PrimeTable::raise_limit(u64 limit) {
  words_[limit_ / kWordWidth].bits |= seam_;
  seam_ = 0;
  for (u64 word = limit_ / kWordWidth; word < limit / kWordWidth; ++word)
    words_[word + 1].before = words_[word].before + static_cast<u32>(std::popcount(words_[word].bits));
  limit_ = limit;
  count_ = rank(limit);
  std::fill_n(&primes_[count_], kOverrun, 0);  // vector loads run past the end
}

void PrimeTable::list(const Kernels& kernels, Range range) {
  const Buffer<u8> bits(Segment::bytes_for(range));
  copy(range, bits.data()).copy_to(kernels, &primes_[rank(range.first - 1)]);
}

Products::Products(const PrimeTable& table, u64 n) : table_(table) {
  add_multiples(1, 0, n);

  // Nearly ascending is enough to make the runs' lengths predictable and their reads neighbours: one counting
  // pass by the leading bits.
  const auto bucket = [](Cofactor c) {
    return (std::bit_cast<u32>(static_cast<float>(c.m)) >> 15) - (127 << 8);
  };
  Array<u32> starts(33 * 256 + 1);
  for (const Cofactor cofactor : cofactors_) ++starts[bucket(cofactor) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Array<Cofactor> ordered(cofactors_.size());
  for (const Cofactor cofactor : cofactors_) ordered[starts[bucket(cofactor)]++] = cofactor;
  cofactors_ = std::move(ordered);
}

// Fitted to the counts up to 2^33, with room for the copy that orders them.
u64 Products::bytes(u64 n) { return sizeof(Cofactor) * saturating_cast(3 * std::pow(real(n), 0.6)); }

void Products::add_multiples(u64 m, size_t first_prime, u64 n) {
  const auto primes = table_.primes();
  for (size_t i = first_prime; i < primes.size() && u128{m} * primes[i] * primes[i] <= n; ++i) {
    cofactors_.push_back({static_cast<u32>(m * primes[i]), primes[i]});
    add_multiples(m * primes[i], i, n);
  }
}

void Products::for_each_run(const Kernels& kernels, Range range,
                            FunctionRef<void(std::span<const ProductRun>)> visit) const {
  std::array<u32, kCofactorBatch> indices;
  std::array<ProductRun, kCofactorBatch> runs;
  for (size_t first = 0; first < cofactors_.size(); first += kCofactorBatch) {
    const auto batch =
        std::span(cofactors_).subspan(first, std::min(kCofactorBatch, cofactors_.size() - first));
    const size_t count = kernels.find_runs(table_.words_.data(), table_.primes_.data(), batch, range.first,
                                           range.last, runs.data(), indices.data());
    visit({runs.data(), count});
  }
}

}  // namespace sievekit::detail::inline sieve_layer
