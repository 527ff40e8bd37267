#include "arithmetic/factor_each.hpp"

#include "arithmetic/batches.hpp"
#include "base/errors.hpp"
#include "sievekit/wide.hpp"

namespace sievekit {

using namespace detail;

namespace {

Factors factors_of(u64 n) { return factorize(n); }
BasicFactors<u128> factors_of(u128 n) { return factorize_wide(n); }

template <class Word>
BasicFactorisations<Word> factor_all(std::span<const Word> numbers, const Options& options) {
  using Found = BasicFactorisations<Word>;
  require_room_for_factors<Word>(numbers.size());
  const auto factor_batch = [](std::span<const Word> batch, Found& own) {
    own.offsets.clear();
    own.primes.clear();
    for (const Word n : batch) {
      const auto factors = factors_of(n);
      own.primes.insert(own.primes.end(), factors.span().begin(), factors.span().end());
      own.offsets.push_back(own.primes.size());
    }
  };
  Found all{{0}, {}};
  Job job(options);
  FactorBatches(job, numbers).template in_order<Found>(factor_batch, [&](const Found& own) {
    for (const u64 end : own.offsets) all.offsets.push_back(all.primes.size() + end);
    all.primes.insert(all.primes.end(), own.primes.begin(), own.primes.end());
    return true;
  });
  return all;
}

}  // namespace

Factorisations detail::factor_one_by_one(std::span<const u64> numbers, const Options& options) {
  return factor_all(numbers, options);
}

BasicFactorisations<u128> wide::factor_each(std::span<const u128> numbers, const Options& options) {
  return factor_all(numbers, options);
}

}  // namespace sievekit
