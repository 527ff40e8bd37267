#include "base/errors.hpp"
#include "tables/run.hpp"

namespace sievekit {

using namespace detail;

void for_each_factor_block(Whole start, Limit stop, const FactorVisitor& visit, const Options& options) {
  struct Slot {
    FactorLists lists;
    FactorBlock block{};
  };
  Job job(options);
  TableRun(job, {table_range(start, stop), {}, 0, kFactorListBytes})
      .in_order<Slot>([](TableRun::Block& block, Slot& slot) { slot.block = block.factors(slot.lists); },
                      [&](const Slot& slot) { in_host_mode(visit)(slot.block); });
}

void for_each_factor_block_unordered(Whole start, Limit stop, const FactorVisitor& visit,
                                     const Options& options) {
  Job job(options);
  const Range range = table_range(start, stop);
  const u64 lead_width = std::clamp<u64>(range.size() / 1024, 16, 1024);
  run_for_reader(job, {range, {}, kFactorListBytes}, saturating_add(start, lead_width),
                 [&](TableRun& run, ReaderClock& clock) {
                   PerWorker<FactorLists> lists(run.workers());
                   run.for_each([&](TableRun::Block& block) {
                     const FactorBlock factors = block.factors(lists.get(block.worker()));
                     clock.time([&] { in_host_mode(visit)(factors); });
                   });
                 });
}

void detail::for_each_sieve_block(u64 start, u64 stop, const std::function<void(const SieveBlock&)>& sieve,
                                  const FactorVisitor& factored, const Options& options) {
  if (!table_algorithm_named(options.algorithm).may_sieve)
    return for_each_factor_block_unordered(start, stop, factored, options);
  const Function gpf = Function::gpf;
  Job job(options);
  TableRun run(job, {table_range(start, stop), {&gpf, 1}});
  PerWorker<FactorLists> lists(run.workers());
  run.for_each([&](TableRun::Block& block) {
    const auto primes = block.sieving_primes();
    if (!primes) return in_host_mode(factored)(block.factors(lists.get(block.worker())));
    const IntegerSpan largest = block.values(0);
    const auto* const narrow = std::get_if<std::span<u32>>(&largest);
    in_host_mode(sieve)(SieveBlock{block.range().first, block.range().size(), *primes,
                                   narrow != nullptr ? narrow->data() : nullptr,
                                   narrow != nullptr ? nullptr : std::get<std::span<u64>>(largest).data()});
  });
}

LeastFactorTable::LeastFactorTable(Limit limit, const Options& options) : limit_(limit) {
  if (limit > kMax32)
    reject("a least-factor table ends below 2^32; beyond that, use factor() or for_each_factor_block()");
  require_memory(limit, "this least-factor table");
  Job job(options);
  reserve_pages(odd_, limit / 2 + 1);
  for (; odd_.size() <= limit / 2; job.poll())
    odd_.resize(std::min<u64>(odd_.size() + 4 * kMiB, limit / 2 + 1));
  const Function spf = Function::spf;
  TableRun(job, {{1, limit}, {&spf, 1}}).for_each([&](TableRun::Block& block) {
    const Range range = block.range();
    const auto keep = [&](auto least) {
      for (u64 n = range.first | 1U; n <= range.last; n += 2) {
        const auto prime =
            static_cast<u64>(least[n - range.first]);  // NOLINT(bugprone-signed-char-misuse): never that type
        odd_[n / 2] = static_cast<u16>(prime == n ? 0 : prime);
      }
    };
    std::visit(keep, block.values(0));
  });
}

u64 LeastFactorTable::least_factor(Whole n) const {
  if (n == 0 || n > limit_) reject("this table runs from 1 to {}, and lacks {}", limit_, n);
  if (n % 2 == 0) return 2;
  return odd_[n / 2] == 0 ? u64{n} : odd_[n / 2];
}

std::vector<u64> LeastFactorTable::factor(Whole n) const {
  std::vector<u64> primes;
  u64 rest = n;
  for (u64 prime = least_factor(rest); prime > 1; prime = least_factor(rest)) {
    primes.push_back(prime);
    rest /= prime;
  }
  return primes;
}

}  // namespace sievekit
