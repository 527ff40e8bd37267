#include "base/errors.hpp"
#include "formats/rows/factor_rows.hpp"
#include "tables/run.hpp"

namespace sievekit {

using namespace detail;

void for_each_factor_block(u64 start, u64 stop, const FactorVisitor& visit, const Options& options) {
  struct Slot {
    FactorLists lists;
    FactorBlock block{};
  };
  TableRun(options, table_range(start, stop), {}, kSlotsPerLane * 48)
      .ordered<Slot>(
          [](TableRun::Block& block, unsigned /*lane*/, Slot& slot) { slot.block = block.factors(slot.lists); },
          [&](const Slot& slot) { visit(slot.block); });
}

void for_each_factor_block_unordered(u64 start, u64 stop, const FactorVisitor& visit, const Options& options) {
  TableRun run(options, table_range(start, stop), {}, 48);
  PerLane<FactorLists> lists(run.lanes());
  run.for_each([&](TableRun::Block& block, unsigned lane) { visit(block.factors(lists.get(lane))); });
}

void write_factors(u64 start, u64 stop, const Output& output, const Options& options) {
  const Range range = table_range(start, stop);
  const Format format = choose_format(output, {Format::text, Format::csv, Format::json}, "factorisations");
  const u64 row_bytes = 2 * std::to_string(stop).size() + (format == Format::json ? 40 : 8);  // on average
  const std::string job =
      "table factors " + std::to_string(start) + " " + std::to_string(stop) + " as " + name_of(format);
  const auto sink = Sink::open(output, {format, job, saturating_mul(range.size(), row_bytes),
                                        format == Format::csv ? "n,factors\n" : ""});
  TableRun run(options, sink->rest(range), {}, 48 + kSlotsPerLane * row_bytes);
  PerLane<FactorLists> lists(run.lanes());
  run.write(*sink, [&](TableRun::Block& block, unsigned lane, Bytes& bytes) {
    const FactorBlock factors = block.factors(lists.get(lane));
    for (size_t i = 0; i < factors.size(); ++i) append_factors(bytes, format, factors.first + i, factors[i]);
  });
}

LeastFactorTable::LeastFactorTable(u64 limit, const Options& options) : limit_(limit) {
  if (limit > kMax32)
    reject("a least-factor table ends below 2^32; beyond that, use factor() or for_each_factor_block()");
  Job::require_room(limit, "this least-factor table");
  odd_.resize(limit / 2 + 1);
  const Function spf = Function::spf;
  TableRun(options, {1, limit}, {&spf, 1}, 0).for_each([&](TableRun::Block& block, unsigned /*lane*/) {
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

u64 LeastFactorTable::least_factor(u64 n) const {
  if (n == 0 || n > limit_)
    reject("this table runs from 1 to " + std::to_string(limit_) + ", and lacks " + std::to_string(n));
  if (n % 2 == 0) return 2;
  return odd_[n / 2] == 0 ? n : odd_[n / 2];
}

std::vector<u64> LeastFactorTable::factor(u64 n) const {
  std::vector<u64> primes;
  for (u64 prime = least_factor(n); prime > 1; prime = least_factor(n /= prime)) primes.push_back(prime);
  return primes;
}

}  // namespace sievekit
