#include "primes/formula/leaf_tables.hpp"

#include <numeric>

#include "base/array.hpp"
#include "base/estimates.hpp"
#include "parallel/executor.hpp"

namespace sievekit::detail::inline primes_layer {
namespace {

constexpr u64 kBoundGrowth = 6;
constexpr u64 kFactorBlock = u64{30} * 512;

// By Mertens's theorem, a share of about 0.53 / ln(bound) has no factor up to the bound. The primes are taken
// off.
u64 likely_composites(u64 y, u64 bound) {
  return saturating_cast(real(y) * (0.53 / std::log(real(bound)) - 1.03 / std::log(real(y))));
}

struct Composite {
  u32 m;
  i16 least;
};

// A sieve that collects each number's factors up to the square root. Any other factor is a single prime.
struct CompositeSieve {
  Array<int> products;  // of -p over those factors, or 0 if one is repeated
  Array<u16> least;
  Array<Composite> found;

  std::span<const Composite> keep_above(u64 bound) {
    size_t kept = 0;
    for (const Composite composite : found) {
      found[kept] = composite;
      kept += static_cast<u64>(std::abs(composite.least)) > bound ? 1 : 0;
    }
    found.resize(kept);
    return found;
  }

  void run(Range block) {
    products.assign(block.size(), 1);
    least.resize(block.size());
    const auto primes = small_primes({kLastPeriodicPrime + 1, isqrt(block.last)});
    for (auto prime = primes.rbegin(); prime != primes.rend(); ++prime) {
      const u64 p = *prime;
      for (u64 n = (std::max(ceil_div(block.first, p), u64{2}) | 1) * p; n <= block.last; n += 2 * p) {
        products[n - block.first] *= -static_cast<int>(p);
        least[n - block.first] = *prime;
      }
      for (u64 n = round_up(std::max(block.first, p), p * p); n <= block.last; n += p * p)
        products[n - block.first] = 0;
    }
    found.clear();
    const auto* const periodic = reinterpret_cast<const u8*>(periodic_bits().data());
    for (u64 base = block.first; base <= block.last; base += 30) {
      for (u32 bits = periodic[base % kPhiPeriod / 30]; bits != 0; bits &= bits - 1) {
        const u64 m = base + kResidues30[std::countr_zero(bits)];
        if (m > block.last) break;
        const int product = products[m - block.first];
        if (product == 0 || product == 1) continue;
        const bool is_positive = (product > 0) == (static_cast<u64>(std::abs(product)) == m);
        found.push_back(
            {static_cast<u32>(m), static_cast<i16>((is_positive ? 1 : -1) * least[m - block.first])});
      }
    }
  }
};

}  // namespace

std::span<const u64> periodic_bits() {
  static const Array<u64> words = [] {
    Array<u64> table(words_for(kPhiPeriod));
    u8* const bytes = reinterpret_cast<u8*>(table.data());
    std::fill_n(bytes, kPhiPeriod / 30, 0xFF);
    for (const u64 p : {7, 11, 13, 17}) {
      for (u64 n = p; n < kPhiPeriod; n += 2 * p) bytes[n / 30] &= static_cast<u8>(~kMask30[n % 30]);
    }
    return table;
  }();
  return words;
}

u64 LeafTables::likely_bytes(u64 y) {
  u64 bytes = (sizeof(u32) + sizeof(double)) * likely_max_primes({0, y}) + 12 * words_for(y + 1);
  for (u64 bound = kLastPeriodicPrime; bound * bound <= y; bound *= kBoundGrowth)
    bytes += (sizeof(u32) + sizeof(i16)) * likely_composites(y, bound);
  return bytes;
}

LeafTables::LeafTables(Job& job, u64 x_limit, u64 y_limit, unsigned workers)
    : x(x_limit),
      y(y_limit),
      primes_(primes_up_to(job, y, workers)),
      reciprocals_(primes_.size()),
      prime_bits_(words_for(y + 1)),
      counts_(job.kernels()) {
  for (u64 bound = kLastPeriodicPrime; composites_.empty() || bound * bound <= y; bound *= kBoundGrowth)
    composites_.push_back({bound});

  // Each block is sieved twice, to count its composites and then to put them in their places.
  const Partition blocks({0, y}, kFactorBlock);
  const Stage stage{"",
                    static_cast<unsigned>(std::min<u64>(workers, blocks.count())),
                    {},
                    {{"factor up to y", blocks.count()}}};
  PerWorker<CompositeSieve> sieves(stage.workers);
  Array<Array<size_t>> starts(composites_.size(), Array<size_t>(blocks.count() + 1));
  execute(job, stage, [&](const Task& task) {
    CompositeSieve& sieve = sieves.get(task.worker);
    sieve.run(blocks[task.index]);
    for (size_t i = 0; i < composites_.size(); ++i)
      starts[i][task.index + 1] = sieve.keep_above(composites_[i].bound).size();
  });
  for (size_t i = 0; i < composites_.size(); ++i) {
    std::partial_sum(starts[i].begin(), starts[i].end(), starts[i].begin());
    composites_[i].values.room(starts[i].back());
    composites_[i].least.room(starts[i].back());
  }
  execute(job, stage, [&](const Task& task) {
    const Range block = blocks[task.index];
    CompositeSieve& sieve = sieves.get(task.worker);
    sieve.run(block);
    for (size_t i = 0; i < composites_.size(); ++i) {
      size_t at = starts[i][task.index];
      for (const auto [m, least] : sieve.keep_above(composites_[i].bound)) {
        composites_[i].values[at] = m;
        composites_[i].least[at++] = least;
      }
    }
    for (auto prime = std::ranges::lower_bound(primes_, block.first);
         prime != primes_.end() && *prime <= block.last; ++prime) {
      reciprocals_[static_cast<size_t>(prime - primes_.begin())] = 1.0 / *prime;
      reinterpret_cast<u8*>(prime_bits_.data())[*prime / 30] |= kMask30[*prime % 30];
    }
  });
  counts_.tally(prime_bits_, 0);
}

const Composites& LeafTables::composites_above(u64 p) const {
  return *(std::ranges::upper_bound(composites_, p, {}, &Composites::bound) - 1);
}

}  // namespace sievekit::detail::inline primes_layer
