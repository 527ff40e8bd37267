#include "sieve/linear/products.hpp"

#include <array>
#include <bit>
#include <numeric>

#include "base/estimates.hpp"
#include "kernels/target.hpp"

namespace sievekit::detail {
namespace {

constexpr u64 kWordWidth = 120;
constexpr size_t kBatch = 256;

// The bits of a word that stand for offsets up to each one.
constexpr auto kUpTo = [] {
  std::array<u32, kWordWidth> masks{};
  u32 mask = 0;
  for (size_t offset = 0; offset < kWordWidth; ++offset)
    masks[offset] = mask |= u32{kMask30[offset % 30]} << (offset / 30 * 8);
  return masks;
}();

u32 count_ones(u32 bits) { return static_cast<u32>(std::popcount(bits)); }

// Lists the i for which low[i] < high[i], and returns how many there are. Both arrays are a whole batch, zero
// past `size`.
size_t keep_rising(const u32* low, const u32* high, u32* indices, size_t size) {
  std::array<u8, kBatch> rises;
  for (size_t i = 0; i < kBatch; ++i) rises[i] = static_cast<u8>(low[i] < high[i]);
  size_t count = 0;
  for (u32 first = 0; first < size; first += 8) {
    u64 eight = 0;
    std::memcpy(&eight, &rises[first], sizeof eight);
    if (eight == 0) continue;
    for (u32 i = 0; i < 8; ++i, eight >>= 8) {
      indices[count] = first + i;
      count += eight & 1U;
    }
  }
  return count;
}

}  // namespace

PrimeTable::PrimeTable(u64 capacity)
    : words_(capacity / kWordWidth + 1), primes_(most_primes({0, capacity}) + kOverrun) {
  words_[0] = {0, 3};
}

u64 PrimeTable::bytes(u64 capacity) {
  return allocated_size(sizeof(Word) * (capacity / kWordWidth + 1)) +
         allocated_size(4 * (most_primes({0, capacity}) + kOverrun));
}

u32 PrimeTable::rank(u64 n) const {
  if (n < 5) return n < 2 ? 0 : n < 3 ? 1 : 2;
  const Word word = words_[n / kWordWidth];
  return word.before + count_ones(word.bits & kUpTo[n % kWordWidth]);
}

Segment PrimeTable::copy(Range range, u8* bits) const {
  const u64 first = range.first / 30;
  for (u64 byte = first; byte <= range.last / 30; ++byte)
    bits[byte - first] = static_cast<u8>(words_[byte / 4].bits >> (byte % 4 * 8));
  return {range, bits};
}

void PrimeTable::extend(Job& job, unsigned lanes, u64 last, u64 piece_width,
                        FunctionRef<Segment(Range, unsigned)> sieve) {
  const Range range{limit_ + 1, last};
  const Pieces pieces(range, round_up(piece_width, kWordWidth), kWordWidth);
  u32 seam = 0;  // new bits of the word that the table ends in, which the lanes are still reading
  job.for_each(pieces.count(), lanes, [&](u64 index, unsigned lane) {
    const Range piece = pieces[index];
    for (u64 word = ceil_div(piece.first, kWordWidth); word <= piece.last / kWordWidth; ++word)
      words_[word].bits = 0;
    u64 byte = piece.first / 30;
    std::span<const u8> bytes = sieve(piece, lane).bits();
    for (; !bytes.empty() && byte / 4 < ceil_div(piece.first, kWordWidth); bytes = bytes.subspan(1))
      seam |= u32{bytes.front()} << (byte++ % 4 * 8);
    for (const u32 bits : bytes) {
      words_[byte / 4].bits |= bits << (byte % 4 * 8);
      ++byte;
    }
  });
  words_[limit_ / kWordWidth].bits |= seam;
  for (u64 word = limit_ / kWordWidth; word < last / kWordWidth; ++word) {
    words_[word + 1].before = words_[word].before + count_ones(words_[word].bits);
  }
  limit_ = last;
  count_ = rank(last);

  const Pieces runs(range, 30 * std::min<u64>(kSegmentBytes, 32 * kKiB), 30);
  job.for_each(runs.count(), lanes, [&](u64 index, unsigned /*lane*/) {
    std::array<u8, 32 * kKiB> bits;
    u32* out = &primes_[rank(runs[index].first - 1)];
    copy(runs[index], bits.data()).visit(job.kernels(), [&](std::span<const u64> run) {
      out = std::transform(run.begin(), run.end(), out, [](u64 prime) { return static_cast<u32>(prime); });
    });
  });
  std::fill_n(&primes_[count_], kOverrun, 0);  // vector loads run past the end
}

Products::Products(const PrimeTable& table, u32 least, u64 n) : table_(table) {
  if (n >= u64{least} * least) add_multiples(1, table.rank(least - 1), n);

  // Nearly ascending is enough to make the runs' lengths predictable and their reads neighbours: one counting
  // pass by the leading bits.
  const auto bucket = [](Cofactor c) {
    return (std::bit_cast<u32>(static_cast<float>(c.m)) >> 15) - (127 << 8);
  };
  std::vector<u32> starts(33 * 256 + 1);
  for (const Cofactor cofactor : cofactors_) ++starts[bucket(cofactor) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Cofactor> ordered(cofactors_.size());
  for (const Cofactor cofactor : cofactors_) ordered[starts[bucket(cofactor)]++] = cofactor;
  cofactors_ = std::move(ordered);
}

// Fitted to the counts up to each variant's limit, with room for the copy that orders them.
u64 Products::bytes(u32 least, u64 n) {
  return sizeof(Cofactor) * saturating_cast((least == 2 ? 3 : 0.3) * std::pow(real(n), 0.6));
}

void Products::add_multiples(u64 m, size_t first_prime, u64 n) {
  const auto primes = table_.primes();
  for (size_t i = first_prime; i < primes.size() && u128{m} * primes[i] * primes[i] <= n; ++i) {
    cofactors_.push_back({static_cast<u32>(m * primes[i]), primes[i]});
    add_multiples(m * primes[i], i, n);
  }
}

// In separate passes, none of which has a branch or a store that waits for a load from the table.
size_t Products::find_runs(Range range, size_t first, size_t size, ProductRun* runs, u32* indices) const {
  const double below =
      real(saturating_sub(range.first, 1)) + 0.5;  // the half keeps a quotient clear of rounding
  const double last = real(range.last) + 0.5;
  const auto floor = [](double x) {
    return static_cast<u32>(std::bit_cast<u64>(x - 0.5 + 0x1.8p52));
  };  // x is not whole
  const Cofactor* const batch = &cofactors_[first];
  std::array<u32, kBatch> low{};
  std::array<u32, kBatch> high{};
  for (size_t i = 0; i < size; ++i) {
    const double reciprocal =
        1 / (static_cast<i32>(batch[i].m - 0x80000000U) + 0x1p31);  // a signed conversion vectorises
    low[i] = std::max(floor(below * reciprocal), batch[i].largest - 1);
    high[i] = floor(last * reciprocal);
  }
  const size_t count = keep_rising(low.data(), high.data(), indices, size);
  const u32* const primes = table_.primes().data();
  for (size_t i = 0; i < count; ++i) {
    const u32 at = indices[i];
    const u32 begin = table_.rank(low[at]);
    runs[i] = {primes + begin, table_.rank(high[at]) - begin, batch[at].m};
    indices[i] = static_cast<u32>(first + at);
    __builtin_prefetch(primes + begin, 0, 2);  // beyond 1e9 the primes outgrow the caches
  }
  return count;
}

void Products::for_each_run(const Kernels& kernels, Range range,
                            FunctionRef<void(std::span<const ProductRun>, const u32*)> visit) const {
  std::array<u32, kBatch> indices;
  std::array<ProductRun, kBatch> runs;
  for (size_t first = 0; first < cofactors_.size(); first += kBatch) {
    const size_t size = std::min(kBatch, cofactors_.size() - first);
    const size_t count =
        run_for(kernels, [&] { return find_runs(range, first, size, runs.data(), indices.data()); });
    visit({runs.data(), count}, indices.data());
  }
}

}  // namespace sievekit::detail
