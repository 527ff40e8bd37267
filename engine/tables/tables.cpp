#include <numeric>

#include "base/errors.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/value_rows.hpp"
#include "tables/formula/summatory.hpp"
#include "tables/functions.hpp"
#include "tables/run.hpp"

namespace sievekit {

using namespace detail;

namespace {

Work<i128> plan_table_sum(Job& job, const Function& function, Range range) {
  if (sums_by_formula(job, function, range)) return plan_sum_table_by_formula(job, function, range);
  return [&job, run = TableRun(job, {range, {&function, 1}})]() mutable {
    PerWorker<i128> sums(run.workers());
    run.for_each([&](TableRun::Block& block, unsigned worker) {
      sums.get(worker) += sum_of(job.kernels(), block.values(0));
    });
    return sums.sum();
  };
}

// Every 5040 numbers hold one with sigma(n) > 3.8n, so the last few show most overflows before any work.
void try_last_sigmas(Range range) {
  if (range.empty() || range.last <= kMax64 / 8) return;
  std::vector<u64> top(std::min<u64>(range.size(), 5040));
  fill_table(Function::sigma, range.last - (top.size() - 1), std::span(top));
}

Work<void> plan_table_file(Job& job, std::span<const Function> functions, Range range, const Output& output) {
  const std::string name = formatted("table {} {} {}", names_of(functions), range.first, range.last);
  std::vector<ValueRows::Column> columns;
  u64 digits = 0;
  for (const Function function : functions) {
    columns.push_back({name_of(function), public_type(function)});
    digits +=
        std::holds_alternative<std::span<u64>>(columns.back().type) ? std::to_string(range.last).size() : 2;
  }
  const ValueRows encoder(output, "n", columns);
  if (std::ranges::count(functions, Function::sigma) != 0 && encoder.format() == Format::npy)
    try_last_sigmas(range);
  const Layout layout = encoder.layout(name, range, digits);
  plan_output(job, output, layout);
  const TableQuery query{range, functions, 0, encoder.row_bytes(range.last, digits)};
  return [&output, encoder, layout, count = functions.size(), run = TableRun(job, query)]() mutable {
    const auto sink = Sink::open(output, layout);
    run.leave_out_written(*sink);
    run.write(*sink, [&](TableRun::Block& block, unsigned /*worker*/, Bytes& bytes) {
      std::vector<IntegerSpan> values;
      while (values.size() < count) values.push_back(block.values(values.size()));
      encoder.append(bytes, block.range().first, values);
    });
  };
}

}  // namespace

Planned<int128> plan_sum_table(Function function, Whole start, Limit stop, const Options& options) {
  return planned<i128>(options,
                       [=](Job& job) { return plan_table_sum(job, function, table_range(start, stop)); });
}

int128 sum_table(Function function, Whole start, Limit stop, const Options& options) {
  return plan_sum_table(function, start, stop, options).run();
}

void fill_tables(std::span<const Function> functions, Whole start, std::span<const IntegerSpan> out,
                 const Options& options) {
  if (functions.size() != out.size()) reject("there must be as many spans as functions");
  if (out.empty()) return;
  const size_t size = size_of(out[0]);
  if (std::ranges::any_of(out, [&](const IntegerSpan& span) { return size_of(span) != size; }))
    reject("the spans must have one size");
  Job job(options);
  TableRun(job, {{start, last_of(start, size)}, functions})
      .for_each([&](TableRun::Block& block, unsigned /*worker*/) {
        const Range range = block.range();
        for (size_t i = 0; i < out.size(); ++i) {
          convert(block.values(i), part_of(out[i], range.first - start, range.size()), name_of(functions[i]),
                  range.first);
        }
      });
}

void fill_table(Function function, Whole start, IntegerSpan out, const Options& options) {
  fill_tables({&function, 1}, start, {&out, 1}, options);
}

void for_each_table_block(std::span<const Function> functions, Whole start, Limit stop,
                          const std::function<void(const TableBlock&)>& visit, const Options& options) {
  if (functions.empty()) reject("name at least one function");
  struct Slot {
    Range range{};
    std::vector<Buffer<u128>> memory;
    std::vector<IntegerSpan> columns;
  };
  const auto produce = [&](TableRun::Block& block, unsigned /*worker*/, Slot& slot) {
    slot.range = block.range();
    slot.memory.resize(functions.size());
    slot.columns.clear();
    for (size_t i = 0; i < functions.size(); ++i) {
      slot.columns.push_back(span_like(public_type(functions[i]), slot.range.size(), slot.memory[i]));
      convert(block.values(i), slot.columns[i], name_of(functions[i]), slot.range.first);
    }
  };
  Job job(options);
  TableRun(job, {table_range(start, stop), functions, 0, sizeof(u64) * functions.size()})
      .in_order<Slot>(produce, [&](const Slot& slot) {
        in_host_mode(visit)(TableBlock{slot.range.first, slot.range.size(), slot.columns});
      });
}

Planned<void> plan_write_table(Function function, Whole start, Limit stop, const Output& output,
                               const Options& options) {
  return plan_write_tables({&function, 1}, start, stop, output, options);
}

Planned<void> plan_write_tables(std::span<const Function> functions, Whole start, Limit stop,
                                const Output& output, const Options& options) {
  return planned<void>(options, [=, kept = std::vector(functions.begin(), functions.end())](Job& job) {
    return plan_table_file(job, kept, table_range(start, stop), output);
  });
}

void write_table(Function function, Whole start, Limit stop, const Output& output, const Options& options) {
  Job job(options);
  plan_table_file(job, {&function, 1}, table_range(start, stop), output)();
}

}  // namespace sievekit
