#include "formulas/leaf_tables.hpp"

#include "base/estimates.hpp"
#include "parallel/executor.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"

namespace sievekit::detail {
namespace {

constexpr u64 kBoundGrowth = 4;
constexpr u64 kFactorBlock = 30 * 1024;

// By Mertens's theorem, a share of about 0.56 / ln(bound) has no factor up to the bound. The primes are taken
// off.
u64 likely_composites(u64 y, u64 bound) {
  return saturating_cast(real(y) * (0.57 / std::log(real(bound)) - 0.85 / std::log(real(y))));
}

struct Composite {
  u32 m;
  i16 least;
};

// A sieve that collects each number's factors up to the square root. Any other factor is a single prime.
struct CompositeSieve {
  std::vector<int> products;  // of -p over those factors, or 0 if one is repeated
  std::vector<u16> least;

  void run(Range block, std::vector<Composite>& found) {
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
  static const std::vector<u64> words = [] {
    std::vector<u64> table(words_for(kPhiPeriod));
    u8* const bytes = reinterpret_cast<u8*>(table.data());
    std::fill_n(bytes, kPhiPeriod / 30, 0xFF);
    for (const u64 p : {7, 11, 13, 17}) {
      for (u64 n = p; n < kPhiPeriod; n += 2 * p) bytes[n / 30] &= static_cast<u8>(~kMask30[n % 30]);
    }
    return table;
  }();
  return words;
}

void DivisorList::reserve(size_t count) {
  reserve_pages(values_, count);
  reserve_pages(reciprocals_, count);
}

void DivisorList::add(u32 divisor) {
  values_.push_back(divisor);
  reciprocals_.push_back(std::bit_cast<double>(std::bit_cast<u64>(1.0 / divisor) + 1));
}

u64 LeafTables::likely_bytes(u64 y) {
  u64 bytes = 12 * likely_max_primes({0, y}) + 12 * words_for(y + 1);
  for (u64 bound = kLastPeriodicPrime; bound * bound <= y; bound *= kBoundGrowth)
    bytes += 14 * likely_composites(y, bound);
  return bytes;
}

LeafTables::LeafTables(Job& job, u64 x_limit, u64 y_limit, unsigned workers)
    : x(x_limit), y(y_limit), prime_bits_(words_for(y + 1)), counts_(job.kernels()) {
  primes_.reserve(likely_max_primes({0, y}));
  u8* const bytes = reinterpret_cast<u8*>(prime_bits_.data());
  for (const u32 prime : primes_up_to(job, y, workers)) {
    primes_.add(prime);
    bytes[prime / 30] |= kMask30[prime % 30];
  }
  counts_.tally(prime_bits_, 0);
  find_composites(job, workers);
}

void LeafTables::find_composites(Job& job, unsigned workers) {
  for (u64 bound = kLastPeriodicPrime; bound * bound <= y; bound *= kBoundGrowth) {
    Composites& composites = composites_.emplace_back(Composites{bound});
    composites.list.reserve(likely_composites(y, bound));
    reserve_pages(composites.least, likely_composites(y, bound));
  }
  if (composites_.empty()) composites_.push_back({kLastPeriodicPrime});
  const Partition blocks({0, y}, kFactorBlock);
  const Stage stage{"",
                    static_cast<unsigned>(std::min<u64>(workers, blocks.count())),
                    {},
                    {{"factor up to y", blocks.count()}}};
  PerWorker<CompositeSieve> sieves(stage.workers);
  execute_in_order<std::vector<Composite>>(
      job, stage,
      [&](const Task& task, std::vector<Composite>& found) {
        sieves.get(task.worker).run(blocks[task.index], found);
      },
      [&](std::vector<Composite>& found) {
        for (Composites& composites : composites_) {
          size_t kept = 0;
          for (const Composite composite : found) {
            found[kept] = composite;
            kept += static_cast<u64>(std::abs(composite.least)) > composites.bound ? 1 : 0;
          }
          found.resize(kept);
          for (const auto [m, least] : found) {
            composites.list.add(m);
            composites.least.push_back(least);
          }
        }
        return true;
      });
}

const Composites& LeafTables::composites_above(u64 p) const {
  return *(std::ranges::upper_bound(composites_, p, {}, &Composites::bound) - 1);
}

}  // namespace sievekit::detail
