// Writing factorisations: those of a range, which are sieved, and those of any numbers.
#include "arithmetic/batches.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/factor_rows.hpp"
#include "io/rows/row_writer.hpp"
#include "sievekit/wide.hpp"
#include "tables/run.hpp"

namespace sievekit {

using namespace detail;

namespace {

Work<void> plan_factors_file(Job& job, Range range, const Output& output) {
  const FactorRows encoder(output, FactorStyle::repeats, whole_range(output, range).last);
  const u64 digits = encoder.likely_digits(range.last);
  const Layout layout =
      encoder.format().layout(formatted("table factors {} {}", range.first, range.last), range.size(), digits);
  plan_output(job, output, layout);
  const TableQuery query{range, {}, kFactorListBytes, encoder.format().row_bytes(digits)};
  return [&output, encoder, layout, range, run = TableRun(job, query)]() mutable {
    RowWriter writer(encoder.format(), output, layout);
    run.aim_at(writer.rest(range));
    PerWorker<FactorLists> lists(run.workers());
    writer.write(run, [&](TableRun::Block& block, RowWriter::Batch& batch) {
      const FactorBlock factors = block.factors(lists.get(block.worker()));
      for (size_t i = 0; i < factors.size(); ++i) encoder.append(batch.bytes, factors.first + i, factors[i]);
      batch.rows = factors.size();
      batch.covered = block.range().last;
    });
    writer.finish();
  };
}

}  // namespace

Planned<void> plan_write_factors(Whole start, Limit stop, const Output& output, const Options& options) {
  return planned<void>(options,
                       [=](Job& job) { return plan_factors_file(job, table_range(start, stop), output); });
}

void write_factors(Whole start, Limit stop, const Output& output, const Options& options) {
  plan_write_factors(start, stop, output, options).run();
}

void write_each_factored(std::span<const u64> numbers, FactorStyle style, const Output& output,
                         const Options& options) {
  wide::write_each_factored(std::vector<u128>(numbers.begin(), numbers.end()), style, output, options);
}

void wide::write_each_factored(std::span<const u128> numbers, FactorStyle style, const Output& output,
                               const Options& options) {
  const NumberStream stream{.for_each_batch = [numbers](const NumberStream::Visitor& visit) { visit(numbers); },
                            .largest = numbers.empty() ? 0 : std::ranges::max(numbers)};
  write_each_factored(stream, style, output, options);
}

void wide::write_each_factored(const NumberStream& numbers, FactorStyle style, const Output& output,
                               const Options& options) {
  const FactorRows encoder(output, style, numbers.largest);
  Layout layout = encoder.format().layout("factor", 0, 0);
  layout.resumable = false;
  RowWriter writer(encoder.format(), output, layout);
  numbers.for_each_batch([&](std::span<const u128> given) {
    if (!given.empty() && std::ranges::max(given) > numbers.largest)
      reject("{} is above the largest number of its stream, {}", std::ranges::max(given), numbers.largest);
    Job job(options);
    plan_sink(job, output);
    writer.write(FactorBatches(job, given), [&](std::span<const u128> some, RowWriter::Batch& batch) {
      for (const u128 n : some) encoder.append(batch.bytes, n, factorize_wide(n).span());
      batch.rows = some.size();
    });
  });
  writer.finish();
}

}  // namespace sievekit
