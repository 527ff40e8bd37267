// A table of a multiplicative function that is asked for many values at a time.
//
// Its values at the powers of the small primes are asked for once, and the workers apply them. They list the
// other prime powers of each block, and the calling thread asks for those and applies them.
#include "base/estimates.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"
#include "sievekit/factors.hpp"
#include "sievekit/multiplicative.hpp"
#include "tables/run.hpp"

namespace sievekit::detail::inline tables_layer {

namespace {

// The powers with one exponent that divide a block's numbers exactly.
struct Batch {
  Array<u64> primes;
  Array<u32> places;

  void add(u64 prime, u64 place) {
    primes.push_back(prime);
    places.push_back(static_cast<u32>(place));
  }
};

struct BatchedBlock {
  std::span<i64> out;
  std::array<Batch, 64> by_exponent;
  bool overflows = false;
};

class SmallPowers {
 public:
  SmallPowers(const ValuesAtPowers& at, StoredPrimes primes, u64 last) : primes_(std::move(primes)) {
    if (primes_.empty()) return;
    index_.resize(primes_.back() / 2 + 1);
    for (u32 i = 0; i < primes_.size(); ++i) index_[(primes_[i] - 1) / 2] = i;
    std::vector<u64> asked(primes_.begin(), primes_.end());
    std::vector<u64> powers = asked;
    while (!asked.empty() && fit_) {
      std::vector<i64>& values = values_.emplace_back(asked.size());
      const HostFloatMode mode;
      fit_ = at(asked, static_cast<unsigned>(values_.size()), values);
      size_t kept = 0;
      for (; kept < asked.size() && powers[kept] <= last / asked[kept]; ++kept) powers[kept] *= asked[kept];
      asked.resize(kept);
    }
  }

  [[nodiscard]] bool fit() const { return fit_; }
  [[nodiscard]] u64 last_prime() const { return primes_.empty() ? 0 : primes_.back(); }
  i64 operator()(u64 prime, unsigned exponent) const { return values_[exponent - 1][index_[(prime - 1) / 2]]; }

 private:
  StoredPrimes primes_;
  Array<u32> index_;
  std::vector<std::vector<i64>> values_;
  bool fit_ = true;
};

// Calls work(multiply), and returns whether one of its products overflowed.
template <class Work>
bool overflows_in(u64 modulus, const Work& work) {
  bool overflows = false;
  if (modulus == 0) {
    work([&](i64 a, i64 b) {
      overflows |= __builtin_mul_overflow(a, b, &a);
      return a;
    });
  } else {
    work([=](i64 a, i64 b) {
      return static_cast<i64>(u128{static_cast<u64>(a)} * static_cast<u64>(b) % modulus);
    });
  }
  return overflows;
}

void list_multiples(Range numbers, u64 prime, BatchedBlock& block) {
  for (u64 place = prime - 1 - (numbers.first - 1) % prime; place < numbers.size(); place += prime) {
    size_t exponent = 0;
    for (u64 rest = numbers.first + place; rest % prime == 0; rest /= prime) ++exponent;
    block.by_exponent.at(exponent).add(prime, place);
  }
}

// Each entry is written, and only some are kept, since a branch on each number could not be predicted.
template <class Word>
void list_largest(std::span<Word> largest, u64 limit, Batch& batch) {
  size_t count = batch.primes.size();
  batch.primes.resize(count + largest.size());
  batch.places.resize(count + largest.size());
  u64* const primes = batch.primes.data();
  u32* const places = batch.places.data();
  for (u32 place = 0; place < largest.size(); ++place) {
    const auto prime =
        static_cast<u64>(largest[place]);  // NOLINT(bugprone-signed-char-misuse): never that type
    primes[count] = prime;
    places[count] = place;
    count += prime > limit ? 1 : 0;
  }
  batch.primes.resize(count);
  batch.places.resize(count);
}

void list_factors(const FactorBlock& factors, BatchedBlock& block) {
  for (size_t place = 0; place < factors.size(); ++place) {
    for (std::span<const u64> rest = factors[place]; !rest.empty();) {
      const auto exponent = static_cast<size_t>(std::ranges::count(rest, rest[0]));
      block.by_exponent.at(exponent).add(rest[0], place);
      rest = rest.subspan(exponent);
    }
  }
}

}  // namespace

bool fill_multiplicative_in_batches(const ValuesAtPowers& at, u64 modulus, u64 start, std::span<i64> out,
                                    const Options& options) {
  // Beyond this, the lookup of a small prime's value would leave the caches.
  constexpr u64 kMaxSmallPrime = u64{1} << 22;
  constexpr u64 kBatchBytes = sizeof(u64) + sizeof(u32) + sizeof(i64);
  if (out.empty()) return true;
  const Range numbers = table_range(start, last_of(start, out.size()));
  Job job(options);
  const Function gpf = Function::gpf;
  const bool may_sieve = table_algorithm_named(options.algorithm).may_sieve;
  TableRun run(job, may_sieve ? TableQuery{numbers, {&gpf, 1}, 0, kBatchBytes}
                              : TableQuery{numbers, {}, kFactorListBytes, 4 * kBatchBytes});
  const u64 small_limit = std::min({isqrt(numbers.last), numbers.size(), kMaxSmallPrime});
  const SmallPowers small(at, primes_up_to(job, small_limit, run.workers()), numbers.last);
  if (!small.fit()) return false;

  const i64 one = modulus == 1 ? 0 : 1;
  PerWorker<FactorLists> lists(run.workers());
  const auto apply_small = [&](TableRun::Block& sieved, BatchedBlock& block) {
    block.out = out.subspan(sieved.range().first - start, sieved.range().size());
    block.overflows = false;
    const auto primes = may_sieve ? sieved.sieving_primes() : std::nullopt;
    if (!primes) {
      std::ranges::fill(block.out, one);
      return list_factors(sieved.factors(lists.get(sieved.worker())), block);
    }
    const auto others = std::ranges::upper_bound(*primes, small.last_prime());
    block.overflows = overflows_in(modulus, [&](const auto& multiply) {
      fold_primes(sieved.range().first, block.out, {primes->begin(), others}, small, one, multiply);
    });
    for (const u64 prime : std::span(others, primes->end())) list_multiples(sieved.range(), prime, block);
    std::visit([&](auto largest) { list_largest(largest, primes->back(), block.by_exponent[1]); },
               sieved.values(0));
  };

  struct DoesNotFit {};
  Array<i64> values;
  const auto apply_others = [&](BatchedBlock& block) {
    if (block.overflows) throw DoesNotFit();
    for (unsigned exponent = 1; exponent < block.by_exponent.size(); ++exponent) {
      Batch& batch = block.by_exponent.at(exponent);
      if (batch.primes.empty()) continue;
      values.resize(batch.primes.size());
      const auto apply = [&](const auto& multiply) {
        for (size_t i = 0; i < values.size(); ++i)
          block.out[batch.places[i]] = multiply(block.out[batch.places[i]], values[i]);
      };
      const HostFloatMode mode;
      if (!at(batch.primes, exponent, values) || overflows_in(modulus, apply)) throw DoesNotFit();
      batch.primes.clear();
      batch.places.clear();
    }
  };
  try {
    run.in_order<BatchedBlock>(apply_small, apply_others);
  } catch (const DoesNotFit&) {
    return false;
  }
  return true;
}

}  // namespace sievekit::detail::inline tables_layer
