#include "base/errors.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/value_rows.hpp"
#include "tables/functions.hpp"
#include "tables/run.hpp"

namespace sievekit {

using namespace detail;

namespace {

// Every 5040 numbers hold one with sigma(n) > 3.8n, so the last few show most overflows before any work.
void try_last_sigmas(Range range) {
  if (range.empty() || range.last <= kMax64 / 8) return;
  std::vector<u64> top(std::min<u64>(range.size(), 5040));
  fill_table(Function::sigma, range.last - (top.size() - 1), std::span(top));
}

Work<void> plan_table_file(Job& job, std::span<const Function> functions, Range range, const Output& output) {
  const std::string name = formatted("table {} {} {}", names_of(functions), range.first, range.last);
  const auto whole_stop = static_cast<u64>(whole_range(output, range).last);
  std::vector<RowColumn> columns;
  u64 digits = 0;
  for (const Function function : functions) {
    constexpr u64 kLikelySmallDigits = 2;
    const WordType type = word_type_of(public_type(function));
    columns.push_back(
        {.name = name_of(function), .largest = largest_value(function, whole_stop), .type = type});
    digits += type.bytes == sizeof(u64) ? digits_in(range.last) : kLikelySmallDigits;
  }
  const ValueRows encoder(output, "n", whole_stop, columns);
  if (std::ranges::count(functions, Function::sigma) != 0 && encoder.format().format() == Format::npy)
    try_last_sigmas(range);
  const Layout layout = encoder.layout(name, range, digits);
  plan_output(job, output, layout);
  const TableQuery query{range, functions, 0, encoder.row_bytes(range.last, digits)};
  return [&output, encoder, layout, range, count = functions.size(), run = TableRun(job, query)]() mutable {
    RowWriter writer(encoder.format(), output, layout);
    run.aim_at(writer.rest(range));
    writer.write(run, [&](TableRun::Block& block, RowWriter::Batch& batch) {
      std::vector<IntegerSpan> values;
      while (values.size() < count) values.push_back(block.values(values.size()));
      encoder.encode(block.range(), values, batch);
    });
    writer.finish();
  };
}

}  // namespace

void fill_tables(std::span<const Function> functions, Whole start, std::span<const IntegerSpan> out,
                 const Options& options) {
  if (functions.size() != out.size()) reject("there must be as many spans as functions");
  if (out.empty()) return;
  const size_t size = size_of(out[0]);
  if (std::ranges::any_of(out, [&](const IntegerSpan& span) { return size_of(span) != size; }))
    reject("the spans must have one size");
  Job job(options);
  TableRun(job, {{start, last_of(start, size)}, functions}).for_each([&](TableRun::Block& block) {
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
  const auto produce = [&](TableRun::Block& block, Slot& slot) {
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

void write_tables(std::span<const Function> functions, Whole start, Limit stop, const Output& output,
                  const Options& options) {
  plan_write_tables(functions, start, stop, output, options).run();
}

void write_table(Function function, Whole start, Limit stop, const Output& output, const Options& options) {
  write_tables({&function, 1}, start, stop, output, options);
}

}  // namespace sievekit
